// From a paragraph's nodes to the text that is translated, with its markup masked.
import type { Nodes, PhrasingContent } from 'mdast'
import type { Mask, Span } from '../../../runtime/contracts/index.js'
import { refuseDeepNesting } from '../limits.js'
import { masksOf } from '../patterns.js'
import type { Edit } from '../splice.js'
import { exposeValues } from './attributes.js'
import { INLINE_STAND_IN } from './directives.js'
import { decodingNeighbours, unescapingLineStarts, unescapingPipes } from './escapes.js'
import { LITERAL_ELEMENT, TagPairer } from './html.js'
import { editMasked, type MarkdownSlot, maskAt, proseSlot, type SlotRole, unindenting } from './slot.js'

/** Where a node stands. */
export interface NodeContext {
  file: string
  normalised: string
  /** Added to a node's offsets, this gives the file's. */
  shift: number
  quotes: number
  depth: number
}

const KEY = String.raw`(?:[\w-]+|"[^"\n]{1,40}")`
const KEYS = String.raw`(?<![\w+{\\])\+\+${KEY}(?:\+${KEY}){0,9}\+\+`
/** The end of a link, an image, code or an icon, and the start of its attribute list. */
const ATTACHED_ATTRIBUTES = /^[)\]`:]\{[^{%/]/

/** A line of a tree that is drawn with characters, up to the end of the file's name. */
const BRANCH = String.raw`[│├└][│├└─ \u00a0]{0,80}─ ?[^\s\uE000%]+`
/** What belongs to the code after it: a MyST role, or the dollar sign of GitHub's and GitLab's maths. */
const BEFORE_CODE = /(?:\{[\w:-]+\}|\$)$/

/** Keys such as `++ctrl+c++`, emoji names and wiki links, `[[toc]]` among them. */
const OPAQUE_WORDS = new RegExp(
  String.raw`${INLINE_STAND_IN}|${KEYS}|${BRANCH}|(?<![\w:]):(?:[a-z][a-z\d_+-]+|[+-]1|100):(?![a-z\d])|\[\[[^[\]\n]+\]\]`,
  'g',
)

export function spanOf({ position }: Pick<Nodes, 'position'>, { shift }: NodeContext): Span {
  return { start: (position?.start.offset ?? 0) + shift, end: (position?.end.offset ?? 0) + shift }
}

/** The part of a node that is translated, if it has one. */
function contentOf(node: PhrasingContent, place: NodeContext): Span | undefined {
  const span = spanOf(node, place)
  const raw = place.normalised.slice(span.start, span.end)

  if (node.type === 'image' || node.type === 'imageReference') {
    const alt = /^!\[([^[\]`\\\uE000]+)\](?:\(|\[[^\]])/.exec(raw)?.[1]
    return alt?.trim() ? { start: span.start + 2, end: span.start + 2 + alt.length } : undefined
  }

  const [first, last] = 'children' in node ? [node.children[0], node.children.at(-1)] : []
  if (first === undefined || last === undefined) return undefined
  if (node.type === 'link' && (raw[0] !== '[' || raw.startsWith(`[${node.url}]`))) return undefined
  if (node.type === 'mdxJsxTextElement' && LITERAL_ELEMENT.test(node.name ?? '') && /^[a-z]/.test(node.name ?? ''))
    return undefined

  return { start: spanOf(first, place).start, end: spanOf(last, place).end }
}

/** A component's opening tag. */
export function tagOf(node: Extract<Nodes, { attributes: unknown }>, place: NodeContext): Span {
  const { start } = spanOf(node, place)
  const last = node.attributes.at(-1)

  return { start, end: place.file.indexOf('>', last ? spanOf(last, place).end : start) + 1 }
}

function codeSpan({ start, end }: Span, text: string, earliest: number): Span {
  const before = BEFORE_CODE.exec(text.slice(Math.max(earliest, start - 40), start))?.[0] ?? ''
  if (before !== '$') return { start: start - before.length, end }

  return text[end] === '$' ? { start: start - 1, end: end + 1 } : { start, end }
}

function collect(nodes: readonly PhrasingContent[], place: NodeContext, masks: Mask[], edits: Edit[]): void {
  const pairer = new TagPairer(masks)

  for (const node of nodes) {
    const span = spanOf(node, place)
    refuseDeepNesting(place.depth, place.file, span.start)

    if (node.type === 'text') {
      for (const word of masksOf(place.normalised.slice(span.start, span.end), OPAQUE_WORDS) ?? []) {
        const [start, end] = [span.start + word.start, span.start + word.end]
        const last = masks.at(-1)

        // An attribute list works only if nothing comes between it and its element.
        if (last?.end === start && ATTACHED_ATTRIBUTES.test(place.file.slice(start - 1, end))) last.end = end
        else masks.push({ start, end })
      }
      continue
    }
    if (node.type === 'html') {
      pairer.add(node.value, span)
      continue
    }

    const content = contentOf(node, place)
    if (content === undefined) {
      masks.push(node.type === 'inlineCode' ? codeSpan(span, place.normalised, masks.at(-1)?.end ?? 0) : span)
      continue
    }

    masks.push({ start: span.start, end: content.start, side: 'open' })
    if ('children' in node) collect(node.children, { ...place, depth: place.depth + 1 }, masks, edits)
    masks.push({ start: content.end, end: span.end, side: 'close' })

    // In `[setup]` the text is also the reference, which must outlive the text's translation.
    if (node.type === 'linkReference' && node.referenceType !== 'full') {
      const label = place.file.slice(span.start + 1, content.end).replace(/(?<!\s)[^\S\n]*\n[\s>]*/g, ' ')
      edits.push({ start: content.end, end: span.end, text: `][${label}]` })
    }
  }
}

function outside(masks: readonly Mask[], edits: readonly Edit[]): Edit[] {
  let next = 0
  return edits.filter(({ start, end }) => {
    while ((masks[next]?.end ?? Infinity) <= start) next++
    return end <= (masks[next]?.start ?? Infinity)
  })
}

/** `span` holds the nodes, or their start if the rest is not part of the text. */
export function inlineSlot(
  role: SlotRole,
  nodes: readonly PhrasingContent[],
  span: Span,
  place: NodeContext,
): MarkdownSlot {
  const masks: Mask[] = []
  const references: Edit[] = []
  collect(nodes, place, masks, references)

  const isInside = ({ end }: Span): boolean => end <= span.end
  let form = {
    text: place.file.slice(span.start, span.end),
    masks: masks.filter(isInside).map((mask) => maskAt(mask, mask.start - span.start, mask.end - span.start)),
  }
  const apply = (edits: Edit[]): void => {
    if (edits.length > 0) form = editMasked(form.text, form.masks, edits)
  }

  apply(
    references
      .filter(isInside)
      .map(({ start, end, text }) => ({ start: start - span.start, end: end - span.start, text })),
  )
  if (/[\r\n]/.test(form.text)) apply(unindenting(form.text, place.quotes))
  if (role === 'text') apply(outside(form.masks, unescapingLineStarts(form.text)))
  if (role === 'cell') apply(outside(form.masks, unescapingPipes(form.text)))
  apply(outside(form.masks, decodingNeighbours(form.text)))

  return proseSlot(role, span, { text: form.text, masks: exposeValues(form.text, form.masks) })
}
