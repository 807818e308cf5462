// Flattens a syntax tree into the things that fill whole lines.
import type { Heading, Nodes, PhrasingContent, TableRow } from 'mdast'
import { LIMITS, type Span } from '../../../runtime/contracts/index.js'
import { shownText, slugMaker, splitPins } from './anchors.js'
import { attributeSlots, withMarkupAround } from './attributes.js'
import type { Disguised } from './disguise.js'
import { htmlSlots } from './html.js'
import { inlineSlot, type Place, spanOf } from './inline.js'
import { tooDeep } from './limits.js'
import type { Leaf, MarkdownSlot, Role } from './slot.js'
import type { Piece } from './tree.js'

/** `{#id}`, MkDocs's `{: #id .class }`, or a comment that stands for one in MDX. */
const HEADING_ATTRIBUTES = /\{(?::? ?[#.][^{}#]*(?:#[^{}#]*)?|\/\* *#[^{}]*\*\/)\}$/

function spanOfAll(nodes: readonly PhrasingContent[], place: Place): Span | undefined {
  const [first, last] = [nodes[0], nodes.at(-1)]
  if (first === undefined || last === undefined) return undefined

  const [start, end] = [spanOf(first, place).start, spanOf(last, place).end]
  const text = place.file.slice(start, end)
  const span = { start: end - text.trimStart().length, end: start + text.trimEnd().length }
  return span.start < span.end ? span : undefined
}

function slotsOf(role: Role, nodes: readonly PhrasingContent[], place: Place): MarkdownSlot[] {
  const span = spanOfAll(nodes, place)
  return span ? [inlineSlot(role, nodes, span, place)] : []
}

function rowSlots(row: TableRow, place: Place): MarkdownSlot[] {
  return row.children.flatMap((cell) => slotsOf('cell', cell.children, place))
}

/** A component's opening tag, if it has attributes to translate. */
function tagSlots(node: Nodes, place: Place): MarkdownSlot[] {
  if (node.type !== 'mdxJsxFlowElement' && node.type !== 'mdxJsxTextElement') return []

  const { file } = place
  const spans = node.attributes.map((attribute) => spanOf(attribute, place))
  const values = spans.flatMap((span) => (/["']/.test(file[span.end - 1] ?? '') ? attributeSlots(file, span) : []))
  if (values.length === 0) return []

  const attributesEnd = spans.at(-1)?.end ?? 0
  const end = file.indexOf('>', attributesEnd) + 1
  return withMarkupAround(file, { start: spanOf(node, place).start, end }, values)
}

/** Components that only share a paragraph, as tabs on a line each do, are no sentence. */
function paragraphSlots(nodes: readonly PhrasingContent[], place: Place): MarkdownSlot[] {
  const parts = nodes.filter((node) => node.type !== 'text' || node.value.trim() !== '')
  const components = parts
    .filter((node) => node.type === 'mdxJsxTextElement')
    .filter(({ name }) => /^[A-Z]/.test(name ?? ''))
  const tags = components.length === parts.length ? components.map((node) => tagSlots(node, place)) : []
  if (tags.every((slots) => slots.length === 0)) return slotsOf('text', nodes, place)

  return components.flatMap((node, at) => [...(tags[at] ?? []), ...slotsOf('text', node.children, place)])
}

export function leavesOf(
  file: string,
  disguised: Disguised,
  pieces: readonly Piece[],
  lineAt: Place['lineAt'],
): Leaf[] {
  const leaves: Leaf[] = []
  const slugsOf = slugMaker()
  const opaque = new Map(disguised.opaque.map((span) => [span.start, span]))
  let hasProse = false

  function headingSlots(node: Heading, place: Place): MarkdownSlot[] {
    const whole = spanOfAll(node.children, place)
    if (whole === undefined) return []

    const raw = file.slice(whole.start, whole.end)
    const attributes = HEADING_ATTRIBUTES.exec(raw)?.[0] ?? ''
    const pinned = raw.slice(0, raw.length - attributes.length).trimEnd()
    const { length, pins } = splitPins(pinned)
    if (length === 0) return []

    const slot = inlineSlot(
      'heading',
      node.children.filter((child) => spanOf(child, place).start < whole.start + length),
      { start: whole.start, end: whole.start + length },
      place,
    )
    const shown = shownText(node)
    const slugs = attributes.includes('#') ? [] : slugsOf((attributes ? shown.replace(/%\uE000+%$/, '') : shown).trim())

    return [
      { ...slot, end: whole.start + pinned.length, heading: { slugs, pins, isTitle: node.depth === 1 && !hasProse } },
    ]
  }

  function leafOf(node: Nodes, place: Place, inList: boolean): Omit<Leaf, keyof Span> | undefined {
    const span = spanOf(node, place)

    switch (node.type) {
      case 'paragraph':
        return { kind: inList ? 'item' : 'paragraph', slots: paragraphSlots(node.children, place) }
      case 'heading':
        if (disguised.directives.has(span.start)) {
          const kind =
            opaque.get(span.start)?.kind ?? (/^:+\s*$/.test(file.slice(span.start, span.end)) ? 'end' : 'directive')
          return { ...opaque.get(span.start), kind, slots: slotsOf('title', node.children, place) }
        }
        return { kind: `heading ${node.depth}`, slots: headingSlots(node, place) }
      case 'tableRow':
        return { kind: 'row', slots: rowSlots(node, place) }
      case 'html':
        return { kind: 'html', slots: htmlSlots(file, span, place.quotes) }
      default:
        return 'children' in node ? undefined : { kind: node.type }
    }
  }

  function visit(node: Nodes, place: Place, pieceStart: number, opensItem: boolean): void {
    const span = spanOf(node, place)
    if (span.end <= pieceStart && node.type !== 'root') return
    if (place.depth > LIMITS.nesting) throw tooDeep(lineAt(span.start))

    const leaf = leafOf(node, place, opensItem)
    if (leaf) {
      leaves.push({ ...span, ...leaf })
      hasProse ||= node.type === 'heading' || node.type === 'paragraph'
    }
    if (leaf || !('children' in node)) return

    const slots = tagSlots(node, place)
    if (slots.length > 0)
      leaves.push({ start: span.start, end: slots.at(-1)?.end ?? span.end, kind: 'component', slots })

    const quotes = place.quotes + (node.type === 'blockquote' ? 1 : 0)
    const depth = place.depth + (node.type === 'root' || node.type === 'list' ? 0 : 1)
    for (const [at, child] of node.children.entries()) {
      visit(child, { ...place, quotes, depth }, pieceStart, at === 0 && node.type === 'listItem')
    }
  }

  for (const { root, shift, start } of pieces) {
    visit(root, { file, disguised: disguised.text, shift, quotes: 0, depth: 0, lineAt }, start, false)
  }
  return leaves
}
