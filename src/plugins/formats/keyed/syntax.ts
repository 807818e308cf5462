import type { Change, Form } from '../../../runtime/contracts/index.js'
import type { Edit } from '../splice.js'
import type { Entry, Outline } from './outline.js'

/** A change to one entry. */
export interface Rewrite<Node> extends Change {
  /** The entry to edit: the target's own, or `model` when a copy of that becomes a new entry. */
  entry: Entry<Node>
  /** The text that `entry` stands in. */
  file: string
  /** Its counterpart in the source. */
  model: Entry<Node>
  /** The key that it must have, which differs from its own for a plural form that the source lacks. */
  key: string
  /** The only form, for the formats that keep one in each entry. */
  text: string
  locale: string
  /** Moves the lines of some text from `entry`'s indentation to the output's. */
  shift(text: string): string
}

/** An entry to be written without a source entry to copy. */
export interface Sketch {
  key: string
  text?: string
  verbatim?: boolean
  list?: boolean
  children?: Sketch[]
}

/** What a format adds to its outlines. */
export interface KeyedDialect<Node> {
  /** The edits, within the entry, that put a translation in it. */
  edits(rewrite: Rewrite<Node>): Edit[]

  /** The format uses a `zero` form for 0 in every language. */
  explicitZero?: boolean
  /** The library asks for `one` when the count is 1, even in a language that has only `other`. */
  needsOne?(source: Outline<Node>): boolean
  /** The categories of the forms that a locale keeps under `key_0`, `key_1`, …, for an entry that has `pluralOf`. */
  numberedPlurals?(locale: string): string[]
  /** Indentation has a meaning, so copied lines may be moved but not indented in the target's own steps. */
  rigidIndent?: boolean
  /** A new file has an empty entry for each message with no translation, since it may be filled in place later. */
  listsUntranslated?: boolean

  /** For an entry that is not simply one form with its `text`. */
  formsOf?(model: Entry<Node>, locale: string): Form[]
  /** The target's text for each of those forms. */
  textsOf?(found: Entry<Node>, model: Entry<Node>, locale: string): string[]

  /** Spells a new child of `parent`, if a copy of `model` would not do there. */
  compose?(model: Entry<Node>, parent: Entry<Node>, sketch: () => Sketch): string | undefined
}

export interface Sides<Node> {
  source: Outline<Node>
  target: Outline<Node> | undefined
}
