// Sphinx translates pages through gettext catalogs, which it compiles as it builds.
import { posix } from 'node:path'
import type { Ecosystem, Layout, ProjectFiles } from '../../runtime/contracts/index.js'
import { escapeGlob, isKnownLocale } from '../formats/paths.js'
import { configsOf, folderAt } from './shared/site-pages.js'
import { withChineseRegion } from './shared/spelling.js'

const IS_SPHINX = /sphinx|^(project|extensions|html_theme|locale_dirs) *=/im
const LOCALE_DIRS = /^locale_dirs *= *[[(]\s*["']([^"']+)/m

export const sphinx: Ecosystem = {
  findLayouts: (project) =>
    configsOf(project, /conf\.py$/)
      .filter(({ text }) => IS_SPHINX.test(text))
      .map(({ folder, text }) => layoutOf(project, folder, localeFolder(folder, text))),

  syntaxes: (conf) => (/myst[_-](parser|nb)/.test(conf?.text ?? '') ? ['markdown', 'rst'] : ['rst']),
  spellLocale: withChineseRegion,

  howToRegister({ spelling, output, manifest }) {
    const { path = 'conf.py', text = '' } = manifest ?? {}
    const folder = posix.dirname(path)
    const build = `Build it with \`sphinx-build -D language=${spelling} ${folder} ${posix.join(folder, '_build', spelling)}\`.`

    const home = output.slice(0, Math.max(0, output.indexOf(`${spelling}/LC_MESSAGES/`)))
    if (home === localeFolder(folder, text)) return build
    return `Add "${posix.relative(`/${folder}`, `/${home}`)}" to \`locale_dirs\` in ${path}. ${build}`
  },
}

function localeFolder(folder: string, conf: string): string {
  return folderAt(folder, LOCALE_DIRS.exec(conf)?.[1] ?? 'locales')
}

function layoutOf({ paths }: ProjectFiles, folder: string, home: string): Layout {
  const inHome = paths.filter((path) => path.startsWith(home)).map((path) => path.slice(home.length))
  const names = inHome.flatMap((path) => /^([^/]+)\/LC_MESSAGES\/.+\.po$/.exec(path)?.[1] ?? [])
  const locales = [...new Set(names)].filter(isKnownLocale)
  const messages = `${home}{locale}/LC_MESSAGES/`

  // With `gettext_compact` off, the templates are in folders, as their pages are.
  const [topTemplate] = paths
    .filter((path) => path.endsWith('.pot') && (path.startsWith(home) || path.startsWith(`${folder}_build/gettext/`)))
    .sort((a, b) => a.split('/').length - b.split('/').length)
  const fromTemplates = (root: string): Layout => ({
    source: `${escapeGlob(root)}**/*.pot`,
    output: `${messages}{relpath}`,
    locales,
  })

  if (topTemplate) return fromTemplates(folderAt(posix.dirname(topTemplate)))
  if (locales.length > 0) return { output: `${messages}**/*.po`, locales }

  const extract = ['sphinx-build', '-q', '-b', 'gettext', '-d', `${folder}_build/gettext-doctrees`, folder || '.', home]
  const firstStep = `There are no templates yet. Run \`${extract.join(' ')}\`.`
  return { ...fromTemplates(home), extract: [extract], firstStep, documents: true }
}
