export const LOCALE_PATTERN = /^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*(@[A-Za-z]{2,16})?$/

const SCRIPT_OF_MODIFIER: Record<string, string> = { latin: 'Latn', cyrillic: 'Cyrl', devanagari: 'Deva' }

/** The spelling for look-ups, in which `pt_BR` and `pt-br` are alike. */
export function localeKey(locale: string): string {
  return locale.toLowerCase().replaceAll('_', '-')
}

export function languageOf(locale: string): string {
  return localeKey(locale).replace(/[-@].*/, '')
}

/** The BCP 47 tag that `Intl` accepts: `sr@latin` gives `sr-Latn`. Subtags that it would refuse are dropped. */
export function languageTag(locale: string): string {
  const [base = '', modifier = ''] = localeKey(locale).split('@')
  const [language, ...subtags] = base.split('-')
  const script = SCRIPT_OF_MODIFIER[modifier] ?? subtags.find((subtag) => /^[a-z]{4}$/.test(subtag))
  const region = subtags.find((subtag) => /^([a-z]{2}|\d{3})$/.test(subtag))

  return new Intl.Locale([language, script, region].filter(Boolean).join('-')).toString()
}

let displayNames: Intl.DisplayNames | undefined
const namesByLocale = new Map<string, string | undefined>()

/** The English name, such as "Brazilian Portuguese", or undefined for a language that is not known. */
export function languageName(locale: string): string | undefined {
  displayNames ??= new Intl.DisplayNames('en', { type: 'language', fallback: 'none' })
  if (!namesByLocale.has(locale)) {
    namesByLocale.set(locale, displayNames.of(languageTag(locale)) ?? displayNames.of(languageOf(locale)))
  }
  return namesByLocale.get(locale)
}

export function isKnownLocale(name: string): boolean {
  return LOCALE_PATTERN.test(name) && languageName(name) !== undefined
}

const USUAL_LOCALE = /^[a-z]{2,3}([-_][A-Z][a-z]{3}|[-_]han[st])?([-_]([A-Za-z]{2}|\d{3}))?$/
const usualLanguages = new Map<string, boolean>()

/** For a name in a path. Stricter than what a configuration may name, since `src` and `arb` are languages too. */
export function isUsualLocale(name: string): boolean {
  if (!USUAL_LOCALE.test(name)) return false

  const language = languageOf(name)
  if (!usualLanguages.has(language)) {
    const isOwnCode = language.length === 2 || languageTag(language) === language
    usualLanguages.set(language, isOwnCode && pluralCategories(language) !== undefined)
  }
  return usualLanguages.get(language) === true
}

/** Whether code or settings name a locale, in any spelling. The `it` and `no` of a sentence do not count. */
export function mentionsLocale(text: string, locale: string): boolean {
  const name = localeKey(locale).replaceAll('-', '[-_]')
  return new RegExp(`(?:["'\`:/[(,;>.] ?|^[ \\t-]*)${name}(?:["'\`,\\]);<:/]|\\.\\w|\\r?$)`, 'im').test(text)
}

export interface PluralCategory {
  name: Intl.LDMLPluralRule
  /** A few numbers that take this category, for `Form.plural`. */
  samples: string
  /** Whether it covers exactly one number. */
  singleNumber: boolean
}

const CATEGORY_ORDER: Intl.LDMLPluralRule[] = ['zero', 'one', 'two', 'few', 'many', 'other']
const SAMPLE_COUNT = 3
const categoriesByLocale = new Map<string, PluralCategory[] | undefined>()

/** Picks the first and the last few of a form's numbers, so that the model sees both 2 and 22. */
export function describeSamples(numbers: readonly number[]): string {
  const [first = 0] = numbers
  const beyondTwenty = numbers.find((number) => number > Math.max(20, first + SAMPLE_COUNT))
  const samples = numbers.slice(0, beyondTwenty === undefined ? SAMPLE_COUNT : SAMPLE_COUNT - 1)

  return [...new Set([...samples, beyondTwenty ?? first])].join(',')
}

/** The locale's CLDR categories in their usual order, or undefined when its rules are not known. */
export function pluralCategories(locale: string, type: Intl.PluralRuleType = 'cardinal'): PluralCategory[] | undefined {
  const key = `${type} ${locale}`
  if (!categoriesByLocale.has(key)) categoriesByLocale.set(key, findCategories(languageTag(locale), type))
  return categoriesByLocale.get(key)
}

function findCategories(tag: string, type: Intl.PluralRuleType): PluralCategory[] | undefined {
  if (Intl.PluralRules.supportedLocalesOf(tag).length === 0) return undefined

  const rules = new Intl.PluralRules(tag, { type })
  const integers = Array.from({ length: 201 }, (_, number) => number)
  const taking = (name: string, numbers: number[]): number[] => numbers.filter((n) => rules.select(n) === name)

  return CATEGORY_ORDER.filter((name) => rules.resolvedOptions().pluralCategories.includes(name)).map((name) => {
    const numbers = taking(name, integers)
    const samples = numbers.length > 0 ? numbers : taking(name, [0.5, 1.5, 1000, 1_000_000, 2_000_000])
    return { name, samples: describeSamples(samples), singleNumber: numbers.length === 1 }
  })
}
