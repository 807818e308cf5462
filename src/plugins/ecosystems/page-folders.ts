// Any other site that has a folder of pages for each language, and names the language in its addresses.
import type { Ecosystem } from '../../runtime/contracts/index.js'
import { prefixedLinks, rootBesideLocale } from './shared/site-routes.js'

export const pageFolders: Ecosystem = {
  siteOf: (page) => ({
    localLink: prefixedLinks(page, { root: rootBesideLocale(page), prefix: page.spelling, needsSourcePrefix: true }),
  }),
}
