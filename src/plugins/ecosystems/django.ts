import { posix } from 'node:path'
import type { Ecosystem, Layout, ProjectFiles } from '../../runtime/contracts/index.js'
import { isProjectsOwn } from '../formats/paths.js'
import { findCatalogLayouts } from './shared/gettext-layouts.js'
import { fileLacking } from './shared/registration.js'
import { withUnderscores } from './shared/spelling.js'

/** Without these, makemessages takes in the packages of a virtual environment inside the project. */
const ONLY_OWN_CODE = ['-i', 'site-packages', '-i', 'node_modules']
const SETTINGS = /(^|\/)settings(\/\w+)?\.py$/

export const django: Ecosystem = {
  findLayouts,
  spellLocale: withUnderscores,

  howToRegister(added, project) {
    const settings = fileLacking(added, project, { files: SETTINGS, holds: /^LANGUAGES\b/m })
    const code = added.spelling.toLowerCase().replaceAll('_', '-')
    const compile = 'Run `python manage.py compilemessages`.'

    return settings ? `Add "${code}" to LANGUAGES in ${settings}. ${compile}` : compile
  },
}

function findLayouts(project: ProjectFiles): Layout[] {
  const { textOf } = project
  const paths = project.paths.filter(isProjectsOwn)
  const manage = paths.find((path) => posix.basename(path) === 'manage.py')
  if (!manage) return []

  const makemessages = (...flags: string[]): string[] => ['python', manage, 'makemessages', ...flags, ...ONLY_OWN_CODE]
  const hasScripts = paths.some(
    (path) => path.endsWith('/djangojs.po') || (path.endsWith('urls.py') && textOf(path).includes('JavaScriptCatalog')),
  )
  const domains = hasScripts ? [[], ['-d', 'djangojs']] : [[]]
  const extract = domains.map((domain) => makemessages('--all', ...domain))

  const declared = paths.filter((path) => SETTINGS.test(path)).flatMap((path) => languagesIn(textOf(path)))
  const existing = findCatalogLayouts(project)
  if (existing.length > 0) {
    return existing
      .filter(({ source, output }) => source === undefined && output.includes('/LC_MESSAGES/'))
      .map((own) => ({ ...own, locales: [...own.locales, ...declared], extract }))
  }

  const first = domains.map((domain) => `\`${makemessages('-l', '{locale}', ...domain).join(' ')}\``).join(' and ')
  const firstStep = `There are no catalogs yet. Run ${first}, which needs LOCALE_PATHS or a \`locale\` folder in each app.`
  return [{ output: '**/locale/{locale}/LC_MESSAGES/*.po', locales: declared, extract, firstStep }]
}

function languagesIn(settings: string): string[] {
  const code = settings.replace(/#.*/g, '')
  const list = /^LANGUAGES\b[^=\n]*=.*(\r?\n(?![A-Za-z]).*)*/m.exec(code)?.[0] ?? ''

  return [...list.matchAll(/[([]\s*["']([a-z]{2,3}(?:-[a-z]{2,8})?)["']\s*,/gi)].map(([, name = '']) =>
    withUnderscores(name),
  )
}
