import { languageTag } from '../../../runtime/contracts/index.js'

/** `pt-br` gives `pt-BR`, and `zh_hans` gives `zh-Hans`. */
export function withHyphens(locale: string): string {
  const [name = '', ...modifier] = locale.split('@')
  const [language = '', ...subtags] = name.split(/[-_]/)

  return [[language.toLowerCase(), ...subtags.map(inUsualCase)].join('-'), ...modifier].join('@')
}

/** `pt-br` gives `pt_BR`, and `zh-hans` gives `zh_Hans`. */
export function withUnderscores(locale: string): string {
  return withHyphens(locale).replaceAll('-', '_')
}

/** For programs that know regions but no scripts: `zh-Hant` gives `zh_TW`. */
export function withChineseRegion(locale: string): string {
  const parsed = new Intl.Locale(languageTag(locale))
  return parsed.language === 'zh' && parsed.script ? `zh_${parsed.maximize().region}` : withUnderscores(locale)
}

function inUsualCase(subtag: string): string {
  if (subtag.length === 2) return subtag.toUpperCase()
  return subtag.length === 4 ? subtag.charAt(0).toUpperCase() + subtag.slice(1).toLowerCase() : subtag
}
