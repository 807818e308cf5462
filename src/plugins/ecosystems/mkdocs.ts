// MkDocs, with the plugin mkdocs-static-i18n.
import { posix } from 'node:path'
import { type Ecosystem, isUsualLocale } from '../../runtime/contracts/index.js'
import { isSourceLocale } from '../formats/keyless/layouts.js'
import { settingIn } from './shared/site-config.js'
import { configsOf, folderAt, folderLayouts, sourceFolderIn, suffixLayouts } from './shared/site-pages.js'
import { prefixedLinks, rootBesideLocale } from './shared/site-routes.js'
import { withChineseRegion, withHyphens } from './shared/spelling.js'

const PLUGIN = /^[ -]*i18n:/m

export const mkdocs: Ecosystem = {
  findLayouts: (project) =>
    configsOf(project, /mkdocs\.ya?ml$/).flatMap(({ folder, text }) => {
      const root = docsFolder(folder, text)
      if (settingIn(text, 'docs_structure') === 'folder') return folderLayouts(project, root, localesIn(text))

      // Without the plugin, such a site builds each language from a configuration of its own.
      const isInFolders =
        sourceFolderIn(root, project) || root.split('/').some((name) => isSourceLocale(name, project.sourceLocale))
      return isInFolders ? [] : suffixLayouts(project, root, localesIn(text))
    }),

  // The plugin hands the locale to the theme, and MkDocs's own themes refuse a hyphen.
  spellLocale: withChineseRegion,

  siteOf(page) {
    const { path = '', text = '' } = page.manifest ?? {}
    const docs = docsFolder(posix.dirname(path), text)
    const isSuffixed = page.source.startsWith(docs) && posix.dirname(page.source) === posix.dirname(page.output)
    const root = isSuffixed ? docs : rootBesideLocale(page)

    return { localLink: prefixedLinks(page, { root, prefix: page.spelling, base: settingIn(text, 'site_url') }) }
  },

  howToRegister({ spelling, output, manifest }, { sourceLocale }) {
    const { path = '', text = '' } = manifest ?? {}
    if (localesIn(text).includes(spelling) || !output.startsWith(docsFolder(posix.dirname(path), text)))
      return undefined

    const entry = `{ locale: ${spelling}, name: … }`
    if (PLUGIN.test(text)) return `Add \`${entry}\` to the \`languages\` of the i18n plugin in ${path}.`

    const structure = output.endsWith(`.${spelling}.md`) ? '' : 'docs_structure: folder, '
    const plugin = `i18n: { ${structure}languages: [{ locale: ${sourceLocale}, name: …, default: true }, ${entry}] }`
    return `Install mkdocs-static-i18n, and add \`${plugin}\` to \`plugins\` in ${path}.`
  },
}

/** Material names its languages with hyphens. */
export const mkdocsMaterial: Ecosystem = { spellLocale: withHyphens }

function docsFolder(folder: string, config: string): string {
  return folderAt(folder, settingIn(config, 'docs_dir') ?? 'docs')
}

function localesIn(config: string): string[] {
  const settings = PLUGIN.test(config) ? config.replace(/#.*/g, '') : ''
  return Array.from(settings.matchAll(/(?:^|[ {,])locale: *["']?([\w-]+)/gm), ([, name = '']) => name).filter(
    isUsualLocale,
  )
}
