// DeepL itself judges which languages it has, so that new ones work without a release.
import { languageName, languageTag, ProviderError } from '../../../runtime/contracts/index.js'

/** Languages that DeepL knows by another code than `Intl` does. */
const CODES: Record<string, string> = { no: 'nb', fil: 'tl', ku: 'kmr', kok: 'gom' }
const BRITISH_SPELLING = /^(GB|IE|AU|NZ|ZA|IN|SG)$/
const LATIN_AMERICA = /^(419|AR|BO|CL|CO|CR|CU|DO|EC|GT|HN|MX|NI|PA|PE|PR|PY|SV|US|UY|VE)$/

const parse = (locale: string): Intl.Locale => new Intl.Locale(languageTag(locale))

export function sourceCode(locale: string): string {
  const { language } = parse(locale)
  return (CODES[language] ?? language).toUpperCase()
}

export function targetCode(locale: string): string {
  const parsed = parse(locale)
  const { language, script, region = '' } = parsed

  if (language === 'zh') return parsed.maximize().script === 'Hant' ? 'ZH-HANT' : 'ZH-HANS'
  if (script && script !== new Intl.Locale(language).maximize().script) {
    throw new ProviderError(
      'PROVIDER_CONFIG',
      `DeepL cannot be asked for the script of ${languageName(locale) ?? locale}.`,
      {
        hint: `Set another \`model\` in L10N/${locale}.md.`,
      },
    )
  }

  if (language === 'en') return BRITISH_SPELLING.test(region) ? 'EN-GB' : 'EN-US'
  if (language === 'pt') return region === 'BR' ? 'PT-BR' : 'PT-PT'
  if (language === 'es' && LATIN_AMERICA.test(region)) return 'ES-419'
  if (language === 'fr' && region === 'CA') return 'FR-CA'
  if (language === 'de' && region === 'CH') return 'DE-CH'
  return sourceCode(locale)
}
