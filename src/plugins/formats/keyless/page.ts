// A document without keys, as every such format presents it: a flat run of blocks, each on lines of its own.
import { hash } from 'node:crypto'
import type { Form, Mask, Span } from '../../../runtime/contracts/index.js'
import { refuseLongSpelling, refuseTooMany } from '../limits.js'

/** The place of one unit in a file. */
export interface Slot extends Span {
  /** The syntax that holds here, such as a heading's or a table cell's. One word. */
  role: string
  /** In the format's normal form: without indentation, wrapping or escapes that writing would put back. */
  text: string
  /** The text as the target should have it, where that differs, as relative links do. */
  localText?: string
  /** Within `localText`, if there is one. */
  masks?: readonly Mask[]
  /** What the first release made of `localText`, where that differs. */
  formerForm?: Form
  verbatim?: boolean
  /** It is copied although readers see words of it. */
  holdsWords?: boolean
}

/** A paragraph, a table row, a code block or the cues of a sentence. It ends before its last line break. */
export interface Block<S extends Slot = Slot> extends Span {
  /** Blocks of different kinds are never guessed to be each other's translation. */
  kind: string
  line: number
  /** At least one. */
  slots: S[]
  /** What stands around the slots, such as a list marker or a cue's times. Empty for a bare paragraph. */
  markup: string
  /** A person may split it into several blocks of its kind. */
  splittable?: boolean
  /** Nothing may come before it but blocks like it, as with front matter. */
  header?: boolean
  /** It belongs to one of the page's `fields`, and is matched by its key. */
  keyed?: boolean
  /** Equal in a block and its translation, and in few others, as a cue's time is. */
  landmark?: string
}

/** A key of the front matter, an item of a list in it, or a comment. */
export interface Field {
  /** Undefined for an item. */
  name?: string
  /** The index of its block. An item that starts with a key has none of its own. */
  block?: number
  /** What it holds, such as a list or a text to translate. Only fields of one shape can be merged. */
  shape: string
  /** Where its key or its dash stands. Undefined if that means nothing. */
  column?: number
  /** Its line starts with the dash of the item that it is in. */
  bearsDash?: boolean
  /** It ends its parent, and stays as long as that does. */
  closes?: boolean
  children: Field[]
}

export interface Page<S extends Slot = Slot> {
  text: string
  path: string
  blocks: Block<S>[]
  /** The front matter, whose blocks come first. */
  fields?: Field
}

export const VERBATIM = 'verbatim'

/** From the front matter, or else the first heading. */
export function titleOf({ blocks, fields }: Page): string | undefined {
  const stated = blocks[fields?.children.find(({ name }) => name === 'title')?.block ?? -1]
  const block = stated ?? blocks.find(({ slots }) => slots[0]?.role === 'heading')

  return block?.slots.find(({ verbatim }) => !verbatim)?.text
}

/** A block whose slots all stay is the same object, so that what is known of it still holds. */
export function mapSlots<S extends Slot>(page: Page<S>, change: (slot: S) => S): Page<S> {
  const blocks = page.blocks.map((block) => {
    const slots = block.slots.map(change)
    return slots.every((slot, at) => slot === block.slots[at]) ? block : { ...block, slots }
  })
  return { ...page, blocks }
}

export function fingerprintOf(text: string): string {
  return hash('sha1', text, 'hex').slice(0, 16)
}

/** Stands for a slot's content. A unit's key is this and the number of its occurrence. */
export function contentKey({ role, text }: Pick<Slot, 'role' | 'text'>): string {
  return `${role}:${fingerprintOf(text)}`
}

export function unitKey(content: string, occurrence: number): string {
  return occurrence === 1 ? content : `${content}:${occurrence}`
}

export function roleOf(key: string): string {
  return key.slice(0, key.indexOf(':'))
}

export function hasWords(text: string): boolean {
  return /\p{L}/u.test(text)
}

/** Runs of lines between blank ones, each without its last line break. */
export function paragraphsOf(text: string): Span[] {
  const spans: Span[] = []
  let open: Span | undefined

  for (const { 0: line, index } of text.matchAll(/^.*$/gm)) {
    const isInLineBreak = line === '' && text[index - 1] === '\r' && text[index] === '\n'
    if (isInLineBreak) continue

    if (line.trim() === '') {
      open = undefined
      continue
    }
    if (!open) {
      open = { start: index, end: index }
      refuseTooMany('passages', spans.push(open))
    }
    open.end = index + line.length
    refuseLongSpelling(text, open.start, open.end)
  }
  return spans
}
