import type { Ecosystem } from '../../runtime/contracts/index.js'
import { localeEntries, localesInScript, settingInScript } from './shared/site-config.js'
import { configsOf, folderAt, folderLayouts } from './shared/site-pages.js'
import { prefixedLinks, rootBesideLocale } from './shared/site-routes.js'

export const vitepress: Ecosystem = {
  findLayouts: (project) =>
    configsOf(project, /\.vitepress\/config(\/index)?\.\w+$/).flatMap(({ folder, text }) =>
      folderLayouts(project, folderAt(folder, settingInScript(text, 'srcDir') ?? ''), localesInScript(text)),
    ),

  // VitePress puts the site's `base` before a link by itself.
  siteOf: (page) => ({
    localLink: prefixedLinks(page, { root: rootBesideLocale(page), prefix: page.spelling, linksToFiles: true }),
  }),

  howToRegister(added, { sourceLocale }) {
    const { path, text } = added.manifest?.path.includes('.vitepress/')
      ? added.manifest
      : { path: '.vitepress/config', text: '' }
    if (localesInScript(text).includes(added.spelling)) return undefined

    return `Add ${localeEntries(text, added, sourceLocale)} to \`locales\` in ${path}. Its menus go in its own \`themeConfig\`.`
  },
}
