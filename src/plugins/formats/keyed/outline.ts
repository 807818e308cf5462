// Formats with keys parse a file into an outline: a tree of entries that know where they stand in the text.
// Matching a target with its source, reading units and splicing changes then work the same way for all of them.
import type { Fault, Form, Span, Translation, Unit } from '../../../runtime/contracts/index.js'
import type { Edit } from '../splice.js'

/**
 * - `text` is translated, and `value` is copied. Both are units.
 * - `group` holds other entries.
 * - `fixed` is copied with a new group. If it has a `text`, it also follows the source whenever its group changes.
 * - `ignored` is neither copied from a source nor dropped from a target.
 */
export type Role = 'text' | 'value' | 'group' | 'fixed' | 'ignored'

/** Makes an entry one form of a plural message, whose forms have the keys `prefix + category + suffix`. */
export interface PluralMark {
  prefix: string
  suffix: string
  category: string
  type?: Intl.PluralRuleType
}

export interface Entry<Node = unknown> extends Span {
  /** Matches it with its counterpart in another file. */
  key: string
  /** Stands for it in a unit's key, if `key` should not. An empty label is left out. */
  label?: string
  role: Role
  /** Whatever the format needs to rewrite it. */
  node: Node

  /** Where the comments above it start. */
  lead?: number
  /** Where the comma after it stands. */
  comma?: number
  /** Where that comma, and a comment on its last line, end. */
  after?: number
  /** Applied whenever it is written, such as the target's locale in place of the source's. */
  patch?: Edit

  /** Decoded for `text`, and as the file spells it for `value`. */
  text?: string
  /** Where the file spells it. */
  value?: Span
  /** A `value` that stands for nothing, such as `null`, and so is no translation. */
  blank?: boolean
  masks?: Form['masks']
  note?: string
  context?: string
  variables?: Unit['variables']
  syntax?: string
  escaping?: Unit['escaping']
  maxLength?: number
  /** For a `text` that is a setting: its value in another locale, which code works out. */
  localise?(locale: string): string
  /** Reported when it is a translation. */
  fault?: Fault
  draft?: Translation['draft']
  /** The source text that it names, in a format whose entries hold both. */
  stated?: Form
  plural?: PluralMark
  /** The key of a sibling that holds its singular. */
  pluralOf?: string

  /** A locale may have this entry though the source does not, so it is dropped only if it once came from there. */
  local?: boolean
  /** The key of a sibling. While the source has that one, this entry counts as `local`. */
  owner?: string
  /** Another entry of its file refers to it, so it is not dropped. */
  isReferenced?: boolean
  /** How other entries are read or written depends on it, so no excerpt leaves it out. */
  bearsOnOthers?: boolean
  /** A new first entry goes after it, as it must after a spread that would override it. */
  staysAhead?: boolean

  children?: Entry<Node>[]
  /** The text that holds the children. Without it the group cannot be edited, only replaced. */
  inner?: Span
  /** The children's keys are their positions. */
  list?: boolean
  /** Its `fixed` children must follow the source even if no translation in it changes. */
  lacksFixed?: boolean
  /** A missing child would corrupt the group. */
  whole?: boolean
  commas?: boolean
  /** The children's indentation, where the white space before them does not show it. */
  indent?: string
  /** What stands between two children, where it is not white space to be copied from their neighbours. */
  glue?: string
}

export interface Outline<Node = unknown> {
  text: string
  root: Entry<Node>
  /** The convention by which it was read, for a format that has several. */
  dialect?: string
}

/** Finishes an entry in place. On Node 20, an object that starts with a spread takes several times as long to make. */
export function finishEntry<Node>(
  entry: Omit<Entry<Node>, 'role'>,
  rest: Pick<Entry, 'role'> & Partial<Entry<Node>>,
): Entry<Node> {
  return Object.assign(entry, rest)
}

export function keyOfForm({ prefix, suffix }: PluralMark, category: string): string {
  return prefix + category + suffix
}

export function replaceValue({ value, end }: Entry, text: string): Edit {
  return { start: value?.start ?? end, end: value?.end ?? end, text }
}

/** The outline of a file that is a plain run of entries. */
export function flatOutline<Node>(text: string, node: Node, children: Entry<Node>[]): Outline<Node> {
  const whole = { start: 0, end: text.length }
  return { text, root: { key: '', role: 'group', node, ...whole, inner: whole, children, indent: '' } }
}

/** Of two entries with one key the last counts, as it does for the programs that read these files. */
export function byKey<Node>(entries: readonly Entry<Node>[] = []): Map<string, Entry<Node>> {
  const found = new Map<string, Entry<Node>>()
  for (const entry of entries) found.set(entry.key, entry)
  return found
}

export type EntryFinder<Node> = (key: string) => Entry<Node> | undefined

/** In some formats each message is a group of one or two entries, which is quicker to search than to index. */
const MOST_SEARCHED = 8

/** Gives what `byKey` would. */
export function entryFinder<Node>(entries: readonly Entry<Node>[] = []): EntryFinder<Node> {
  if (entries.length <= MOST_SEARCHED) return (key) => entries.findLast((entry) => entry.key === key)

  const found = byKey(entries)
  return (key) => found.get(key)
}

export function childOf<Node>(entry: Entry<Node> | undefined, key: string): Entry<Node> | undefined {
  return entry?.children?.findLast((child) => child.key === key)
}

export function entryAt<Node>(entry: Entry<Node> | undefined, path: readonly string[]): Entry<Node> | undefined {
  return path.reduce(childOf, entry)
}

export function* descendants<Node>(entry: Entry<Node>): Generator<Entry<Node>> {
  const pending = [entry]

  for (let next = pending.pop(); next; next = pending.pop()) {
    yield next
    if (next.children) for (const child of next.children) pending.push(child)
  }
}

export function withChildren<Node>(outline: Outline<Node>, change: (entry: Entry<Node>) => Entry<Node>): Outline<Node> {
  return { ...outline, root: { ...outline.root, children: outline.root.children?.map(change) } }
}

/** For files that repeat a key or leave it out, and in which each entry counts. */
export function withDistinctKeys<Node>(entries: Entry<Node>[]): Entry<Node>[] {
  const counts = new Map<string, number>()

  for (const entry of entries) {
    const count = (counts.get(entry.key) ?? 0) + 1
    counts.set(entry.key, count)
    if (count > 1) entry.key += ` (${count})`
  }
  return entries
}
