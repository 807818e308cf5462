// The syntax that `init` writes down for a rule.
import picomatch from 'picomatch'
import { DragomanError, type FormatEntry, type Layout, type Unit } from '../../contracts/index.js'
import { withLocale } from '../../core/config/templates.js'
import { Lock } from '../locks/lock.js'
import { parseFile } from '../planning/inspect.js'
import type { SyntaxFinder } from '../syntax/syntax-finder.js'
import { formatOf } from '../targets/rules.js'

export interface ProjectFiles {
  paths: readonly string[]
  read(path: string): Buffer | undefined
  formats: readonly FormatEntry[]
  syntaxes: SyntaxFinder
  sourceLocale: string
}

const FILES_TO_READ = 20

/** Undefined when nothing is known, and when the rule's files differ: each is then detected by itself. */
export async function detectSyntax({ source, output }: Layout, project: ProjectFiles): Promise<string | undefined> {
  const matches = picomatch(source ?? withLocale(output, '*'))
  const syntaxOf = project.syntaxes.forRule({})
  const names = new Set<string>()

  for (const path of project.paths.filter((own) => matches(own)).slice(0, FILES_TO_READ)) {
    const format = formatOf(project.formats, path, undefined)
    const syntax = format && syntaxOf(path, format.name)
    if (!format || !syntax?.hasSuspects) continue

    const entry = syntax.detect(await unitsIn(path, format, project))
    if (entry) names.add(entry.name)
  }
  return names.size === 1 ? [...names][0] : undefined
}

async function unitsIn(path: string, entry: FormatEntry, project: ProjectFiles): Promise<readonly Unit[]> {
  const { sourceLocale } = project
  const format = await entry.load()

  try {
    const { parsed } = parseFile(format, project.read(path) ?? Buffer.alloc(0), path, sourceLocale)
    return format.read({ source: parsed, target: undefined, sourceLocale, locale: sourceLocale, locked: new Lock([]) })
      .units
  } catch (error) {
    // The first run reports a file that cannot be read.
    if (error instanceof DragomanError) return []
    throw error
  }
}
