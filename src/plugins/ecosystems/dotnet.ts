// `Resources.de.resx` beside `Resources.resx`, and the `Strings/de/Resources.resw` of Windows apps.
import { posix } from 'node:path'
import type { Ecosystem, Layout, ProjectFiles } from '../../runtime/contracts/index.js'
import { findLocaleLayouts, layoutsOf, localeAfter } from './shared/layouts.js'
import { fileLacking } from './shared/registration.js'
import { withHyphens } from './shared/spelling.js'

/** The files of a folder that have no locale, nor any other dot, in their names. */
const NEUTRAL_FILES = '!(*.*).resx'

export const dotnet: Ecosystem = {
  findLayouts: (project) => [...resourceLayouts(project), ...findLocaleLayouts(project, /\.resw$/, { anywhere: true })],
  spellLocale: withHyphens,

  howToRegister(added, project) {
    const settings = [
      { files: /\.(\w\wproj|props)$/, holds: /<SatelliteResourceLanguages>/, name: 'SatelliteResourceLanguages' },
      { files: /(^|\/)(Program|Startup)\.cs$/, holds: /SupportedUICultures/, name: 'the supported cultures' },
    ]
    const steps = settings.flatMap((setting) => {
      const file = fileLacking(added, project, setting)
      return file ? `Add ${added.spelling} to ${setting.name} in ${file}.` : []
    })
    return steps.join(' ') || undefined
  },
}

/** A rule for each file, or one for a folder whose files all have the same translations. */
function resourceLayouts(project: ProjectFiles): Layout[] {
  // Every form has such a file, whether or not it is meant to be translated.
  const isForText = (path: string): boolean => /resource|string/i.test(path)
  const layouts = layoutsOf(project, /\.resx$/, (path) => ({ ...localeAfter('.', path), certain: isForText(path) }))
  const folderOf = ({ source = '' }: Layout): string => posix.dirname(source)

  return [...new Set(layouts.map(folderOf))].flatMap((folder) => {
    const own = layouts.filter((layout) => folderOf(layout) === folder)
    const [first] = own
    const isAlike = ({ source = '', locales }: Layout): boolean =>
      !posix.basename(source, '.resx').includes('.') && `${locales}` === `${first?.locales}`

    const neutral = project.paths.filter((path) => /(^|\/)[^/.]+\.resx$/.test(path) && posix.dirname(path) === folder)
    if (!first || own.length < 2 || own.length !== neutral.length || !own.every(isAlike)) return own

    const output = posix.join(posix.dirname(first.output), '{basename}.{locale}.resx')
    return { source: posix.join(folder, NEUTRAL_FILES), output, locales: first.locales }
  })
}
