// The attributes that readers see, such as a tab's `label` or an image's `alt`. Only their values are unmasked, and a
// tag is never cut into several units, so that a person's version of it is never spliced with the source's.
import type { Form, Mask, Span } from '../../../runtime/contracts/index.js'
import { hasWords } from '../keyless/page.js'
import { copiedSlot, type MarkdownSlot } from './slot.js'

const SHOWN_NAMES = 'alt|aria-label|caption|description|label|placeholder|summary|title'
/** On an HTML element, these would be styles or data. */
const SHOWN_IN_COMPONENT_NAMES = `${SHOWN_NAMES}|subtitle|tagline|text`
const SHOWN = new RegExp(`^(?:${SHOWN_NAMES})$`)
const SHOWN_IN_COMPONENT = new RegExp(`^(?:${SHOWN_IN_COMPONENT_NAMES})$`)
/** These shortcodes take their title as a first argument with no name. */
const TITLED = String.raw`\{\{[<%] *(?:details|expand) +`
const UNNAMED_TITLE = new RegExp(`^(${TITLED}")([^"]*)"`)
const SHOWN_VALUE = new RegExp(String.raw`(?<=\s(?:${SHOWN_IN_COMPONENT_NAMES})=|^${TITLED})(?:"[^"]*"|'[^']*')`, 'g')
/** Hugo's, or a tag of Markdoc or Liquid that is no statement. One between comment marks is an example. */
const SHORTCODE = /^(?:\{\{[<%]|\{%-?(?! *(?:if|elsif|elif|unless|set|assign|with|for|macro)\s))\s*\w[\w/.-]*\s/
const SHORTCODE_END = /[>%]\}\}?/
/** The start of one, or all of it. */
const OPENING_TAG = new RegExp(String.raw`^<[A-Za-z][\w:.-]*\s|${SHORTCODE.source}`)
const ATTRIBUTE_OR_BRACE = /(?<=\s)([^\s=<>"'{}]+)=("[^"]*"|'[^']*')|[{}]/g
/** Such as `src/app.js` or `max_size`. */
const NAME_IN_CODE = /^[^\s./_]*[./_]\S*[^\s.]$/
const NOT_IN_VALUE = /[\r\n{<`]|\\$/

/** The values to translate in an opening tag. */
export function shownValues(text: string, tag: Span): Span[] {
  const markup = text.slice(tag.start, tag.end)
  const shown = /^<[a-z]/.test(markup) ? SHOWN : SHOWN_IN_COMPONENT
  const [, beforeTitle = '', title = ''] = UNNAMED_TITLE.exec(markup) ?? []
  const titleStart = tag.start + beforeTitle.length
  const values: Span[] = isProse(title) ? [{ start: titleStart, end: titleStart + title.length }] : []
  // A shortcode's own braces do not count.
  let depth = -markup.search(/[^{]/)

  for (const match of markup.matchAll(ATTRIBUTE_OR_BRACE)) {
    const { 0: found, 1: name = '', 2: quoted = '', index } = match
    const value = quoted.slice(1, -1)
    const end = tag.start + index + found.length - 1

    if (found === '{') depth++
    else if (found === '}') depth--
    else if (depth === 0 && shown.test(name) && isProse(value)) values.push({ start: end - value.length, end })
  }
  return values
}

/** The values to translate in a line or a stretch that starts with a shortcode. */
export function shortcodeValues(text: string, { start, end }: Span): Span[] {
  const markup = text.slice(start, end)
  return SHORTCODE.test(markup) ? shownValues(text, { start, end: start + markup.search(SHORTCODE_END) + 1 }) : []
}

/** Whether a stretch that starts with a component has such a value anywhere in it. */
export function componentShowsWords(text: string, { start, end }: Span): boolean {
  const markup = text.slice(start, end)
  return /^\s*<[A-Z]/.test(markup) && (markup.match(SHOWN_VALUE) ?? []).some((quoted) => isProse(quoted.slice(1, -1)))
}

function isProse(value: string): boolean {
  return hasWords(value) && !NAME_IN_CODE.test(value) && !NOT_IN_VALUE.test(value)
}

/** Splits the mask of a tag so that each value lies between a pair. */
function exposing({ start, end }: Span, values: readonly Span[]): Mask[] {
  return values.flatMap((value, at): Mask[] => [
    { start: at === 0 ? start : (values[at - 1]?.end ?? 0) + 1, end: value.start, side: 'open' },
    { start: value.end, end: at === values.length - 1 ? end : value.end + 1, side: 'close' },
  ])
}

/** Unmasks the values in a sentence's tags. A tag that wraps words wraps its own values too. */
export function exposeValues(text: string, masks: Mask[]): Mask[] {
  if (!/[="]/.test(text)) return masks

  return masks.flatMap((mask): Mask[] => {
    const tag = text.slice(mask.start, mask.end)
    const values = OPENING_TAG.test(tag) && !tag.includes('</') ? shownValues(text, mask) : []
    const [first] = values
    if (!first) return [mask]
    if (mask.side !== 'open') return exposing(mask, values)

    const quote = first.start - 1
    return [{ start: mask.start, end: quote, side: 'open' }, ...exposing({ start: quote, end: mask.end }, values)]
  })
}

/** The masked pieces of a text, with each tag whole again and without the values that may be translated. */
export function markupWithoutValues(text: string, masks: readonly Mask[] = []): string[] {
  const pieces: string[] = []
  let tagStart: number | undefined

  for (const { start, end, side = '' } of masks) {
    const piece = text.slice(tagStart ?? start, end)
    const isTag = OPENING_TAG.test(piece)
    tagStart = isTag && !(piece.startsWith('{') ? /[>%]\}\}?$/ : />$/).test(piece) ? (tagStart ?? start) : undefined

    if (!isTag) pieces.push(`${piece.trim() || 'break'} ${side}`)
    else if (tagStart === undefined) pieces.push(piece.replace(SHOWN_VALUE, ''))
  }
  return pieces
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
  const holdsQuote = (gap: string, at: number): boolean => gap.includes(pieces[at]?.charAt(0) ?? '')
  const fits = (gap: string, at: number): boolean =>
    isValue(at) ? hasWords(gap) && !NOT_IN_VALUE.test(gap) && !holdsQuote(gap, at) : !/[\p{L}\d"'<>{}=`]/u.test(gap)
  if (!gaps.every(fits)) return undefined

  const [first, last] = [masks.findIndex((_, at) => isValue(at)), masks.findLastIndex((_, at) => isValue(at))]
  const valueAt = (at: number): string =>
    (at === first ? (gaps[0]?.trim() ?? '') : '') + gaps[at] + (at === last ? (gaps.at(-1)?.trim() ?? '') : '')

  return pieces.map((piece, at) => (isValue(at) ? valueAt(at) : '') + piece).join('')
}
