// `goi18n merge` stores with each translation a hash of its source, and discards a translation whose hash is outdated.
import { hash } from 'node:crypto'
import type { Change, Pair } from '../../../runtime/contracts/index.js'
import { childOf, type Outline, replaceValue } from '../keyed/outline.js'
import { applyEdits } from '../splice.js'
import { parseToml, type TomlEntry, type TomlNode } from './tree.js'

/** Brings the hashes of the changed messages up to date. One that has no hash needs none. */
export function withNewHashes(
  output: string,
  { source, target }: Pair<Outline<TomlNode>>,
  changes: ReadonlyMap<string, Change>,
): string {
  if (!target || !/hash\s*=/i.test(output)) return output

  const models = entriesById(source.root)
  const [before, after] = [entriesById(target.root), entriesById(parseToml(output).root)]
  const textsOf = (message: TomlEntry | undefined): string => JSON.stringify(message?.children?.map(({ text }) => text))

  const edits = [...changes].flatMap(([id, { sourceChanged }]) => {
    const [model, stored] = [models.get(id), childOf(after.get(id), 'hash')]
    const isNew = sourceChanged || textsOf(before.get(id)) !== textsOf(after.get(id))

    return model && isNew && stored?.role === 'ignored' ? replaceValue(stored, `"${hashOf(model, source.text)}"`) : []
  })
  return applyEdits(output, edits)
}

function entriesById(group: TomlEntry, path = '', found = new Map<string, TomlEntry>()): Map<string, TomlEntry> {
  for (const entry of group.children ?? []) {
    const id = [path, entry.label ?? entry.key].filter(Boolean).join('.')

    if (id !== path) found.set(id, entry)
    entriesById(entry, id, found)
  }
  return found
}

function hashOf(message: TomlEntry, file: string): string {
  const { text = '' } = childOf(message, 'other') ?? message
  return `sha1-${hash('sha1', descriptionOf(message, file) + text)}`
}

/** The outline keeps only its place. */
function descriptionOf(message: TomlEntry, file: string): string {
  const value = childOf(message, 'description')?.value
  const pair = value && parseToml(`text = ${file.slice(value.start, value.end)}`).root.children?.[0]?.children?.[0]

  return pair?.role === 'text' ? (pair.text ?? '') : ''
}
