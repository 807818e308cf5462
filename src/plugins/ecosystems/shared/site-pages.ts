// Where a documentation site keeps its pages, and which locales it has.
import { posix } from 'node:path'
import { isUsualLocale, type Layout, type ProjectFiles } from '../../../runtime/contracts/index.js'
import { isSourceLocale, localesBetween, localesOfPages, withExtension } from '../../formats/keyless/layouts.js'
import { escapeGlob, isProjectsOwn } from '../../formats/paths.js'

export const PAGE_EXTENSIONS = ['.md', '.mdx']

/** The project's files that match, each with the folder that holds the match. A folder is empty or ends in a slash. */
export function configsOf({ paths, textOf }: ProjectFiles, name: RegExp): { folder: string; text: string }[] {
  return paths.flatMap((path) => {
    const at = path.search(name)
    const folder = path.slice(0, at)

    return at >= 0 && /(^|\/)$/.test(folder) && isProjectsOwn(path) ? { folder, text: textOf(path) } : []
  })
}

/** Joins paths into a folder of that form. */
export function folderAt(...paths: string[]): string {
  return `${posix.join('.', ...paths)}/`.replace(/^\.\/+/, '').replace(/\/+$/, '/')
}

/** A rule for each kind of page under `root`. `output` is a template, and `locales` may include the source's. */
export function pageLayouts(project: ProjectFiles, root: string, output: string, locales: readonly string[]): Layout[] {
  const targets = [...new Set(locales)].filter((locale) => !isSourceLocale(locale, project.sourceLocale))

  return PAGE_EXTENSIONS.filter((extension) =>
    withExtension(project.paths, extension).some((path) => path.startsWith(root)),
  ).map((extension) => ({ source: `${escapeGlob(root)}**/*${extension}`, output, locales: targets, documents: true }))
}

/** The folder in `root` that is named after the source's language, if it has pages. */
export function sourceFolderIn(root: string, { paths, sourceLocale }: ProjectFiles): string | undefined {
  const pages = paths.filter((path) => path.startsWith(root) && PAGE_EXTENSIONS.includes(posix.extname(path)))
  const name = pages
    .map((path) => path.slice(root.length).split('/')[0] ?? '')
    .find((own) => isSourceLocale(own, sourceLocale))

  return name && `${root}${name}/`
}

/** For a site with a folder for each language in `root`. The source's pages are in one too, or in `root` itself. */
export function folderLayouts(project: ProjectFiles, root: string, configured: readonly string[]): Layout[] {
  const { paths, sourceLocale } = project
  const own = sourceFolderIn(root, project)
  const pages = paths.filter((path) => PAGE_EXTENSIONS.includes(posix.extname(path)))
  const present = own ? localesBetween(pages, root, '/', sourceLocale) : localesOfPages(root, pages, sourceLocale)

  return pageLayouts(project, own ?? root, `${root}{locale}/{relpath}`, [...present, ...configured])
}

/** For a site that wants `page.de.md` beside `page.md`. */
export function suffixLayouts(project: ProjectFiles, root: string, configured: readonly string[]): Layout[] {
  const pages = new Set(project.paths.filter((path) => path.startsWith(root) && path.endsWith('.md')))
  const suffixes = [...pages].flatMap((path) => {
    const [, stem, suffix = ''] = /^(.*)\.([\w-]+)\.md$/.exec(path) ?? []
    return isUsualLocale(suffix) ? { suffix, hasOriginal: pages.has(`${stem}.md`) } : []
  })

  // A template cannot drop the suffix of a `page.en.md`, so such pages each get a rule of the general kind.
  if (suffixes.some(({ suffix }) => isSourceLocale(suffix, project.sourceLocale))) return []

  const present = suffixes.filter(({ hasOriginal }) => hasOriginal).map(({ suffix }) => suffix)
  const layouts = pageLayouts(project, root, `${root}{dir}/{basename}.{locale}.md`, [...present, ...configured])
  return layouts.filter(({ source }) => source?.endsWith('.md'))
}

/** A site that keeps strings to translate in `folder` means to translate its pages too. */
export function besideStrings({ paths }: ProjectFiles, folder: string, layouts: Layout[]): Layout[] {
  return paths.some((path) => path.startsWith(folder)) ? layouts.map((own) => ({ ...own, documents: false })) : layouts
}
