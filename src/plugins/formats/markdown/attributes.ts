// The attributes that readers see, such as a tab's `label`, in tags that stand apart from any sentence.
import type { Span } from '../../../runtime/contracts/index.js'
import { masksOf } from '../keyed/outline.js'
import { TEMPLATE } from './disguise.js'
import { copiedSlot, type MarkdownSlot, proseSlot } from './slot.js'

const SHOWN = /^(?:alt|aria-label|caption|description|label|placeholder|summary|title)$/
/** An attribute, or an expression, whose strings must not be taken for attributes. */
const ATTRIBUTE = /(?<=\s)([^\s=<>"'{}]+)=("[^"]*"|'[^']*')|\{[^{}]*\}/g
/** Such as `src/app.js` or `max_size`. */
const NAME_IN_CODE = /^[^\s./_]*[./_]\S*[^\s.]$/
const MASKED = new RegExp(TEMPLATE, 'g')
const ENTITIES: Record<string, string> = { '"': '&quot;', "'": '&#39;' }

/** The values to translate in a tag, or in a part of one. */
export function attributeSlots(file: string, tag: Span): MarkdownSlot[] {
  return [...` ${file.slice(tag.start, tag.end)}`.matchAll(ATTRIBUTE)].flatMap((match) => {
    const { 0: found, 1: name = '', 2: quoted = '', index } = match
    const text = quoted.slice(1, -1).replaceAll('&quot;', '"').replaceAll('&#39;', "'")
    if (!SHOWN.test(name) || NAME_IN_CODE.test(text) || /[\r\n]/.test(text)) return []

    const end = tag.start + index + found.length - 2
    const span = { start: end - quoted.length + 2, end }
    const slot = proseSlot('attribute', span, { text, masks: masksOf(text, MASKED) ?? [] })
    return slot.verbatim ? [] : { ...slot, quote: quoted[0] }
  })
}

/** Adds copied slots for what stands around these, so that its links are rebased and a person's edits to it stay. */
export function withMarkupAround(file: string, { start, end }: Span, slots: readonly MarkdownSlot[]): MarkdownSlot[] {
  const copied = (from: number, to: number): MarkdownSlot[] =>
    from < to ? [copiedSlot(file, { start: from, end: to })] : []

  return [
    ...slots.flatMap((slot, at) => [...copied(slots[at - 1]?.end ?? start, slot.start), slot]),
    ...copied(slots.at(-1)?.end ?? start, end),
  ]
}

export function spellAttribute(text: string, quote: string): string {
  return text.replace(/[\r\n]+/g, ' ').replaceAll(quote, ENTITIES[quote] ?? quote)
}
