// Recognises where projects keep their locale files, from paths alone.
import { posix } from 'node:path'
import escapeStringRegexp from 'escape-string-regexp'
import { type Layout, languageOf, localeKey, type ProjectFiles } from '../../../runtime/contracts/index.js'
import { escapeGlob, isEverydayName, isKnownLocale, isProjectsOwn, isUsualLocale } from '../../formats/paths.js'

/** What a path may be: the file for `locale` of the rule whose output is `output`. */
export interface LocaleFile {
  output: string
  /** The glob that finds this locale's files. */
  source: string
  /** Undefined for a file that names no locale, and so is in the source language. */
  locale?: string
  /** The path says that it holds translations, so no file in a second locale is needed as proof. */
  certain?: boolean
  /** Other things than locales stand in the same place, and the ecosystem that finds the files tells them apart. */
  exact?: boolean
}

type ProjectPaths = Pick<ProjectFiles, 'paths' | 'sourceLocale'>
type PathReader = (path: string) => LocaleFile | undefined

const LOCALE_FOLDER =
  /(^|\/)_?(locales?|i18n|l10n|intl|nls|langs?|languages?|translations?|messages|strings|texts?|dictionaries|locali[sz]ations?)\//i

/** Such as `config/menus.de.toml`: a language's settings, which are no translation of another's. */
const SETTINGS = /(^|\/)_?(config|settings)[/.]/

export function inLocaleFolder(path: string): boolean {
  return LOCALE_FOLDER.test(path)
}

/** Groups locale files by their output, and makes a rule of each group that has files in the source language. */
export function layoutsOf({ paths, sourceLocale }: ProjectPaths, extension: RegExp, readPath: PathReader): Layout[] {
  const files = paths.filter((path) => extension.test(path) && isProjectsOwn(path))
  const groups = new Map<string, Map<string | undefined, LocaleFile>>()

  for (const path of files) {
    const localeFile = readPath(path)
    if (!localeFile) continue

    const key = `${localeFile.output} ${posix.extname(path)}`
    groups.set(key, (groups.get(key) ?? new Map()).set(localeFile.locale, localeFile))
  }

  return [...groups.values()].flatMap((group) => {
    const usual = [...group.keys()].filter((locale) => locale !== undefined).sort()
    const chosen = group.get(undefined) ?? group.get(nearestTo(sourceLocale, usual))
    if (!chosen) return []

    const locales = [...new Set([...usual, ...(chosen.exact ? [] : rareLocales(chosen, files))])]
      .filter((locale) => locale !== chosen.locale && localeKey(locale) !== localeKey(sourceLocale))
      .sort()
    const hasProof = locales.some(
      (locale) => chosen.locale !== undefined || (usual.includes(locale) && !isEverydayName(locale)),
    )

    return chosen.certain || hasProof ? { source: chosen.source, output: chosen.output, locales } : []
  })
}

/** The source's locale, or else another of its language, as `en-US` is for `en`. */
function nearestTo(sourceLocale: string, locales: readonly string[]): string | undefined {
  const related = locales.filter((locale) => languageOf(locale) === languageOf(sourceLocale))
  const { region } = new Intl.Locale(languageOf(sourceLocale)).maximize()
  const named = (key: string): string | undefined => related.find((locale) => localeKey(locale) === localeKey(key))

  return named(sourceLocale) ?? named(languageOf(sourceLocale)) ?? named(`${sourceLocale}-${region}`) ?? related[0]
}

/** Names such as `oc-FR` and `de_formal` say too little by themselves. They count where a locale is known to stand. */
function rareLocales({ output, source }: LocaleFile, files: readonly string[]): string[] {
  const [before = '', ...rest] = output.split('{locale}')
  const after = rest.map((part) => part.split('{relpath}').map(escapeStringRegexp).join('.+')).join('\\1')
  const pattern = new RegExp(`^([^/]+)${after}$`)

  return files
    .filter((path) => path.startsWith(before) && path.endsWith(posix.extname(source)))
    .flatMap((path) => pattern.exec(path.slice(before.length))?.[1] ?? [])
    .filter((name) => isKnownLocale(name) && !isUsualLocale(name))
}

/** `locales/en.json`, `devise.en.yml` and `app_en.arb`. */
export function localeInName(path: string, separators = /(?<=^|[._-])/g): LocaleFile | undefined {
  const extension = posix.extname(path)
  const nameStart = path.lastIndexOf('/') + 1
  const stem = path.slice(nameStart, -extension.length)
  const split = [...stem.matchAll(separators)].find(({ index }) => isUsualLocale(stem.slice(index)))
  if (!split) return undefined

  const output = `${path.slice(0, nameStart + split.index)}{locale}${extension}`
  return { output, source: escapeGlob(path), locale: stem.slice(split.index) }
}

/** `en.i18n.json` and `en.common.yml`. */
function localeAtStart(path: string): LocaleFile | undefined {
  const [, folder, locale = '', rest] = /^(.*\/)([^/.]+)(\.[^/]+)$/.exec(path) ?? []
  return isUsualLocale(locale) ? { output: `${folder}{locale}${rest}`, source: escapeGlob(path), locale } : undefined
}

/** `locales/en/common.json`, and `locales/en/app.en.json` with the locale twice. */
export function localeInFolder(path: string): LocaleFile | undefined {
  const folders = path.split('/').slice(0, -1)
  const localeFolder = folders.findIndex((name) => inLocaleFolder(`${name}/`))
  const index = folders.findIndex((name, at) => at > localeFolder && isUsualLocale(name))
  const locale = folders[index]
  if (locale === undefined) return undefined

  const parent = folders.slice(0, index)
  const below = path.slice([...parent, locale].join('/').length + 1)
  const again = new RegExp(`(?<=^|[/._-])${locale}(?=\\.[^/]+$)`)
  if (again.test(below)) {
    return {
      output: [...parent, '{locale}', below.replace(again, '{locale}')].join('/'),
      source: escapeGlob(path),
      locale,
    }
  }

  return {
    output: [...parent, '{locale}', '{relpath}'].join('/'),
    source: `${escapeGlob([...parent, locale].join('/'))}/**/*${posix.extname(path)}`,
    locale,
  }
}

/** For a file in the source language that names no locale, as `messages.xlf` does beside `messages.de.xlf`. */
export function localeAfter(separator: '.' | '_', path: string): LocaleFile {
  const extension = posix.extname(path)
  const output = `${path.slice(0, -extension.length)}${separator}{locale}${extension}`

  return localeInName(path, separator === '.' ? /(?<=\.)/g : /(?<=_)/g) ?? { output, source: escapeGlob(path) }
}

/**
 * The layouts with a locale in a folder's or a file's name. `anywhere` is for an extension that only translations
 * have; other files count if they are under a folder such as `locales`, or are named for nothing but their locale.
 */
export function findLocaleLayouts(project: ProjectPaths, extension: RegExp, { anywhere = false } = {}): Layout[] {
  return layoutsOf(project, extension, (path) => {
    const certain = anywhere || inLocaleFolder(path)
    // The folder comes first, since the name in `locales/de/user_id.json` does not stand for Indonesian.
    const localeFile = inLocaleFolder(path)
      ? (localeInFolder(path) ?? localeInName(path) ?? localeAtStart(path))
      : (localeInName(path) ?? (anywhere ? localeInFolder(path) : undefined))
    const isBare = /(^|[/.])\{locale\}\.\w+$/.test(localeFile?.output ?? '') && !SETTINGS.test(path)

    return localeFile && (certain || isBare) ? { ...localeFile, certain } : undefined
  })
}
