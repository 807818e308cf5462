import { type Layout, languageTag } from '../../../runtime/contracts/index.js'
import { escapeGlob, isUsualLocale, layoutsOf } from '../keyed/layouts.js'

const STRINGS_FILE =
  /^((?:.*\/)?(?:res|composeResources)\/values)(?:-([^/]+))?\/([\w-]*strings[\w-]*\.xml|plurals\.xml)$/

/** `pt-BR` gives `pt-rBR`, and `sr-Latn` gives `b+sr+Latn`. */
export function spellQualifier(locale: string): string {
  // `Intl` would replace the old codes that Android still wants, such as `iw`.
  const [language = ''] = locale.toLowerCase().split(/[-_@]/)
  const { script, region } = new Intl.Locale(languageTag(locale.replace(/-r(?=[A-Z]{2}$)/, '-')))

  if (script || /\d/.test(region ?? '')) return ['b', language, script, region].filter(Boolean).join('+')
  return region ? `${language}-r${region}` : language
}

export function findAndroidLayouts(paths: readonly string[], sourceLocale: string): Layout[] {
  return layoutsOf(paths, sourceLocale, (path) => {
    const [, values, qualifier, name] = STRINGS_FILE.exec(path) ?? []
    const locale = qualifier
      ?.replace(/^b\+/, '')
      .replaceAll('+', '-')
      .replace(/-r(?=[A-Z]{2}$)/, '-')
    if (!values || (locale !== undefined && !isUsualLocale(locale))) return undefined

    return { output: `${values}-{locale}/${name}`, source: escapeGlob(path), locale, certain: true }
  })
}
