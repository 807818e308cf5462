// Starlight, the documentation theme of Astro.
import { type Ecosystem, localeKey } from '../../runtime/contracts/index.js'
import { localeEntries, localesInScript, settingInScript } from './shared/site-config.js'
import { besideStrings, configsOf, folderLayouts } from './shared/site-pages.js'
import { prefixedLinks, rootBesideLocale, withPrefix } from './shared/site-routes.js'

export const starlight: Ecosystem = {
  findLayouts: (project) =>
    configsOf(project, /astro\.config\.\w+$/).flatMap(({ folder, text }) => {
      const layouts = folderLayouts(project, `${folder}src/content/docs/`, localesInScript(text))
      return besideStrings(project, `${folder}src/content/i18n/`, layouts)
    }),

  // Astro makes addresses from paths in lower case, and Starlight looks for the locale in the address.
  spellLocale: localeKey,

  siteOf(page) {
    const prefix = page.spelling.toLowerCase()
    const base = settingInScript(page.manifest?.text, 'base')

    return {
      localLink: prefixedLinks(page, { root: rootBesideLocale(page), prefix, base }),
      localSetting: (key, value) => (key === 'slug' ? withPrefix(value, prefix, page.sourceLocale) : undefined),
    }
  },

  howToRegister(added, { sourceLocale }) {
    const { path, text = '' } = added.manifest ?? {}
    if (localesInScript(text).includes(added.spelling)) return undefined

    return `Add ${localeEntries(text, added, sourceLocale)} to Starlight's \`locales\` in ${path}.`
  },
}
