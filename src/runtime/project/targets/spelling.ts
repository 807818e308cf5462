// How a rule spells a locale in the paths of its outputs.
import { type Ecosystem, type FormatEntry, isKnownLocale, localeKey } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import type { Rule } from '../../core/config/schema.js'

export type Spell = (locale: string) => string

/** What a rule's outputs show of their spelling. */
export interface ExistingOutputs {
  hasOutputs(format: FormatEntry, spelling: string): boolean
  /** What stands for the locale in each file that looks like one of the rule's. */
  spellingsInUse(): string[]
}

/** The rule's `locales` come first, and then the files that a locale has already. */
export function spellerFor(
  rule: Pick<Rule, 'locales'>,
  template: string,
  existing: ExistingOutputs,
): (format: FormatEntry, ecosystem: Ecosystem | undefined) => Spell {
  const chosen = new Map(Object.entries(rule.locales ?? {}).map(([locale, spelling]) => [localeKey(locale), spelling]))
  const spellers = new Map<FormatEntry, Map<Ecosystem | undefined, Spell>>()
  let inUse: string[] | undefined

  function find(locale: string, format: FormatEntry, ecosystem: Ecosystem | undefined): string {
    if (existing.hasOutputs(format, locale)) return locale

    inUse ??= [...new Set(existing.spellingsInUse())]
    const expected =
      ecosystem?.spellLocale?.(locale) ?? format.spellCatalogLocale?.(locale, template) ?? likeTheOthers(locale, inUse)

    const alike = inUse.filter((spelling) => localeKey(spelling) === localeKey(locale))
    return [locale, expected].find((spelling) => inUse?.includes(spelling)) ?? alike[0] ?? expected
  }

  function speller(format: FormatEntry, ecosystem: Ecosystem | undefined): Spell {
    const found = new Map<string, string>()

    return (locale) =>
      chosen.get(localeKey(locale)) ??
      format.spellLocale?.(locale) ??
      getOrCreate(found, locale, () => find(locale, format, ecosystem))
  }

  return (format, ecosystem) =>
    getOrCreate(
      getOrCreate(spellers, format, () => new Map()),
      ecosystem,
      () => speller(format, ecosystem),
    )
}

/** Beside `es_ES` and `zh_CN`, a program looks for `pt_BR`; beside `zh-tw`, for `pt-br`. */
function likeTheOthers(locale: string, others: readonly string[]): string {
  const regional = others.filter((other) => /^[a-z]+[-_]([a-z]{2}|\d{3}|han[st])$/i.test(other) && isKnownLocale(other))
  const mostly = (trait: RegExp): boolean => regional.filter((other) => trait.test(other)).length * 2 > regional.length

  const separator = ['_', '-'].find((character) => mostly(new RegExp(character)))
  const separated = separator ? locale.replace(/[-_]/g, separator) : locale

  if (mostly(/^[^A-Z\d]+$/)) return separated.toLowerCase()
  return mostly(/[A-Z]/) ? separated.replace(/[-_][a-z]{2}$/, (region) => region.toUpperCase()) : separated
}
