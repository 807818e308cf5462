import { languageTag } from '../../../runtime/contracts/index.js'

/** `pt-BR` gives `pt-rBR`, and `sr-Latn` gives `b+sr+Latn`. */
export function spellQualifier(locale: string): string {
  // `Intl` would replace the old codes that Android still wants, such as `iw`.
  const [language = ''] = locale.toLowerCase().split(/[-_@]/)
  const { script, region } = new Intl.Locale(languageTag(locale.replace(/-r(?=[A-Z]{2}$)/, '-')))

  if (script || /\d/.test(region ?? '')) return ['b', language, script, region].filter(Boolean).join('+')
  return region ? `${language}-r${region}` : language
}
