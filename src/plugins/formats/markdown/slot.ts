import type { Mask, Span } from '../../../runtime/contracts/index.js'
import { hasWords, type Slot, VERBATIM } from '../keyless/page.js'
import { applyEdits, type Edit } from '../splice.js'

/**
 * `title` is an admonition's, `meta` a value in the front matter, `html` text in an HTML block, and `file` an item of a
 * file tree.
 */
export type SlotRole = 'text' | 'heading' | 'cell' | 'title' | 'html' | 'meta' | 'file'

export interface Heading {
  /** The ids that site generators make from its text, GitHub's first. None if it has an id of its own. */
  slugs: string[]
  /** The ids of the anchors at its end. */
  pins: string[]
  /** It opens the page, and generators take its raw text for the page's title. */
  isTitle: boolean
  /** What follows its text, such as ` {#id}`. */
  attributes: string
  /** In a source: its translation is pinned by an id, not by anchors. In a target: its slot takes in such an id. */
  pinnedById?: boolean
  /** For one with an escaped id: its text as the first release read it, up to and with the backslash. */
  formerText?: string
}

/** A string in the front matter that is not for readers. The span is within its slot. */
export interface Setting extends Span {
  /** The keys that lead to it, such as `hero.actions[].link`. */
  path: string
}

export interface MarkdownSlot extends Slot {
  /** What starts each further line. */
  indent?: string
  heading?: Heading
  /** For a value in the front matter. */
  language?: 'yaml' | 'toml'
  /** Code, in which nothing is a link. */
  literal?: boolean
  setting?: Setting
}

/** Something that fills whole lines. Without slots, it is copied. */
export interface Leaf extends Span {
  kind: string
  slots?: MarkdownSlot[]
  /** For a leaf without slots, the values of attributes that are translated. */
  values?: Span[]
  holdsWords?: boolean
  setting?: Setting
}

export function maskAt({ side }: Mask, start: number, end: number): Mask {
  return side ? { start, end, side } : { start, end }
}

/** Applies edits to a text, and moves its masks with them. Both lists are in order. */
export function editMasked(
  text: string,
  masks: readonly Mask[],
  edits: readonly Edit[],
): { text: string; masks: Mask[] } {
  let [next, growth] = [0, 0]
  const moved = (offset: number): number => {
    for (let edit = edits[next]; edit && edit.end <= offset; edit = edits[++next]) {
      growth += edit.text.length - (edit.end - edit.start)
    }
    const around = edits[next]
    return (around && around.start < offset ? around.start + around.text.length : offset) + growth
  }

  return {
    text: applyEdits(text, edits),
    masks: masks.map((mask) => maskAt(mask, moved(mask.start), moved(mask.end))),
  }
}

export function unmasked(text: string, masks: readonly Mask[]): string {
  return applyEdits(
    text,
    masks.map(({ start, end }) => ({ start, end, text: ' ' })),
  )
}

/** A slot is copied if there is nothing to translate between its masks. */
export function proseSlot(role: SlotRole, span: Span, { text, masks }: { text: string; masks: Mask[] }): MarkdownSlot {
  const verbatim = !hasWords(unmasked(text, masks).replace(/&\w+;/g, ''))
  return { start: span.start, end: span.end, role: verbatim ? VERBATIM : role, text, masks, verbatim }
}

export function copiedSlot(file: string, { start, end }: Span): MarkdownSlot {
  return { start, end, role: VERBATIM, text: file.slice(start, end), verbatim: true }
}

/** Drops a stray space at each line's end, and the next line's indentation and up to `quotes` quotation marks. */
export function unindenting(text: string, quotes: number): Edit[] {
  const lineStart = new RegExp(String.raw`(?:(?<![ \t])[ \t])?(?:\r\n?|\n)[ \t]*(?:>[ \t]*){0,${quotes}}`, 'g')
  return [...text.matchAll(lineStart)].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
    text: '\n',
  }))
}
