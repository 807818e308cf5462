// Formats with keys parse a file into an outline: a tree of entries that know where they stand in the text.
// Matching a target with its source, reading units and splicing changes then work the same way for all of them.
import { type Form, FormatError, LIMITS, type Span, type Unit } from '../../../runtime/contracts/index.js'
import { type Edit, lineFinder } from '../splice.js'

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
  draft?: 'guessed' | 'unsure'
  plural?: PluralMark
  /** The key of a sibling that holds its singular. */
  pluralOf?: string

  /** A locale may have this entry though the source does not, so it is dropped only if it once came from there. */
  local?: boolean
  /** The key of a sibling. While the source has that one, this entry counts as `local`. */
  owner?: string

  children?: Entry<Node>[]
  /** The text that holds the children. Without it the group cannot be edited, only replaced. */
  inner?: Span
  /** The children's keys are their positions. */
  list?: boolean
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
}

export interface Comment extends Span {
  /** Without its delimiters. */
  text: string
}

export function malformed(message: string, text: string, offset: number): FormatError {
  return new FormatError(message, { line: lineFinder(text)(offset) })
}

export function nestedTooDeep(text: string, offset = 0): FormatError {
  return malformed(`The file is nested more than ${LIMITS.nesting} deep.`, text, offset)
}

export function refuseDeepNesting(depth: number, text: string, offset: number): void {
  if (depth > LIMITS.nesting) throw nestedTooDeep(text, offset)
}

/** Masks every match of a pattern that has the `g` flag. */
export function masksOf(text: string, pattern: RegExp): Span[] | undefined {
  const masks = [...text.matchAll(pattern)].map(({ index, 0: found }) => ({ start: index, end: index + found.length }))
  return masks.length > 0 ? masks : undefined
}

/** The escape that JSON, YAML, Java and Android share for one UTF-16 code unit. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`
}

/** Finishes an entry in place. On Node 20, an object that starts with a spread takes several times as long to make. */
export function finishEntry<Node>(
  entry: Omit<Entry<Node>, 'role'>,
  rest: Pick<Entry, 'role'> & Partial<Entry<Node>>,
): Entry<Node> {
  return Object.assign(entry, rest)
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

export function childOf<Node>(entry: Entry<Node> | undefined, key: string): Entry<Node> | undefined {
  return entry?.children?.findLast((child) => child.key === key)
}

export function* descendants<Node>(entry: Entry<Node>): Generator<Entry<Node>> {
  const pending = [entry]

  for (let next = pending.pop(); next; next = pending.pop()) {
    yield next
    for (const child of next.children ?? []) pending.push(child)
  }
}

export function withChildren<Node>(outline: Outline<Node>, change: (entry: Entry<Node>) => Entry<Node>): Outline<Node> {
  return { ...outline, root: { ...outline.root, children: outline.root.children?.map(change) } }
}

/** The white space before an offset, if nothing else stands before it on its line. */
export function indentAt(text: string, offset: number): string | undefined {
  let start = offset
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--

  return start === 0 || text[start - 1] === '\n' ? text.slice(start, offset) : undefined
}

const FILE_NOTICE = /copyright|licen[cs]ed?\b|SPDX-/i
const SAME_LINE = /^[ \t]*$/
const NEXT_LINE = /^[ \t\r]*\n?[ \t]*$/

/** Gives siblings the comments right above them and at the end of their line, as their notes. Both are in order. */
export function attachComments(text: string, entries: readonly Entry[], comments: readonly Comment[]): void {
  let next = 0

  for (const [index, entry] of entries.entries()) {
    const first = next
    while ((comments[next]?.start ?? Number.POSITIVE_INFINITY) < entry.start) next++

    const own: Comment[] = []
    for (const comment of comments.slice(first, next).reverse()) {
      const adjacent = NEXT_LINE.test(text.slice(comment.end, entry.lead ?? entry.start))
      if (!adjacent || indentAt(text, comment.start) === undefined) break

      entry.lead = comment.start
      own.push(comment)
    }
    own.reverse()

    if (index === 0 && own.some((comment) => FILE_NOTICE.test(comment.text))) {
      entry.lead = undefined
      own.length = 0
    }

    const end = entry.after ?? entry.end
    while ((comments[next]?.start ?? Number.POSITIVE_INFINITY) < end) next++

    const trailing = comments[next]
    if (trailing && SAME_LINE.test(text.slice(end, trailing.start))) {
      entry.after = trailing.end
      own.push(trailing)
      next++
    }

    if (own.length > 0) entry.note ??= noteOf(own.map((comment) => comment.text))
  }
}

export function noteOf(parts: readonly (string | undefined)[]): string | undefined {
  return parts.join(' ').replace(/\s+/g, ' ').trim() || undefined
}
