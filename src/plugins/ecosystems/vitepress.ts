import { type Ecosystem, languageTag } from '../../runtime/contracts/index.js'
import { configsOf, folderAt, folderLayouts, localesInScript, settingIn } from './shared/site-pages.js'
import { prefixedLinks, rootBesideLocale } from './shared/site-routes.js'

export const vitepress: Ecosystem = {
  findLayouts: (project) =>
    configsOf(project, /\.vitepress\/config(\/index)?\.\w+$/).flatMap(({ folder, text }) =>
      folderLayouts(project, folderAt(folder, settingIn(text, 'srcDir') ?? ''), localesInScript(text)),
    ),

  siteOf(page) {
    const base = settingIn(page.manifest?.text, 'base')
    return {
      localLink: prefixedLinks(page, { root: rootBesideLocale(page), prefix: page.spelling, base, linksToFiles: true }),
    }
  },

  howToRegister({ locale, spelling, manifest }, { sourceLocale }) {
    const config = manifest?.path.includes('.vitepress/') ? manifest : { path: '.vitepress/config', text: '' }
    if (localesInScript(config.text).includes(spelling)) return undefined

    const entry = (key: string, own: string): string => `\`'${key}': { label: '…', lang: '${languageTag(own)}' }\``
    const entries = [...(/\blocales\b/.test(config.text) ? [] : [entry('root', sourceLocale)]), entry(spelling, locale)]
    return `Add ${entries.join(' and ')} to \`locales\` in ${config.path}. Its menus go in its own \`themeConfig\`.`
  },
}
