// Where a project that uses no known site generator keeps its pages and their translations.
import type { Layout } from '../../../runtime/contracts/index.js'
import {
  localeFolderLayouts,
  localeSuffixLayouts,
  localesBetween,
  localesOfPages,
  withExtension,
} from '../keyless/layouts.js'

const DOCS = 'docs/'

export function findLayouts(paths: readonly string[], extension: string, sourceLocale: string): Layout[] {
  const inFolders = localeFolderLayouts(paths, extension, sourceLocale)
  const claimed = inFolders.map(({ source = '' }) => source.slice(0, source.indexOf('*')))
  const suffixed = localeSuffixLayouts(paths, extension, sourceLocale).filter(
    ({ source = '' }) => !claimed.some((root) => source.startsWith(root)),
  )

  const layouts = [...inFolders, ...suffixed]
  const hasDocs = withExtension(paths, extension).some((path) => path.startsWith(DOCS))
  if (!hasDocs || layouts.some(({ output }) => output.startsWith(DOCS))) return layouts

  const pages = paths.filter((path) => /\.mdx?$/.test(path))
  const inDocs = localesOfPages(DOCS, pages, sourceLocale)
  const place =
    inDocs.length > 0
      ? { output: 'docs/{locale}/{relpath}', locales: inDocs }
      : { output: 'i18n/{locale}/docs/{relpath}', locales: localesBetween(pages, 'i18n/', '/docs/', sourceLocale) }

  return [...inFolders, { source: `${DOCS}**/*${extension}`, ...place }, ...suffixed]
}
