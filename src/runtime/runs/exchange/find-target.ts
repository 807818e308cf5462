// The path in a returned file is only ever looked up among the project's outputs. It is never opened.
import { languageOf, languageTag, localeKey } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import type { Target } from '../../project/targets/target.js'

export function targetFinder(targets: readonly Target[]): (file: string, locale: string) => Target | undefined {
  const byOutput = groupBy(targets, ({ output }) => output)
  const locales = [...new Set(targets.map(({ locale }) => locale))]

  return (file, locale) => {
    const candidates = byOutput.get(file.replaceAll('\\', '/')) ?? []
    const named = locales.filter((own) => [own, languageTag(own)].map(localeKey).includes(localeKey(locale)))
    if (named.length > 0) return candidates.find((target) => named.includes(target.locale))

    // A CAT tool may add a region to the language, or leave the language out.
    const [only, another] = candidates.filter((target) => !locale || languageOf(target.locale) === languageOf(locale))
    return another ? undefined : only
  }
}
