// Links from the root of a site that serves each language under a prefix, such as `/de/`.
import { posix } from 'node:path'
import { unescape as unescapePath } from 'node:querystring'
import type { Site, SitePage } from '../../../runtime/contracts/index.js'
import { isSourceLocale } from '../../formats/keyless/layouts.js'
import { translatedFolder } from '../../formats/paths.js'
import { PAGE_EXTENSIONS } from './site-pages.js'

export interface Routing {
  /** The folder of the source's pages, which is served at the root. It is empty or ends in a slash. */
  root: string | undefined
  /** The locale, as addresses have it. Empty for the one that is served at the root. */
  prefix: string
  /** The address or the path under which the whole site is served, where links have to include that. */
  base?: string
  /** A link may name a page's file, and is still taken for an address. */
  linksToFiles?: boolean
  /** Only a link that names the source's language is known to depend on it. */
  needsSourcePrefix?: boolean
}

const INDEX_PAGES = ['index', '_index', 'README']

/** The folder of the source's pages, where a folder named after the locale repeats it. */
export function rootBesideLocale({ source, output, spelling }: SitePage): string | undefined {
  const root = translatedFolder(source, output)
  return root !== undefined && `/${output}`.endsWith(`/${spelling}/${source.slice(root.length)}`) ? root : undefined
}

/** Only a link to a page that is translated changes, so no link breaks. */
export function prefixedLinks(page: SitePage, routing: Routing): Site['localLink'] {
  const { root, prefix, linksToFiles, needsSourcePrefix } = routing
  const base = `/${routing.base?.replace(/^\w+:\/\/[^/]*/, '') ?? ''}/`.replace(/\/+/g, '/')

  function isTranslated(route: string): boolean {
    const stem = unescapePath(route).replace(linksToFiles ? /\.(html|md)$|\/$/ : /\.html$|\/$/, '')
    const names = [stem, ...INDEX_PAGES.map((index) => (stem ? `${stem}/${index}` : index))]
    const endings = [...PAGE_EXTENSIONS, `.${page.sourceLocale}.md`]

    return names.some((name) => endings.some((ending) => page.outputOf(root + name + ending) !== undefined))
  }

  return (link) => {
    if (root === undefined) return undefined

    const [path = ''] = link.split(/[#?]/, 1)
    const start = `${path}/`.startsWith(base) ? base : '/'
    const [first = '', ...rest] = path.slice(start.length).split('/')
    const hasPrefix = isSourceLocale(first, page.sourceLocale)
    const route = (hasPrefix ? rest : [first, ...rest]).join('/')

    if ((needsSourcePrefix && !hasPrefix) || !isTranslated(route)) return undefined
    return posix.join(start, prefix, '/', route) + link.slice(path.length)
  }
}

/** A page's own address, which would otherwise be that of its source. */
export function withPrefix(address: string, prefix: string, sourceLocale: string): string {
  const [, slash = '', first = '', rest = ''] = /^(\/?)([^/]*)(.*)$/s.exec(address) ?? []
  return posix.join(slash, prefix, isSourceLocale(first, sourceLocale) ? rest : first + rest)
}
