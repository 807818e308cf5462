import type { Ecosystem } from '../../runtime/contracts/index.js'
import { localesBetween } from '../formats/keyless/layouts.js'
import { localesInScript } from './shared/site-config.js'
import { besideStrings, configsOf, folderAt, pageLayouts } from './shared/site-pages.js'
import { withHyphens } from './shared/spelling.js'

const DOCS_PATH = /(?:\bdocs:|content-docs["'],)\s*(?:\/\*.*\*\/\s*)?\(?\{(?:(?!\bid:)[^{}])*?\bpath: *["']([^"']+)/

export const docusaurus: Ecosystem = {
  findLayouts: (project) =>
    configsOf(project, /docusaurus\.config\.\w+$/).flatMap(({ folder, text }) => {
      const i18n = `${folder}i18n/`
      const translated = {
        [DOCS_PATH.exec(text)?.[1] ?? 'docs']: 'docs/current',
        versioned_docs: 'docs',
        blog: 'blog',
        'src/pages': 'pages',
      }

      const layouts = Object.entries(translated).flatMap(([pages, plugin]) => {
        const after = `/docusaurus-plugin-content-${plugin}/`
        const locales = [...localesBetween(project.paths, i18n, after, project.sourceLocale), ...localesInScript(text)]

        return pageLayouts(project, folderAt(folder, pages), `${i18n}{locale}${after}{relpath}`, locales)
      })
      return besideStrings(project, i18n, layouts)
    }),

  spellLocale: withHyphens,

  // It puts the locale before links from the root by itself. Its link checker knows only the ids of headings.
  siteOf: () => ({ localLink: () => undefined, needsHeadingIds: true }),

  howToRegister({ spelling, manifest }) {
    if (localesInScript(manifest?.text ?? '').includes(spelling)) return undefined

    const menus = 'For the menus, run `docusaurus write-translations` and add a rule for the JSON files that it writes.'
    return `Add "${spelling}" to \`i18n.locales\` in ${manifest?.path}. ${menus}`
  },
}
