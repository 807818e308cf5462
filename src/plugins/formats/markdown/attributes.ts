// The attributes that readers see, such as a tab's `label`. A tag stays one unit with only these values unmasked, so
// that a person's version of it, which may have other attributes, is never spliced with the source's.
import type { Form, Mask, Span } from '../../../runtime/contracts/index.js'
import { hasWords } from '../keyless/page.js'
import { copiedSlot, type MarkdownSlot } from './slot.js'

const SHOWN = /^(?:alt|aria-label|caption|description|label|placeholder|summary|title)$/
const ATTRIBUTE_OR_BRACE = /(?<=\s)([^\s=<>"'{}]+)=("[^"]*"|'[^']*')|[{}]/g
/** Such as `src/app.js` or `max_size`. */
const NAME_IN_CODE = /^[^\s./_]*[./_]\S*[^\s.]$/
const NOT_IN_VALUE = /[\r\n{<`]/

/** The values to translate in an opening tag. */
export function shownValues(text: string, tag: Span): Span[] {
  const values: Span[] = []
  let depth = 0

  for (const match of text.slice(tag.start, tag.end).matchAll(ATTRIBUTE_OR_BRACE)) {
    const { 0: found, 1: name = '', 2: quoted = '', index } = match
    const value = quoted.slice(1, -1)
    const end = tag.start + index + found.length - 1

    if (found === '{') depth++
    else if (found === '}') depth--
    else if (depth === 0 && SHOWN.test(name) && isProse(value)) values.push({ start: end - value.length, end })
  }
  return values
}

function isProse(value: string): boolean {
  return hasWords(value) && !NAME_IN_CODE.test(value) && !NOT_IN_VALUE.test(value)
}

/** Splits a mask so that each value lies between a pair. */
export function exposing(mask: Mask, values: readonly Span[]): Mask[] {
  const pairs = values.flatMap(({ start, end }, at): Mask[] => [
    { start: at === 0 ? mask.start : (values[at - 1]?.end ?? 0) + 1, end: start, side: 'open' },
    { start: end, end: end + 1, side: 'close' },
  ])
  return [...pairs, { ...mask, start: pairs.at(-1)?.end ?? mask.start }]
}

/** Markup that stands apart from any sentence. Without values, it is copied. */
export function markupSlot(file: string, { start, end }: Span, values: readonly Span[]): MarkdownSlot {
  if (values.length === 0) return copiedSlot(file, { start, end })

  const inside = values.map((value) => ({ start: value.start - start, end: value.end - start }))
  const masks = exposing({ start: 0, end: end - start }, inside)
  return { start, end, role: 'markup', text: file.slice(start, end), masks }
}

/**
 * A translation of such markup, with any punctuation that strayed outside its values moved into them.
 * Undefined if it would change more than the values.
 */
export function fitMarkup(text: string, { text: source, masks = [] }: Form): string | undefined {
  const pieces = masks.map(({ start, end }) => source.slice(start, end))
  const gaps: string[] = []
  let offset = 0

  for (const piece of pieces) {
    const at = text.indexOf(piece, offset)
    if (at < 0) return undefined

    gaps.push(text.slice(offset, at))
    offset = at + piece.length
  }
  gaps.push(text.slice(offset))

  const isValue = (at: number): boolean => masks[at]?.side === 'close'
  const fits = (gap: string, at: number): boolean =>
    isValue(at) ? hasWords(gap) && !NOT_IN_VALUE.test(gap) : !/[\p{L}\d"'<>{}=`]/u.test(gap)
  if (!gaps.every(fits)) return undefined

  const [first, last] = [masks.findIndex((_, at) => isValue(at)), masks.findLastIndex((_, at) => isValue(at))]
  const valueAt = (at: number): string =>
    (at === first ? (gaps[0]?.trim() ?? '') : '') + gaps[at] + (at === last ? (gaps.at(-1)?.trim() ?? '') : '')

  return pieces.map((piece, at) => (isValue(at) ? valueAt(at) : '') + piece).join('')
}
