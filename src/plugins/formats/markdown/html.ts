// Tags within a text, and the text within an HTML block.
import type { Mask, Span } from '../../../runtime/contracts/index.js'
import { exposeValues, markupSlot, shownValues } from './attributes.js'
import { TEMPLATE } from './directives.js'
import { editMasked, type MarkdownSlot, proseSlot, unindenting } from './slot.js'

/** Elements whose content is not prose. */
export const LITERAL_ELEMENT = /^(code|kbd|samp|var|tt|pre|script|style|svg|math|textarea)$/i
const INLINE_ELEMENT =
  /^(a|abbr|b|br|cite|code|del|em|i|img|ins|kbd|mark|q|s|samp|small|span|strong|sub|sup|tt|u|var)$/i
const MARKUP = new RegExp(
  String.raw`<!--|<(\/?)([A-Za-z][\w:.-]*)(?![\w:.-])(?:"[^"<]*"|'[^'<]*'|[^<>"'])*>|<[!?][^<>]*>|${TEMPLATE}|\x60[^\x60\n]+\x60`,
  'g',
)
const DEEPEST_UNCLOSED = 8

/** Marks each tag and its end tag as a pair, and joins a literal element into one mask. Other masks pass through. */
export class TagPairer {
  private readonly masks: Mask[]
  private readonly open: { name: string; at: number }[] = []

  constructor(masks: Mask[]) {
    this.masks = masks
  }

  add(tag: string, span: Span): void {
    const [, closing, name = ''] = /^<(\/?)([\w:.-]+)/.exec(tag) ?? []
    const recent = this.open.slice(-DEEPEST_UNCLOSED)
    const depth = closing ? recent.findLastIndex((opened) => opened.name === name) : -1

    if (depth < 0) {
      if (closing === '' && !tag.endsWith('/>')) this.open.push({ name, at: this.masks.length })
      this.masks.push({ ...span })
      return
    }

    const [{ at } = { at: 0 }] = this.open.splice(depth - recent.length)
    const opening = this.masks[at] as Mask
    if (LITERAL_ELEMENT.test(name)) {
      this.masks.length = at + 1
      opening.end = span.end
    } else {
      opening.side = 'open'
      this.masks.push({ ...span, side: 'close' })
    }
  }
}

interface Token extends Span {
  /** It may stand within a sentence. */
  inline: boolean
  /** It is one opening tag, and no comment or literal element. */
  opens: boolean
}

function tokensOf(html: string): Token[] {
  const tokens: Token[] = []
  const lower = html.replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
  const pattern = new RegExp(MARKUP)

  for (let match = pattern.exec(html); match; match = pattern.exec(html)) {
    const [found, closing, name = ''] = match
    const isLiteral = closing === '' && LITERAL_ELEMENT.test(name) && !found.endsWith('/>')
    const ending = found === '<!--' ? '-->' : isLiteral ? `</${name.toLowerCase()}>` : undefined

    if (ending !== undefined) {
      const at = lower.indexOf(ending, pattern.lastIndex - (found === '<!--' ? 2 : 0))
      pattern.lastIndex = at < 0 ? html.length : at + ending.length
    }
    const inline = INLINE_ELEMENT.test(name) || found.startsWith('{{') || found.startsWith('`')
    tokens.push({ start: match.index, end: pattern.lastIndex, inline, opens: closing === '' && !isLiteral })
  }
  return tokens
}

function textSlot(file: string, span: Span, tokens: readonly Span[], quotes: number): MarkdownSlot {
  const text = file.slice(span.start, span.end)
  const masks: Mask[] = []
  const pairer = new TagPairer(masks)

  for (const { start, end } of tokens) {
    const tag = file.slice(start, end)
    const mask = { start: start - span.start, end: end - span.start }
    if (tag.lastIndexOf('<') === 0) pairer.add(tag, mask)
    else masks.push(mask)
  }

  // Tags with no sentence around them are left to `markupSlot`.
  const form = editMasked(text, masks, unindenting(text, quotes))
  const slot = proseSlot('html', span, form)
  return slot.verbatim ? slot : Object.assign(slot, { masks: exposeValues(form.text, form.masks) })
}

/** The runs of text between an HTML block's block-level tags, and the markup between those, which is copied. */
export function htmlSlots(file: string, block: Span, quotes: number): MarkdownSlot[] {
  const tokens = tokensOf(file.slice(block.start, block.end))
  const slots: MarkdownSlot[] = []
  let [runStart, copiedFrom] = [block.start, block.start]
  let inline: Span[] = []
  let nextToken = 0

  const trimmed = (start: number, end: number): Span => {
    const text = file.slice(start, end)
    const padding = quotes > 0 ? /^(?:\s|(?<=\n[ \t>]{0,40})>)*/ : /^\s*/
    const tail = quotes > 0 ? text.replace(/\n[ \t>]*$/, '') : text
    return { start: start + (padding.exec(text)?.[0].length ?? 0), end: start + tail.trimEnd().length }
  }
  const copyUpTo = (end: number): void => {
    const span = trimmed(copiedFrom, end)
    const values: Span[] = []

    for (let token = tokens[nextToken]; token && block.start + token.start < end; token = tokens[++nextToken]) {
      const tag = { start: block.start + token.start, end: block.start + token.end }
      if (token.opens && tag.start >= span.start) for (const value of shownValues(file, tag)) values.push(value)
    }
    if (span.start < span.end) slots.push(markupSlot(file, span, values))
  }

  for (const token of [...tokens, { start: block.end - block.start, end: 0, inline: false }]) {
    const span = { start: block.start + token.start, end: block.start + token.end }
    if (token.inline) {
      inline.push(span)
      continue
    }

    const run = trimmed(runStart, span.start)
    const slot = run.start < run.end ? textSlot(file, run, inline, quotes) : undefined
    if (slot && !slot.verbatim) {
      copyUpTo(run.start)
      slots.push(slot)
      copiedFrom = run.end
    }
    runStart = span.end
    inline = []
  }

  copyUpTo(block.end)
  return slots.every(({ verbatim }) => verbatim) ? [] : slots
}
