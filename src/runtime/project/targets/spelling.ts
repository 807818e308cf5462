// How a rule under `sources` spells a locale in the paths of its outputs.
import { type FormatEntry, localeKey } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import type { Rule } from '../../core/config/schema.js'

export type LocaleSpeller = (format: FormatEntry, locale: string) => string

/**
 * The rule's `locales` come first, then the format's own spelling. One that depends on the place is only for a new
 * locale: `hasOutputs` says whether the rule already has files that are spelt as the target is.
 */
export function spellerFor(
  rule: Rule,
  template: string,
  hasOutputs: (format: FormatEntry, spelling: string) => boolean,
): LocaleSpeller {
  const chosen = new Map(Object.entries(rule.locales ?? {}).map(([locale, spelling]) => [localeKey(locale), spelling]))
  const byPlace = new Map<string, string>()

  function spellByPlace(format: FormatEntry, locale: string): string {
    return getOrCreate(byPlace, `${format.name} ${locale}`, () => {
      const expected = format.spellCatalogLocale?.(locale, template) ?? locale
      return expected === locale || hasOutputs(format, locale) ? locale : expected
    })
  }

  return (format, locale) =>
    chosen.get(localeKey(locale)) ?? format.spellLocale?.(locale) ?? spellByPlace(format, locale)
}
