// Android, and Compose Multiplatform and moko-resources, which keep their resources in much the same way.
import { type Ecosystem, languageTag, type ProjectFiles } from '../../runtime/contracts/index.js'
import { escapeGlob, isKnownLocale } from '../formats/paths.js'
import { type LocaleFile, layoutsOf } from './shared/layouts.js'
import { fileLacking } from './shared/registration.js'

const RESOURCE_FILE = /^((?:.*\/)?(?:res|composeResources)\/values)(?:-([^/]+))?\/([\w-]+\.xml)$/
const MOKO_FILE = /^((?:.*\/)?(?:moko-resources|MR)\/)(?:base|([^/]+))\/([\w-]+\.xml)$/
/** A locale with no further qualifier. `car` is a kind of device. */
const LOCALE_QUALIFIER = /^(?!car$)([a-z]{2,3}(-r[A-Z]{2})?|b(\+\w+)+)$/
const NOT_FOR_TRANSLATION = /(no|not|non|un)[_-]?(translat|locali[sz])/i

/** Android looks for these languages by their old codes. */
const OLD_CODES: Record<string, string> = { he: 'iw', id: 'in', yi: 'ji' }

export const android: Ecosystem = {
  findLayouts: (project) => layoutsOf(project, /\.xml$/, (path) => readResourcePath(path, project)),

  /** `pt-BR` gives `pt-rBR`, and `sr-Latn` gives `b+sr+Latn`. */
  spellLocale(locale) {
    const [given = ''] = locale.toLowerCase().split(/[-_@]/)
    const language = OLD_CODES[given] ?? given
    const { script, region } = new Intl.Locale(languageTag(locale.replace(/-r(?=[A-Z]{2}$)/, '-')))

    if (script || /\d/.test(region ?? '')) return ['b', language, script, region].filter(Boolean).join('+')
    return region ? `${language}-r${region}` : language
  },

  howToRegister(added, project) {
    const config = fileLacking(added, project, { files: /\/res\/xml\/[^/]+\.xml$/, holds: /<locale-config\b/ })
    const build = fileLacking({ ...added, locale: added.spelling }, project, {
      files: /(^|\/)build\.gradle(\.kts)?$/,
      holds: /\b(resConfigs|resourceConfigurations|localeFilters)\b/,
    })
    const steps = [
      config && `Add <locale android:name="${languageTag(added.locale)}"/> to ${config}.`,
      build && `Add "${added.spelling}" to the locales that ${build} keeps.`,
    ]
    return steps.filter(Boolean).join(' ') || undefined
  },
}

function readResourcePath(path: string, { textOf }: ProjectFiles): LocaleFile | undefined {
  const [, values, qualifier, name = ''] = RESOURCE_FILE.exec(path) ?? MOKO_FILE.exec(path) ?? []
  if (!values || NOT_FOR_TRANSLATION.test(name)) return undefined

  const locale = qualifier
    ?.replace(/^b\+/, '')
    .replaceAll('+', '-')
    .replace(/-r(?=[A-Z]{2}$)/, '-')
  if (qualifier && !(LOCALE_QUALIFIER.test(qualifier) && isKnownLocale(locale ?? ''))) return undefined

  // Another file counts once it has strings in a second locale.
  const certain = /strings|^plurals\./.test(name)
  if (!certain && !/<(string|plurals)\b/.test(textOf(path))) return undefined

  const folder = values.endsWith('/') ? `${values}{locale}` : `${values}-{locale}`
  return { output: `${folder}/${name}`, source: escapeGlob(path), locale, certain, exact: true }
}
