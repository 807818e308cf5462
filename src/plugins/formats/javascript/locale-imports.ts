// A module may import a library's texts for its locale, such as `antd/locale/en_US`. Each library names and offers its
// locales in its own way, so a guess could break the build. Such an import is copied, and flagged until it is changed.
import {
  type Change,
  FormatError,
  isUsualLocale,
  languageOf,
  type Pair,
  type Unit,
} from '../../../runtime/contracts/index.js'
import type { Outline } from '../keyed/outline.js'
import { type ImportedModule, importEdits } from './imports.js'
import type { ScriptNode } from './tree.js'

type Modules = Pair<Outline<ScriptNode>>

/** A unit for each import of the source's locale that the target has, or is about to get. */
export function localeImportUnits(pair: Modules): Unit[] {
  const { source, target, sourceLocale, locale } = pair
  const { path = '', imports = [] } = source.root.node.module ?? {}
  if (languageOf(locale) === languageOf(sourceLocale)) return []

  const held = target?.root.node.module?.imports ?? []
  const copied = imports.filter((own) => namesLocale(own, sourceLocale) && importEdits([own], path, pair).length === 0)

  return [...new Map(copied.map((own) => [keyOf(own), own]))].flatMap(([key, { line }]): Unit[] => {
    const found = held.find((own) => keyOf(own) === key)
    if (target?.root.inner && !found) return []

    const translation = found && { forms: [key], line: found.line }
    return [{ key, line, forms: [{ text: key }], verbatim: true, translation, flag: 'copied-import' }]
  })
}

/** These units only bear a flag, so a reviewer's text for one would be written nowhere. */
export function refuseEditedImports(pair: Modules, changes: ReadonlyMap<string, Change>): void {
  for (const { key, translation } of localeImportUnits(pair)) {
    const text = changes.get(key)?.forms[0] ?? key
    if (text !== key) throw new FormatError('An import has to be changed in the file.', { line: translation?.line })
  }
}

function keyOf({ names, specifier }: ImportedModule): string {
  return names.length > 0 ? `import { ${names.join(', ')} } from '${specifier}'` : `import '${specifier}'`
}

function namesLocale({ names, specifier }: ImportedModule, locale: string): boolean {
  const words = [...specifier.split(/[/.]/), ...names.map((name) => name.replace(/(?<=[a-z])(?=[A-Z]{2}$)/, '-'))]
  return words.some((word) => languageOf(word) === languageOf(locale) && isUsualLocale(word))
}
