// A recording's language is the one that is spoken longest. Only a passage in another one names its own.
import { languageName } from '../../contracts/index.js'
import { groupBy, sum } from '../../core/collections.js'
import type { TimedText } from './tables.js'

/** The languages of the segments, the longest spoken first. Those that name none are in the `assumed` one. */
export function spokenLanguages(segments: readonly TimedText[], assumed: string | null): string[] {
  return [...groupBy(segments, ({ language }) => language ?? assumed)]
    .map(([language, own]) => ({ language, ms: sum(own, ({ startMs, endMs }) => endMs - startMs) }))
    .sort((a, b) => b.ms - a.ms)
    .flatMap(({ language }) => language ?? [])
}

/** The segments, with a language on just those that are not in the `main` one. */
export function markPassages(segments: readonly TimedText[], assumed: string | null, main: string | null): TimedText[] {
  return segments.map(({ language = assumed, ...segment }) =>
    language === null || language === main ? segment : { ...segment, language },
  )
}

/** Such as "French (fr), with passages in English (en)". */
export function describeLanguages(languages: readonly string[]): string {
  const [main = '', ...others] = languages.map((code) => `${languageName(code) ?? code} (${code})`)
  return others.length > 0 ? `${main}, with passages in ${new Intl.ListFormat('en-GB').format(others)}` : main
}
