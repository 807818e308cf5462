// Which locales each rule gets, and which only override another.
import { languageOf, languageTag, localeKey } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import type { FileTrial } from './trial.js'

interface RuleLocales {
  own: readonly string[]
  trials: readonly FileTrial[]
}

/** The two standards of these languages are translated apart, and neither falls back on the other. */
const TRANSLATED_APART = new Set(['pt'])

/** A language, with at most a script and a region. */
const PLAIN = /^[a-z]+(-[a-z]{4})?(-([a-z]{2}|\d{3}))?$/

/** The first spelling of each, without the source's. */
export function distinctLocales(locales: readonly string[], sourceLanguage: string): string[] {
  const spellings = new Map<string, string>()
  for (const locale of locales) if (!spellings.has(localeKey(locale))) spellings.set(localeKey(locale), locale)

  spellings.delete(localeKey(sourceLanguage))
  return [...spellings.values()]
}

export function hasLocaleIn(locales: readonly string[], locale: string): boolean {
  return locales.some((other) => localeKey(other) === localeKey(locale))
}

/** The `de` that a user asks for is the `de-DE` that the project has, unless it has a `de` too or both are asked for. */
export function asProjectNames(locale: string, asked: readonly string[], existing: readonly string[]): string {
  if (localeKey(locale) !== languageOf(locale) || hasLocaleIn(existing, locale)) return locale

  const isSame = (other: string): boolean => `${likely(other)}` === `${likely(locale)}` && PLAIN.test(localeKey(other))
  return existing.find((other) => isSame(other) && !hasLocaleIn(asked, other)) ?? locale
}

/** By locale, the one that it overrides. */
export function findOverrides(rules: readonly RuleLocales[], sourceLanguage: string): Record<string, string> {
  const locales = distinctLocales(rules.flatMap(({ own }) => own).sort(), sourceLanguage)

  const overrides = locales.flatMap((locale) => {
    if (isVariantOf(locale, sourceLanguage)) return [[locale, sourceLanguage]]

    const parent = locales.find((other) => isRegionOf(locale, other) && isSparseBeside(locale, other, rules))
    return parent ? [[locale, parent]] : []
  })
  return Object.fromEntries(overrides)
}

function isVariantOf(locale: string, other: string): boolean {
  const language = languageOf(locale)
  return (
    language === languageOf(other) && !TRANSLATED_APART.has(language) && likely(locale).script === likely(other).script
  )
}

/** As `de-AT` is of `de` and of `de-DE`. */
function isRegionOf(locale: string, parent: string): boolean {
  const isPlain = (name: string): boolean => PLAIN.test(localeKey(name))
  const isLanguageItself = likely(parent).region === likely(languageOf(parent)).region

  return (
    localeKey(locale).includes('-') &&
    locale !== parent &&
    [locale, parent].every(isPlain) &&
    isLanguageItself &&
    isVariantOf(locale, parent)
  )
}

/** A regional file that is nearly whole shows that the program does not fall back, or that people want it filled. */
function isSparseBeside(locale: string, parent: string, rules: readonly RuleLocales[]): boolean {
  const having = rules.filter(({ own }) => hasLocaleIn(own, locale))
  const trials = having.flatMap((rule) => rule.trials)
  const heldBy = (name: string): number =>
    sum(trials, ({ target, held }) => (localeKey(target.locale) === localeKey(name) ? held : 0))

  return (
    having.every(({ own }) => hasLocaleIn(own, parent)) && heldBy(locale) > 0 && heldBy(locale) * 2 <= heldBy(parent)
  )
}

function likely(locale: string): Intl.Locale {
  return new Intl.Locale(languageTag(locale)).maximize()
}

/**
 * Returns a function that gives a rule's targets. Locales that the user names go to every rule, unless the list only
 * adds to the project's own: then each rule keeps those that it has.
 */
export function targetChooser(existing: readonly string[], wanted: readonly string[]): (rule: RuleLocales) => string[] {
  const added = wanted.filter((locale) => !hasLocaleIn(existing, locale))
  const onlyAdds = added.length > 0 && existing.every((locale) => hasLocaleIn(wanted, locale))

  return ({ own }) => {
    if (wanted.length === 0) return existing.filter((locale) => hasLocaleIn(own, locale))

    const taken = wanted.filter((locale) => !onlyAdds || hasLocaleIn([...own, ...added], locale))
    return taken.map((locale) => asProjectNames(locale, wanted, own))
  }
}
