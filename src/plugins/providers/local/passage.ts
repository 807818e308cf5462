// Marks the parts of a string that the model must not rewrite.
import type { RequestItem } from '../../../runtime/contracts/index.js'

/** Stands where a word would: a variable, a URL, an identifier, or a word that the model cannot spell. */
export const VALUE = '\uE000'
/** Stands between words: an inline tag or a symbol. */
export const MARK = '\uE001'
/** No sentence runs across it: a block tag. */
const BOUNDARY = '\uE002'

export type Item = Pick<RequestItem, 'text' | 'keep'>

export interface Passage {
  text: string
  /** The text at the same length, with VALUE, MARK or BOUNDARY in place of each character to keep. */
  shape: string
}

const BLOCK_TAG = /^<\/?(br|p|div|li|ul|ol|dl|dt|dd|h[1-6r]|t[rdh]|table|option|blockquote)\b/i
const INLINE_MARKUP = /^(<[^>]*[^/]>|&#?\w+;)$/
const CODE = /`[^`\n]{1,200}`|[^\s\uE001\uE002"“”„‘’«»()]+/gu
const CODE_LIKE =
  /\w[_@=]\w|\w\w\.[a-z]{2}|^\[?--?[a-z]|^[.~]{0,2}\/\w|^[ap]\.m$|\w\[|[A-Z]{2}:|^[YMD]{2,4}[-/.][YMD]{2}|^`.+`$|^.{80}/

export function toPassage({ text, keep }: Item, knows: (character: string) => boolean): Passage {
  const shapeOfProse = (prose: string): string =>
    prose.replace(/[^ \t\r\n]/gu, (character) => {
      if (knows(character)) return character
      return (/[\p{L}\p{M}\p{N}\\]/u.test(character) ? VALUE : MARK).repeat(character.length)
    })

  let shape = ''
  for (const { start, end } of keep) {
    shape += shapeOfProse(text.slice(shape.length, start)) + shapeOfSpan(text.slice(start, end))
  }
  shape += shapeOfProse(text.slice(shape.length))

  return { text, shape: keepWholeWords(keepCode(text, shape)) }
}

export function slice({ text, shape }: Passage, start: number, end?: number): Passage {
  return { text: text.slice(start, end), shape: shape.slice(start, end) }
}

function shapeOfSpan(span: string): string {
  if (BLOCK_TAG.test(span)) return BOUNDARY.repeat(span.length)
  return (INLINE_MARKUP.test(span) ? MARK : VALUE).repeat(span.length)
}

/** File names, addresses, options and identifiers mean something only as they are spelt. */
function keepCode(text: string, shape: string): string {
  // The model cannot write backticks, so `shape` has masked them. They are put back to find the code between them.
  const withBackticks = shape.replaceAll(MARK, (mark, index: number) => (text[index] === '`' ? '`' : mark))

  return withBackticks
    .replace(CODE, (word) => {
      const length = word.length - (/[.,:;!?]{1,3}$/.exec(word)?.[0].length ?? 0)
      return CODE_LIKE.test(word.slice(0, length)) ? VALUE.repeat(length) + word.slice(length) : word
    })
    .replaceAll('`', MARK)
}

/** The letters that touch a value go with it: "%dpx", or the rest of "Señor". */
function keepWholeWords(shape: string): string {
  return shape.replace(/[\p{L}\p{N}\uE000]+/gu, (word) => (word.includes(VALUE) ? VALUE.repeat(word.length) : word))
}
