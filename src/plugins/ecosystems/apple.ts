// Xcode's string catalogs, and the `.lproj` folders that came before them.
import { posix } from 'node:path'
import { type Ecosystem, type Layout, localeKey, type ProjectFiles } from '../../runtime/contracts/index.js'
import { escapeGlob, isKnownLocale, isProjectsOwn } from '../formats/paths.js'
import { layoutsOf } from './shared/layouts.js'
import { fileLacking } from './shared/registration.js'
import { withHyphens } from './shared/spelling.js'

export const apple: Ecosystem = {
  findLayouts: (project) => [...catalogLayouts(project), ...folderLayouts(project)],
  spellLocale: withHyphens,

  howToRegister(added, project) {
    const file = fileLacking(added, project, { files: /\.xcodeproj\/project\.pbxproj$/, holds: /knownRegions/ })
    const name = file?.replace(/\/project\.pbxproj$/, '')

    return name && `Open ${name} in Xcode, and add ${added.spelling} under Info > Localizations.`
  },
}

function catalogLayouts({ paths, sourceLocale, textOf }: ProjectFiles): Layout[] {
  return paths
    .filter((path) => path.endsWith('.xcstrings') && isProjectsOwn(path))
    .map((path) => ({
      source: escapeGlob(path),
      output: path,
      locales: localesInCatalog(textOf(path)).filter((locale) => localeKey(locale) !== localeKey(sourceLocale)),
    }))
}

function localesInCatalog(text: string): string[] {
  try {
    const { strings } = JSON.parse(text) as { strings: Record<string, { localizations?: object }> }
    return [...new Set(Object.values(strings).flatMap((entry) => Object.keys(entry.localizations ?? {})))].sort()
  } catch {
    // The format says what is wrong with the file.
    return []
  }
}

function folderLayouts(project: ProjectFiles): Layout[] {
  const find = (base: string | undefined): Layout[] =>
    layoutsOf(project, /\.strings(dict)?$/, (path) => {
      const [, parent = '', name = '', extension] = /^(.*\/)?([^/]+)\.lproj\/[^/]+(\.\w+)$/.exec(path) ?? []
      if (name !== base && !isKnownLocale(name)) return undefined

      return {
        output: `${parent}{locale}.lproj/{relpath}`,
        source: `${escapeGlob(parent + name)}.lproj/*${extension}`,
        locale: name === base ? undefined : name,
        certain: true,
      }
    })

  // `Base.lproj` is the source only where no folder is named after the source language.
  const named = find(undefined)
  const kindOf = ({ source = '', output }: Layout): string => output + source.slice(source.lastIndexOf('.'))
  const taken = new Set(named.map(kindOf))

  const whole = [...named, ...find('Base').filter((layout) => !taken.has(kindOf(layout)))]
  return [...whole, ...baseTableLayouts(project, whole)]
}

/** A translated table that only `Base.lproj` has, beside an `en.lproj` that holds others. */
function baseTableLayouts(project: ProjectFiles, whole: readonly Layout[]): Layout[] {
  const isTaken = (path: string): boolean =>
    whole.some(({ source }) => source === `${escapeGlob(posix.dirname(path))}/*${posix.extname(path)}`)
  const tableOf = (path: string): string => path.replace(/[^/]+(?=\.lproj\/[^/]+$)/, '{locale}')

  const tables = project.paths.filter((path) => /\.lproj\/[^/]+\.strings(dict)?$/.test(path))
  const taken = new Set(tables.filter(isTaken).map(tableOf))

  return layoutsOf({ ...project, paths: tables }, /./, (path) => {
    const name = posix.basename(posix.dirname(path), '.lproj')
    if (taken.has(tableOf(path)) || (name !== 'Base' && !isKnownLocale(name))) return undefined

    return { output: tableOf(path), source: escapeGlob(path), locale: name === 'Base' ? undefined : name }
  })
}
