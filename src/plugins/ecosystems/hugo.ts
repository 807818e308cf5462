// Hugo: a site's pages, and the strings in the `i18n` folder of a site or a theme.
import {
  type Ecosystem,
  isUsualLocale,
  type Layout,
  localeKey,
  type ProjectFiles,
} from '../../runtime/contracts/index.js'
import { isSourceLocale, localesBetween } from '../formats/keyless/layouts.js'
import { translatedFolder } from '../formats/paths.js'
import { settingIn } from './shared/site-config.js'
import {
  besideStrings,
  configsOf,
  folderAt,
  folderLayouts,
  pageLayouts,
  sourceFolderIn,
  suffixLayouts,
} from './shared/site-pages.js'
import { prefixedLinks, withPrefix } from './shared/site-routes.js'

const CONFIG = /(config\/_default\/)?(hugo|config)\.(toml|ya?ml|json)$/
const CONTENT_FOLDER = /^(?:(?!#).)*\bcontentDir["']? *[:=] *["']?([^\s"',}]+)/gim
/** These are addresses from the site's root, which Hugo gives no language. */
const ADDRESS_KEYS = new Set(['url', 'aliases[]'])

export const hugo: Ecosystem = {
  findLayouts(project) {
    const named = configsOf(project, /(config\/_default\/)?hugo\.(toml|ya?ml|json)$/)
    const others = configsOf(project, CONFIG).filter(({ text }) => /^\W*baseURL\b/im.test(text))

    return [...new Set([...named, ...others].map(({ folder }) => folder))].flatMap((folder) =>
      besideStrings(project, `${folder}i18n/`, contentLayouts(project, folder)),
    )
  },

  syntaxes: () => ['go-template'],
  spellLocale: localeKey,

  siteOf(page) {
    const config = page.manifest?.text ?? ''
    const hasHostForEachLanguage = (config.match(/^[ \t"']*baseURL\b/gim)?.length ?? 0) > 1
    const content = /^(?:.*?\/)?content(?:\.[\w-]+)?\//.exec(page.source)?.[0]
    if (hasHostForEachLanguage || content === undefined) return undefined

    const isDefault = localeKey(settingIn(config, 'defaultContentLanguage') ?? 'en') === localeKey(page.locale)
    const isAtRoot = isDefault && settingIn(config, 'defaultContentLanguageInSubdir') !== 'true'
    const prefix = isAtRoot ? '' : localeKey(page.locale)
    const root = translatedFolder(page.source, page.output) ?? content

    return {
      localLink: prefixedLinks(page, { root, prefix, base: settingIn(config, 'baseURL') }),
      localSetting: (key, value) =>
        ADDRESS_KEYS.has(key) && value.startsWith('/') ? withPrefix(value, prefix, page.sourceLocale) : undefined,
    }
  },

  howToRegister({ locale, spelling, output, manifest }, project) {
    if (!manifest || !CONFIG.test(manifest.path)) return undefined

    const folder = manifest.path.replace(CONFIG, '')
    const languages = languagesOf(project, folder)
    if (languages.some((language) => localeKey(language) === localeKey(locale))) return undefined

    const [content] = new RegExp(`^content(?:/|\\.)${spelling}(?=/)`).exec(output.slice(folder.length)) ?? []
    const names = [...(languages.length === 0 ? [project.sourceLocale] : []), locale].map(
      (own) => `"${localeKey(own)}"`,
    )
    const where = content ? `, with the \`contentDir\` "${content}"` : ''
    return `Add ${names.join(' and ')} to \`languages\` in ${manifest.path}${where}.`
  },
}

/** The files that configure the site in `folder`. */
function settingsOf({ paths, textOf }: ProjectFiles, folder: string): { name: string; text: string }[] {
  return paths
    .filter((path) => path.startsWith(folder))
    .map((path) => path.slice(folder.length))
    .filter((name) => name.startsWith('config/_default/') || name.search(CONFIG) === 0)
    .map((name) => ({ name, text: textOf(folder + name) }))
}

function languagesOf(project: ProjectFiles, folder: string): string[] {
  const names = settingsOf(project, folder).flatMap(({ name, text }) => {
    const [isAllLanguages, inName] = /\/languages(?:\.([\w-]+))?\.\w+$/.exec(name) ?? []
    if (inName) return inName

    const inToml = isAllLanguages ? /^\s*\[["']?([\w-]+)/gm : /^\s*\[languages\.["']?([\w-]+)/gim
    const yaml = isAllLanguages ? text : (/^languages:.*\n((?:[ #\r].*\n?|\n)*)/im.exec(text)?.[1] ?? '')
    const indent = /^ *(?=[\w"'])/m.exec(yaml)?.[0] ?? ''
    const keys = name.endsWith('.toml')
      ? text.matchAll(inToml)
      : yaml.matchAll(new RegExp(`^${indent}["']?([\\w-]+)["']?:`, 'gm'))

    return Array.from(keys, ([, key = '']) => key)
  })
  return [...new Set(names)].filter(isUsualLocale)
}

function contentLayouts(project: ProjectFiles, folder: string): Layout[] {
  const { paths, sourceLocale } = project
  const languages = languagesOf(project, folder)
  const named = settingsOf(project, folder).flatMap(({ text }) =>
    Array.from(text.matchAll(CONTENT_FOLDER), ([, name = '']) => folderAt(folder, name)),
  )

  // Such as `content/de/` and `content.de/`.
  const split = named.flatMap((path) => {
    const [, before, name = ''] = /^(.*[/.])([\w-]+)\/$/.exec(path) ?? []
    return before !== undefined && isUsualLocale(name) ? { path, before, name } : []
  })
  const content = named.find((path) => !split.some((own) => own.path === path)) ?? `${folder}content/`
  const [{ before } = { before: undefined }] = split

  if (before !== undefined) {
    const root = split.find(({ name }) => isSourceLocale(name, sourceLocale))?.path ?? content
    const present = localesBetween(paths, before, '/', sourceLocale)
    return pageLayouts(project, root, `${before}{locale}/{relpath}`, [...present, ...languages])
  }

  // No template gives folders such as `content/english` and `content/german`.
  if (new Set(named).size > 1) return []
  return sourceFolderIn(content, project)
    ? folderLayouts(project, content, languages)
    : suffixLayouts(project, content, languages)
}
