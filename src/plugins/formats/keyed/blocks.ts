// The entries that can be cut out of an outline's text.
import type { Block } from '../../../runtime/contracts/index.js'
import { indentAt } from '../lines.js'
import { findLocaleRoot } from './locale-root.js'
import { type Entry, type EntryFinder, entryFinder, type Outline } from './outline.js'

export function blocksOf(outline: Outline, locale: string): Block[] {
  const { text, root } = outline
  const localeRoot = findLocaleRoot(outline, locale)
  const blocks: Block[] = []
  const beginsLine = (entry: Entry): boolean => indentAt(text, entry.lead ?? entry.start) !== undefined

  function addChildren({ role, inner, whole, children = [] }: Entry, path: string): void {
    // The items of a list are known by their places.
    if (role !== 'group' || !inner || whole) return

    let siblings: EntryFinder<unknown> | undefined

    for (const [place, entry] of children.entries()) {
      const next = children[place + 1]
      const isRelated = entry.plural || (entry.owner ?? entry.pluralOf) !== undefined
      if (isRelated) siblings ??= entryFinder(children)

      const name = path + (entry === localeRoot ? '\0locale' : isRelated ? familyOf(entry, siblings) : entry.key)
      const start = entry.lead ?? entry.start
      // The last entry has no comma after it, and keeps its group from being empty.
      const canGo = next && next.start >= entry.end && beginsLine(entry) && beginsLine(next) && standsAlone(entry)

      blocks.push(canGo ? { name, start, end: next.lead ?? next.start } : { name, start, end: entry.end, stays: true })
      addChildren(entry, `${name}\0`)
    }
  }

  addChildren(root, '')
  return blocks
}

/** The key of the message that a plural form or a piece of metadata belongs to. */
function familyOf({ key, owner, pluralOf, plural }: Entry, siblings?: EntryFinder<unknown>): string {
  if (owner !== undefined) return siblings?.(owner)?.pluralOf ?? owner
  return pluralOf ?? (plural ? `${plural.prefix}*${plural.suffix}` : key)
}

/** The others describe their group, or are its one text. */
function standsAlone({ role, label, owner, staysAhead }: Entry): boolean {
  return role !== 'fixed' && (role !== 'ignored' || owner !== undefined) && label !== '' && !staysAhead
}
