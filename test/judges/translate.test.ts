// The built command translates generated sentences, and the real libraries show what it wrote.
import { describe, expect, it } from 'vitest'
import { lookupOf, translateWith } from './app.js'
import type { Lookup } from './consumers/lookup.js'
import { LIBRARIES, type Library, type Written, write } from './libraries.js'
import {
  COUNTS,
  english,
  LANGUAGES,
  type Locale,
  type Piece,
  type Sentence,
  sentences,
  spell,
  translate,
  translated,
  VALUES,
} from './sentences.js'

const LOCALES = Object.keys(LANGUAGES) as Locale[]
const MIXTURES = Number(process.env.RUNS ?? 60)
const FAULTS_SHOWN = 40

const messagesOf = (problems: { message: string }[]) => [...new Set(problems.map(({ message }) => message))]

/** The texts that are right for a count. A library that tells only 1 from the rest may use any plural for the rest. */
function intended(library: Library, sentence: Sentence, locale: Locale | 'en', count?: number) {
  const literal = (value: string) => (library.showsLiterals ? `⟦${value}⟧` : value)
  const slots = { name: literal(VALUES.name), place: literal(VALUES.place), count: `${count}`, open: '⟦', close: '⟧' }
  const show = (pieces: Piece[]) => spell(pieces, slots)
  if (count === 0 && sentence.hasZero)
    return [show(locale === 'en' ? english(sentence, 'zero') : translated(sentence, locale, 'none'))]
  if (locale === 'en') return [show(english(sentence, count === 1 ? 'one' : 'other'))]

  const others = library.knowsOnlyOne && count !== 1 ? ['few', 'many', 'other'] : []
  const categories = [new Intl.PluralRules(locale).select(count ?? 0), ...others]
  return categories.map((category) => show(translated(sentence, locale, category)))
}

async function faultsOf(library: Library, messages: Written[], files: [Locale | 'en', string][]) {
  const calls = files.flatMap(([locale, file]) =>
    messages.flatMap((message) =>
      (message.one ? COUNTS : [undefined]).map((count) => ({
        lookup: { file, locale, ...lookupOf(library, message, count) } satisfies Lookup,
        right: intended(library, message.sentence, locale, count),
      })),
    ),
  )
  const shown = await library.consumer(calls.map(({ lookup }) => lookup))
  expect(shown).toHaveLength(calls.length)

  return calls.flatMap(({ right }, index) => {
    const { text = '', error } = shown[index]!
    const read = text.replace(/./g, (character) => library.standIns?.[character] ?? character)
    return right.includes(read) ? [] : [`${right[0]} ≠ ${error ?? text}`]
  })
}

describe.each(Object.entries(LIBRARIES))('%s', (_, library) => {
  it('shows the intended text for every sentence, locale and count', async () => {
    const messages = sentences(MIXTURES).map((sentence, index) => write(library, sentence, index))
    const byId = new Map(messages.map(({ sentence }) => [sentence.id, sentence]))

    const { project, run } = await translateWith(library, messages, LOCALES, (item, locale) => {
      const sentence = byId.get(/K\d+/.exec(item.text)?.[0] ?? '')
      return sentence ? translate(sentence, locale as Locale, item) : item.text
    })
    expect.soft(messagesOf(run.problems ?? [run.error])).toEqual([])

    // The English is shown too, which proves that the source says what this test means. A template has none to show.
    const files = LOCALES.map((locale): [Locale | 'en', string] => [
      locale,
      project.path(library.output.replace('{locale}', locale)),
    ])
    if (!library.keyedByText) files.unshift(['en', project.path(library.source)])
    const faults = await faultsOf(library, messages, files)
    expect.soft(faults.slice(0, FAULTS_SHOWN), `${faults.length} faults`).toEqual([])

    const checked = await project.json('check')
    expect(messagesOf([...checked.problems, ...checked.warnings])).toEqual([])
  })
})
