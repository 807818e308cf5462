// Parses a page in pieces, since the parser slows down with the length of what it is given.
import type { Nodes, Root } from 'mdast'
import { fromMarkdown, type Options } from 'mdast-util-from-markdown'
import { gfmFromMarkdown } from 'mdast-util-gfm'
import { gfm } from 'micromark-extension-gfm'
import { FormatError } from '../../../runtime/contracts/index.js'
import type { Disguised, Line } from './disguise.js'
import { LONGEST_STRETCH, tooComplex, weightOf } from './limits.js'

/** Markdown or MDX. */
export interface Flavour {
  mdx: boolean
  /** The parser's options for a text of this length. */
  options(length: number): Options
}

export interface Piece {
  root: Root
  /** Added to a node's offsets, this gives the file's. */
  shift: number
  /** In the file. Nodes before this only prepare the parser. */
  start: number
}

const PIECE_LENGTH = 8000
const LABEL = /\[([^[\]]{1,999})\]/g
const DEFINITION = /^[\s>]*\[([^[\]]{1,999})\]:/
const TABLE_HEAD = '|x|\n|-|\n'

export const GFM = {
  extensions: [gfm()],
  // The transforms find more bare URLs, but in nodes without positions.
  mdastExtensions: gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] })),
} satisfies Options

export const MARKDOWN: Flavour = { mdx: false, options: () => GFM }

const normalLabel = (label = ''): string => label.trim().replace(/\s+/g, ' ').toLowerCase()

/** What must end the piece before this line for a new piece to start at it. */
function cutBefore(line: Line, previous: Line | undefined): 'anything' | 'list' | 'table' | undefined {
  if (!/^\S/.test(line.text)) return undefined
  if (previous?.text.trim() === '' || /^#{1,6} /.test(line.text)) return 'anything'
  if (/^([-*+]|\d+[.)]) /.test(line.text)) return 'list'

  return line.text.startsWith('|') ? 'table' : undefined
}

function isComplete(root: Root, length: number, needed: string): boolean {
  const last: Nodes | undefined = root.children.at(-1)
  if (needed !== 'anything') return last?.type === needed

  return !(last?.type === 'code' || last?.type === 'html') || (last.position?.end.offset ?? 0) < length - 1
}

function syntaxError(error: unknown, firstLine: number): FormatError {
  const { reason, line } = error as { reason?: string; line?: number }
  if (error instanceof RangeError || reason === undefined) return tooComplex(firstLine)

  const opened = /^Expected a closing tag.*?\((\d+):\d+/.exec(reason)?.[1]
  const message = `${reason.replace(/ \(\d+:\d+(-\d+:\d+)?\)/g, '')}.`
  return new FormatError(message, { line: Math.max(1, firstLine + Number(opened ?? line ?? 1) - 1), cause: error })
}

export function parsePieces({ text, lines }: Disguised, flavour: Flavour, lineAt: (offset: number) => number): Piece[] {
  const defined = new Set(lines.flatMap((line) => DEFINITION.exec(line.text)?.[1] ?? []).map(normalLabel))
  const pieces: Piece[] = []
  let start = lines[0]?.start ?? text.length
  let [leastLength, weight, head] = [PIECE_LENGTH, 0, '']

  /** Returns false if the piece needs more of the text. */
  function parseUpTo(end: number, needed: string | undefined): boolean {
    const body = text.slice(start, end)
    const labels = defined.size === 0 ? [] : [...body.matchAll(LABEL)].map(([, label]) => normalLabel(label))
    const definitions = [...new Set(labels)].filter((label) => defined.has(label)).map((label) => `[${label}]: x\n\n`)
    const preamble = (definitions.length > 0 ? `${definitions.join('')}***\n\n` : '') + head
    const whole = preamble + body

    try {
      const root = fromMarkdown(whole, flavour.options(whole.length))
      if (needed !== undefined && !isComplete(root, whole.length, needed)) return false

      pieces.push({ root, shift: start - preamble.length, start })
      return true
    } catch (error) {
      // A tag or an expression may only be cut short.
      if (needed !== undefined && weight < LONGEST_STRETCH / 2) return false
      throw syntaxError(error, lineAt(start) - preamble.split('\n').length + 1)
    }
  }

  for (const [at, line] of lines.entries()) {
    const needed = line.start - start >= leastLength ? cutBefore(line, lines[at - 1]) : undefined

    if (needed !== undefined && parseUpTo(line.start, needed)) {
      start = line.start
      ;[leastLength, weight, head] = [PIECE_LENGTH, 0, needed === 'table' ? TABLE_HEAD : '']
    } else if (needed !== undefined) leastLength = (line.start - start) * 1.5

    weight += weightOf(line)
    if (weight > LONGEST_STRETCH) throw tooComplex(lineAt(start))
  }

  parseUpTo(text.length, undefined)
  return pieces
}
