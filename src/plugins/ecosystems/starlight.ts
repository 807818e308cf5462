// Starlight, the documentation theme of Astro.
import { type Ecosystem, languageTag, localeKey } from '../../runtime/contracts/index.js'
import { besideStrings, configsOf, folderLayouts, localesInScript, settingIn } from './shared/site-pages.js'
import { prefixedLinks, rootBesideLocale, withPrefix } from './shared/site-routes.js'
import { withHyphens } from './shared/spelling.js'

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
    const base = settingIn(page.manifest?.text, 'base')

    return {
      localLink: prefixedLinks(page, { root: rootBesideLocale(page), prefix, base }),
      localSetting: (key, value) => (key === 'slug' ? withPrefix(value, prefix, page.sourceLocale) : undefined),
    }
  },

  howToRegister({ locale, spelling, manifest }, { sourceLocale }) {
    const config = manifest?.text ?? ''
    if (localesInScript(config).includes(spelling)) return undefined

    const entry = (key: string, own: string): string =>
      `\`'${key}': { label: '…', lang: '${withHyphens(languageTag(own))}' }\``
    const entries = [...(/\blocales\b/.test(config) ? [] : [entry('root', sourceLocale)]), entry(spelling, locale)]
    return `Add ${entries.join(' and ')} to Starlight's \`locales\` in ${manifest?.path}.`
  },
}
