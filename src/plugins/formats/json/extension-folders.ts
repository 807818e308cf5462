import { languageTag } from '../../../runtime/contracts/index.js'

/** A locale as browsers look for its folder in `_locales`. They know regions but no scripts: `zh-Hant` gives `zh_TW`. */
export function spellExtensionFolder(locale: string): string {
  if (!/[-_]/.test(locale)) return locale

  const parsed = new Intl.Locale(languageTag(locale))
  if (parsed.language === 'zh' && parsed.script) return `zh_${parsed.maximize().region}`

  return locale.replaceAll('-', '_').replace(/_[a-z]{2}$/, (region) => region.toUpperCase())
}
