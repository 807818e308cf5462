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

interface Language {
  name: string
  /** The file that declares it. */
  file: string
  contentDir: string | undefined
}

const CONFIG = /(config\/_default\/)?(hugo|config)\.(toml|ya?ml|json)$/
const SHARED_CONTENT = /^contentDir *[:=] *["']?([^\s"']+)/im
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
    if (languages.some(({ name }) => localeKey(name) === localeKey(locale))) return undefined

    const [content] = new RegExp(`^content(?:/|\\.)${spelling}(?=/)`).exec(output.slice(folder.length)) ?? []
    const names = [...(languages.length === 0 ? [project.sourceLocale] : []), locale].map(
      (own) => `"${localeKey(own)}"`,
    )
    // Where each language has a file of its own, so does the new one.
    const file = (languages[0]?.file ?? manifest.path).replace(/(?<=\/languages\.)[\w-]+(?=\.)/, localeKey(locale))
    const where = content ? `, with the \`contentDir\` "${content}"` : ''
    return `Add ${names.join(' and ')} to \`languages\` in ${file}${where}.`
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

/** A language's settings run up to the next language's. */
function languagesOf(project: ProjectFiles, folder: string): Language[] {
  const languages = settingsOf(project, folder).flatMap(({ name: file, text }) => {
    const [isAllLanguages, inName] = /\/languages(?:\.([\w-]+))?\.\w+$/.exec(file) ?? []
    const inToml = isAllLanguages ? /^ *\[["']?([\w-]+)/m : /^ *\[languages\.["']?([\w-]+)/im
    const yaml = isAllLanguages ? text : (/^languages:.*\n((?:[ #\r].*\n?|\n)*)/im.exec(text)?.[1] ?? '')
    const inYaml = new RegExp(`^${/^ *(?=[\w"'])/m.exec(yaml)?.[0] ?? ''}["']?([\\w-]+)["']?:`, 'm')
    const pieces = inName ? ['', inName, text] : file.endsWith('.toml') ? text.split(inToml) : yaml.split(inYaml)

    return pieces.flatMap((name, at) =>
      at % 2 === 1 ? { name, file: folder + file, contentDir: settingIn(pieces[at + 1], 'contentDir') } : [],
    )
  })
  return languages.filter(({ name }) => isUsualLocale(name))
}

function contentLayouts(project: ProjectFiles, folder: string): Layout[] {
  const { paths, sourceLocale } = project
  const languages = languagesOf(project, folder)
  const names = languages.map(({ name }) => name)

  // Such as `content/de/`, `content.de/` and `content/german/`.
  const folders = languages.flatMap(({ name, contentDir }) => {
    const [path, before, spelling] = (contentDir && /^(.*[/.])([\w-]+)\/$/.exec(folderAt(folder, contentDir))) || []
    return path && before && spelling && spelling !== 'content' ? { name, path, before, spelling } : []
  })
  const shared = settingsOf(project, folder).map(({ text }) => SHARED_CONTENT.exec(text)?.[1])
  const content = folderAt(folder, (folders.length === 0 && shared.find(Boolean)) || 'content')
  const before = folders[0]?.before

  if (before === undefined) {
    const layouts = sourceFolderIn(content, project) ? folderLayouts : suffixLayouts
    return layouts(project, content, names)
  }

  const root = folders.find(({ name }) => isSourceLocale(name, sourceLocale))?.path ?? content
  const renamed = folders.filter(({ name, spelling }) => name !== spelling && !isSourceLocale(name, sourceLocale))
  const spellings = Object.fromEntries(renamed.map(({ name, spelling }) => [name, spelling]))
  const present = localesBetween(paths, before, '/', sourceLocale).filter(
    (name) => !renamed.some(({ spelling }) => spelling === name),
  )

  return pageLayouts(project, root, `${before}{locale}/{relpath}`, [...present, ...names]).map((own) => ({
    ...own,
    spellings,
  }))
}
