// The ways in which projects keep documents and their translations apart.
import { posix } from 'node:path'
import { type Layout, languageOf, localeKey } from '../../../runtime/contracts/index.js'
import { escapeGlob, isEverydayName, isKnownLocale, isProjectsOwn } from '../paths.js'

/** Three-letter names such as `api`, `dev` and `doc` are folders far more often than languages. */
const LONG_CODES = new Set(['ast', 'ckb', 'fil', 'haw', 'kab', 'yue'])
/** After any other name, `-pi` or `_vi` is more likely a word than a language. */
const PROJECT_PAGE = /(^|\/)(readme|contributing|changelog|code_of_conduct)[_-]$/i
/** `README_KR.md` and `README_TW.md` name a country, and are not in Kanuri and Twi. */
const COUNTRY = /^(kr|tw|br)$/i

function isLocale(name: string): boolean {
  const language = languageOf(name)
  const isUsual = /^[a-z]+([-_]([a-z]{2}|hans|hant|latn|cyrl|\d{3}))*$/i.test(name)

  return isUsual && (language.length === 2 || LONG_CODES.has(language)) && isKnownLocale(name)
}

export function isSourceLocale(name: string, sourceLocale: string): boolean {
  return isLocale(name) && [localeKey(sourceLocale), languageOf(sourceLocale)].includes(localeKey(name))
}

/** The locales that stand between `before` and `after` in these paths, other than the source's. */
export function localesBetween(
  paths: readonly string[],
  before: string,
  after: string,
  sourceLocale: string,
): string[] {
  const names = paths.filter((path) => path.startsWith(before)).map((path) => path.slice(before.length))
  const found = new Set(names.filter((rest) => rest.includes(after)).map((rest) => rest.slice(0, rest.indexOf(after))))

  return [...found].filter((name) => isLocale(name) && !isSourceLocale(name, sourceLocale)).sort()
}

/** The locales that have a folder among the source's pages. One such as `ml` is a language only if it repeats a page. */
export function localesOfPages(root: string, pages: readonly string[], sourceLocale: string): string[] {
  const known = new Set(pages)
  const repeatsPage = (folder: string): boolean =>
    pages.some((path) => path.startsWith(folder) && known.has(root + path.slice(folder.length)))

  return localesBetween(pages, root, '/', sourceLocale).filter(
    (name) => !isEverydayName(name) || repeatsPage(`${root}${name}/`),
  )
}

export function withExtension(paths: readonly string[], extension: string): string[] {
  return paths.filter((path) => path.endsWith(extension) && isProjectsOwn(path) && !/(^|\/)\.[^/]+\//.test(path))
}

/** `content/en/…`, beside `content/de/…`. */
export function localeFolderLayouts(paths: readonly string[], extension: string, sourceLocale: string): Layout[] {
  const files = withExtension(paths, extension)
  const roots = new Map<string, string>()

  for (const path of files) {
    const folders = path.split('/').slice(0, -1)
    const at = folders.findIndex((folder) => isSourceLocale(folder, sourceLocale))
    if (at >= 0) roots.set(folders.slice(0, at + 1).join('/'), [...folders.slice(0, at), ''].join('/'))
  }

  return [...roots].map(([root, parent]) => ({
    source: `${escapeGlob(root)}/**/*${extension}`,
    output: `${parent}{locale}/{relpath}`,
    locales: localesBetween(files, parent, '/', sourceLocale),
  }))
}

/** Splits `talk.de.srt` into `talk.` and `de`. */
function splitSuffix(path: string, extension: string): [stem: string, locale: string] | undefined {
  const [, stem, name = ''] =
    /^(.*?[._-])([a-z]{2,3}(?:[-_][a-z\d]{2,4})?)$/i.exec(path.slice(0, -extension.length)) ?? []
  if (stem === undefined || (PROJECT_PAGE.test(stem) && COUNTRY.test(name))) return undefined

  return isLocale(name) ? [stem, name] : undefined
}

/**
 * `talk.en.srt` or `talk.srt`, beside `talk.de.srt`. An output template cannot drop the `.en`, and a glob would take
 * in the translations, so each file has a rule.
 */
export function localeSuffixLayouts(paths: readonly string[], extension: string, sourceLocale: string): Layout[] {
  const files = new Set(withExtension(paths, extension))
  const localesByStem = new Map<string, string[]>()

  for (const path of files) {
    const [stem, name = ''] = splitSuffix(path, extension) ?? []
    if (stem !== undefined) localesByStem.set(stem, [...(localesByStem.get(stem) ?? []), name])
  }

  return [...localesByStem].flatMap(([stem, locales]) => {
    const own = locales.find((name) => isSourceLocale(name, sourceLocale))
    const source = own === undefined ? stem.slice(0, -1) + extension : stem + own + extension
    const isSuffix = stem.endsWith('.') || PROJECT_PAGE.test(stem)
    if (own === undefined && (!files.has(source) || !isSuffix || locales.every(isEverydayName))) return []

    return {
      source: escapeGlob(source),
      output: `${stem}{locale}${extension}`,
      locales: locales.filter((name) => name !== own).sort(),
    }
  })
}

/** The folders in which no file names a language, for an extension whose files are always for an audience. */
export function unnamedFolderLayouts(paths: readonly string[], extension: string, sourceLocale: string): Layout[] {
  const files = withExtension(paths, extension)
  const named = new Set(files.filter((path) => splitSuffix(path, extension)).map((path) => posix.dirname(path)))

  return [...new Set(files.map((path) => posix.dirname(path)))]
    .filter((folder) => !named.has(folder) && !folder.split('/').some(isLocale))
    .map((folder) => ({
      source: posix.join(escapeGlob(folder), `*${extension}`),
      output: posix.join(folder, '{locale}/{relpath}'),
      locales: localesBetween(files, folder === '.' ? '' : `${folder}/`, '/', sourceLocale),
    }))
}
