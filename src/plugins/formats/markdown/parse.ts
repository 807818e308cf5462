// A page as a flat run of blocks. List markers and quotation marks belong to the block on their line, and every
// line that no leaf covers, such as a JSX tag, is a block that is copied.
import type { Span } from '../../../runtime/contracts/index.js'
import type { Block, Page } from '../keyless/page.js'
import { refuseTooMany } from '../limits.js'
import { lineFinder, linesIn } from '../lines.js'
import { componentShowsWords, markupSlot } from './attributes.js'
import { refuseCostlyLines } from './cost.js'
import { normalise } from './directives.js'
import { readFrontMatter } from './front-matter.js'
import { leavesOf } from './leaves.js'
import type { Leaf, MarkdownSlot } from './slot.js'
import { type Flavour, parsePieces } from './tree.js'

const isLineBreak = (character: string | undefined): boolean => character === '\n' || character === '\r'

function wholeLines(text: string, span: Span, earliest: number): Span {
  let { start, end } = span
  while (end > start && /[ \t\r\n]/.test(text[end - 1] ?? '')) end--
  while (start > earliest && !isLineBreak(text[start - 1])) start--
  while (end < text.length && !isLineBreak(text[end])) end++

  return { start, end }
}

/** Widens leaves to their lines, joins those that share one, and adds the lines between them. */
function coverLines(text: string, leaves: readonly Leaf[]): Leaf[] {
  const covered: Leaf[] = []
  const addLinesUpTo = (to: number): void => {
    const from = covered.at(-1)?.end ?? 0

    for (const { text: line, start, end } of linesIn(text, { start: from, end: to })) {
      const kind = /^[\s>]*<(\/?[\w.]*)/.exec(line)?.[1] ?? (/^[\s>|:-]*$/.test(line) ? 'rule' : 'line')
      if (!/^[\s>]*$/.test(line) || isTagEnd(line)) covered.push({ start, end, kind })
    }
  }
  // A lone ">" is a blank line in a quotation, unless it ends a tag that is spread over several lines.
  const isTagEnd = (line: string): boolean => {
    const last = covered.at(-1)
    return line.includes('>') && last?.kind === 'line' && !text.slice(last.start, last.end).trimStart().startsWith('>')
  }

  for (const leaf of leaves) {
    const last = covered.at(-1)
    if (last && leaf.start < last.end) {
      if (leaf.end > last.end) last.end = wholeLines(text, leaf, leaf.start).end
      last.slots ??= []
      for (const slot of leaf.slots ?? []) last.slots.push(slot)
      for (const value of leaf.values ?? []) last.values?.push(value)
      continue
    }

    const lines = wholeLines(text, leaf, last?.end ?? 0)
    addLinesUpTo(lines.start)
    covered.push({ ...leaf, ...lines })
  }
  addLinesUpTo(text.length)
  return covered
}

function markupOf(text: string, { start, end, kind }: Leaf, slots: readonly MarkdownSlot[]): string {
  const gaps = [...slots, { start: end }].map((slot, at) => text.slice(slots[at - 1]?.end ?? start, slot.start))
  if (kind === 'row') return gaps.map((gap) => gap.replace(/ +/g, '')).join('…')

  const markup = gaps.join('…').trimEnd()
  return markup === '…' ? '' : markup
}

function blockOf(text: string, leaf: Leaf, line: number, header: boolean): Block<MarkdownSlot> {
  const { start, end } = leaf
  const [first] = leaf.slots ?? []
  const slots = first
    ? (leaf.slots ?? [])
    : [
        Object.assign(markupSlot(text, leaf, leaf.values ?? []), {
          literal: leaf.kind === 'code',
          setting: leaf.setting,
          holdsWords:
            leaf.holdsWords || (leaf.kind !== 'code' && !leaf.values?.length && componentShowsWords(text, leaf)),
        }),
      ]
  const markup = markupOf(text, leaf, slots)

  if (header) return { start, end, kind: 'front matter', line, slots, markup, header, keyed: true }

  const lead = text.slice(start, first?.start ?? start)
  const margin = leaf.kind === 'html' ? (/^[\s>]*/.exec(text.slice(start, end))?.[0] ?? '') : lead
  const indent = margin.replace(/[^\t>]/g, ' ')
  for (const slot of slots) slot.indent = lead.includes('[^') ? indent.replace(/(?<! ) {4,}$/, '    ') : indent

  return { start, end, kind: leaf.kind, line, slots, markup, splittable: leaf.kind === 'paragraph' && !first?.verbatim }
}

export function parsePage(text: string, path: string, flavour: Flavour): Page<MarkdownSlot> {
  refuseTooMany('characters of Markdown', text.length)
  const lineAt = lineFinder(text)
  refuseTooMany('lines of Markdown', lineAt(text.length))

  const frontMatter = readFrontMatter(text)
  const normalised = normalise(text, frontMatter.end, flavour.mdx)
  refuseCostlyLines(normalised, flavour.mdx)

  const body = leavesOf(text, normalised, parsePieces(normalised, flavour, lineAt))
  const leaves = coverLines(text, [...frontMatter.leaves, ...body])

  return {
    text,
    path,
    fields: frontMatter.root,
    blocks: leaves.map((leaf) => blockOf(text, leaf, lineAt(leaf.start), leaf.start < frontMatter.end)),
  }
}
