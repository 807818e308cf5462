// The entries that can be cut out of an outline's text.
import type { Block } from '../../../runtime/contracts/index.js'
import { indentAt } from '../lines.js'
import { findLocaleRoot } from './locale-root.js'
import { type Entry, type EntryFinder, entryFinder, type Outline } from './outline.js'
import { pieceOf, usualGapIn } from './spacing.js'

const EXAMPLES_OF_SPACING = 12

export function blocksOf(outline: Outline, locale: string): Block[] {
  const { text, root } = outline
  const localeRoot = findLocaleRoot(outline, locale)
  const blocks: Block[] = []
  const beginsLine = (entry: Entry): boolean => indentAt(text, entry.lead ?? entry.start) !== undefined

  function addChildren(group: Entry, path: string): void {
    const { role, inner, whole, children = [] } = group
    // The items of a list are known by their places.
    if (role !== 'group' || !inner || whole) return

    const examples = examplesOfSpacing(text, group)
    let siblings: EntryFinder<unknown> | undefined

    for (const [place, entry] of children.entries()) {
      const next = children[place + 1]
      const isRelated = entry.plural || (entry.owner ?? entry.pluralOf) !== undefined
      if (isRelated) siblings ??= entryFinder(children)

      const name = path + (entry === localeRoot ? '\0locale' : isRelated ? familyOf(entry, siblings) : entry.key)
      const start = entry.lead ?? entry.start
      // The last entry stays: it has no comma after it, and keeps its group from being empty.
      const hasOwnLines = next && next.start >= entry.end && beginsLine(entry) && beginsLine(next)
      const canGo = hasOwnLines && standsAlone(entry) && !examples.includes(entry)

      blocks.push(canGo ? { name, start, end: next.lead ?? next.start } : { name, start, end: entry.end, stays: true })
      addChildren(entry, `${name}\0`)
    }
  }

  addChildren(root, '')
  return blocks
}

/** Entries that are followed by the group's usual gap, which a new entry gets too. They outvote those near an edit. */
function examplesOfSpacing(text: string, group: Entry): Entry[] {
  const { children = [] } = group
  if (children.length <= EXAMPLES_OF_SPACING) return []

  const usual = usualGapIn(text, group)
  const examples: Entry[] = []

  for (let place = 1; place < children.length && examples.length < EXAMPLES_OF_SPACING; place++) {
    const entry = children[place - 1] as Entry
    const isSmall = (entry.children?.length ?? 0) <= EXAMPLES_OF_SPACING
    if (isSmall && pieceOf(text, children, place, '').gap === usual) examples.push(entry)
  }
  return examples
}

/** The key of the message that a plural form or a piece of metadata belongs to. */
function familyOf({ key, owner, pluralOf, plural }: Entry, siblings?: EntryFinder<unknown>): string {
  if (owner !== undefined) return siblings?.(owner)?.pluralOf ?? owner
  return pluralOf ?? (plural ? `${plural.prefix}*${plural.suffix}` : key)
}

function standsAlone({ role, label, owner, staysAhead, bearsOnOthers }: Entry): boolean {
  const describesGroup = role === 'fixed' || (role === 'ignored' && owner === undefined)
  const isGroupsText = label === ''

  return !(describesGroup || isGroupsText || staysAhead || bearsOnOthers)
}
