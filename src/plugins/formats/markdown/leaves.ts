// Flattens a syntax tree into the things that fill whole lines.
import type { Heading, Nodes, PhrasingContent, TableRow } from 'mdast'
import type { Span } from '../../../runtime/contracts/index.js'
import { refuseDeepNesting } from '../limits.js'
import { shownText, slugMaker, splitPins } from './anchors.js'
import { shortcodeValues, shownValues } from './attributes.js'
import type { Normalised } from './directives.js'
import { fileSlot, fileTreeFinder } from './file-trees.js'
import { htmlSlots } from './html.js'
import { inlineSlot, type NodeContext, spanOf, tagOf } from './inline.js'
import type { Leaf, MarkdownSlot, SlotRole } from './slot.js'
import type { Subtree } from './tree.js'

/** `{#id}`, MkDocs's `{: #id .class }`, or a comment that stands for one in MDX, where a brace may be escaped. */
const HEADING_ATTRIBUTES = /(?:(?<!\\)\\(?=\{#))?\{(?::? ?(?:[#.]|[\w-]+=)[^{}#]*(?:#[^{}#]*)?|\/\* *#[^{}]*\*\/)\}$/

function spanOfAll(nodes: readonly PhrasingContent[], place: NodeContext): Span | undefined {
  const [first, last] = [nodes[0], nodes.at(-1)]
  if (first === undefined || last === undefined) return undefined

  const [start, end] = [spanOf(first, place).start, spanOf(last, place).end]
  const text = place.file.slice(start, end)
  const span = { start: end - text.trimStart().length, end: start + text.trimEnd().length }
  return span.start < span.end ? span : undefined
}

function slotsOf(role: SlotRole, nodes: readonly PhrasingContent[], place: NodeContext): MarkdownSlot[] {
  const span = spanOfAll(nodes, place)
  return span ? [inlineSlot(role, nodes, span, place)] : []
}

function rowSlots(row: TableRow, place: NodeContext): MarkdownSlot[] {
  return row.children.flatMap((cell) => slotsOf('cell', cell.children, place))
}

export function leavesOf(file: string, normalised: Normalised, pieces: readonly Subtree[]): Leaf[] {
  const leaves: Leaf[] = []
  const slugsOf = slugMaker()
  const opaque = new Map(normalised.opaque.map((span) => [span.start, span]))
  const isInFileTree = fileTreeFinder(normalised.lines)
  let hasProse = false

  function headingSlots(node: Heading, place: NodeContext): MarkdownSlot[] {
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

    const formerText = attributes.startsWith('\\')
      ? `${slot.text}${raw.slice(length, -attributes.length)}\\`
      : undefined
    const heading = {
      slugs,
      pins,
      isTitle: node.depth === 1 && !hasProse,
      attributes: raw.slice(pinned.length),
      formerText,
    }

    return [{ ...slot, end: whole.start + pinned.length, heading }]
  }

  function leafOf(node: Nodes, place: NodeContext, inList: boolean): Omit<Leaf, keyof Span> | undefined {
    const span = spanOf(node, place)

    switch (node.type) {
      case 'paragraph': {
        const slots = slotsOf('text', node.children, place)
        if (!inList) return { kind: 'paragraph', slots }

        return { kind: 'item', slots: isInFileTree(span.start) ? slots.map(fileSlot) : slots }
      }
      case 'heading':
        if (normalised.directives.has(span.start)) {
          const kind = /^[:/]+\s*$/.test(file.slice(span.start, span.end)) ? 'end' : 'directive'
          const stretch = opaque.get(span.start)
          const values = shortcodeValues(file, stretch ?? span)

          return { kind, slots: slotsOf('title', node.children, place), values, ...stretch }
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

  function visit(node: Nodes, place: NodeContext, pieceStart: number, opensItem: boolean): void {
    const span = spanOf(node, place)
    if (span.end <= pieceStart && node.type !== 'root') return
    refuseDeepNesting(place.depth, place.file, span.start)

    const leaf = leafOf(node, place, opensItem)
    if (leaf) {
      leaves.push(Object.assign(span, leaf))
      hasProse ||= node.type === 'heading' || node.type === 'paragraph'
    }
    if (leaf || !('children' in node)) return

    if (node.type === 'mdxJsxFlowElement') {
      const tag = tagOf(node, place)
      leaves.push({ ...tag, kind: node.name ?? '', values: shownValues(file, tag) })
    }

    const quotes = place.quotes + (node.type === 'blockquote' ? 1 : 0)
    const depth = place.depth + (node.type === 'root' || node.type === 'list' ? 0 : 1)
    const inner = { file, normalised: place.normalised, shift: place.shift, quotes, depth }
    for (const [at, child] of node.children.entries())
      visit(child, inner, pieceStart, at === 0 && node.type === 'listItem')
  }

  for (const { root, shift, start } of pieces) {
    visit(root, { file, normalised: normalised.text, shift, quotes: 0, depth: 0 }, start, false)
  }
  return leaves
}
