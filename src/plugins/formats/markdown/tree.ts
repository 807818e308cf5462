// Parses a page in pieces, since the parser slows down with the length of what it is given.
import type { Nodes, Root } from 'mdast'
import { fromMarkdown, type Options } from 'mdast-util-from-markdown'
import { gfmFromMarkdown } from 'mdast-util-gfm'
import { gfm } from 'micromark-extension-gfm'
import { FormatError } from '../../../runtime/contracts/index.js'
import type { Line } from '../lines.js'
import { elementsOpenedIn, LONGEST_STRETCH, tooComplex, weightOf } from './cost.js'
import type { Normalised } from './directives.js'
import { plainBlocks } from './shortcut.js'

/** Markdown or MDX. */
export interface Flavour {
  mdx: boolean
  /** What the parser needs besides GitHub's syntax, for a page of this length. */
  options(length: number): Options
  /** Sends plain blocks through the full parser too. Tests compare the two ways. */
  thorough?: boolean
}

export interface Subtree {
  root: Root
  /** Added to a node's offsets, this gives the file's. */
  shift: number
  /** In the file. Nodes before this only prepare the parser. */
  start: number
}

/** What is known of the piece that is being gathered. */
interface OpenPiece {
  /** An attempt to cut it shorter than this has failed. */
  leastLength: number
  weight: number
  /** Goes before it, so that the rest of a table is still a table. */
  head: string
  /** How many JSX elements are open in it. */
  elements: number
}

const freshPiece = (head = ''): OpenPiece => ({ leastLength: 0, weight: 0, head, elements: 0 })

const PIECE_LENGTH = 8000
const LABEL = /\[([^[\]]{1,999})\]/g
const DEFINITION = /^[\s>]*\[([^[\]]{1,999})\]:/
const MAY_BE_CUT_SHORT = /^Expected a closing tag|end of file|with acorn/
const TABLE_HEAD = '|x|\n|-|\n'

/** Setting the parser up for these takes longer than parsing a short piece. */
const GFM_SIGNS = /[|~@]|www\.|:\/\/|\[[ x\t]\]|\[\^|-:|:-/i
const GFM_SYNTAX = gfm()
// The transforms find more bare URLs, but in nodes without positions.
const GFM_NODES = gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] }))

export const MARKDOWN: Flavour = { mdx: false, options: () => ({}) }

function withGfm({ extensions, mdastExtensions }: Options): Options {
  return {
    extensions: [GFM_SYNTAX, ...(extensions ?? [])],
    mdastExtensions: [...GFM_NODES, ...(mdastExtensions ?? [])],
  }
}

const normalLabel = (label = ''): string => label.trim().replace(/\s+/g, ' ').toLowerCase()

/** What must end the piece before this line for a new piece to start at it. */
function cutBefore(line: Line, previous: Line | undefined): 'anything' | 'list' | 'table' | undefined {
  if (!/^\S/.test(line.text)) return undefined
  if (/^[ \t]*$/.test(previous?.text ?? '') || /^#{1,6} /.test(line.text)) return 'anything'
  if (/^([-*+]|\d+[.)]) /.test(line.text)) return 'list'

  return line.text.startsWith('|') ? 'table' : undefined
}

function isComplete(root: Root, length: number, needed: string): boolean {
  const last: Nodes | undefined = root.children.at(-1)
  if (needed !== 'anything') return last?.type === needed

  return !(last?.type === 'code' || last?.type === 'html') || (last.position?.end.offset ?? 0) < length - 1
}

/** Undefined if the parser gave up for want of stack or time. */
function syntaxError(error: unknown, firstLine: number): FormatError | undefined {
  const { reason, line, cause } = error as { reason?: string; line?: number; cause?: unknown }
  if (error instanceof RangeError || cause instanceof RangeError || reason === undefined) return undefined

  const opened = /^Expected a closing tag.*?\((\d+):\d+/.exec(reason)?.[1]
  const message = `${reason.replace(/ \(\d+:\d+(-\d+:\d+)?\)/g, '')}.`
  return new FormatError(message, { line: Math.max(1, firstLine + Number(opened ?? line ?? 1) - 1), cause: error })
}

export function parsePieces(
  { text, lines }: Normalised,
  flavour: Flavour,
  lineAt: (offset: number) => number,
): Subtree[] {
  const defined = new Set(
    (text.includes(']:') ? lines : []).flatMap((line) => DEFINITION.exec(line.text)?.[1] ?? []).map(normalLabel),
  )
  const pieces: Subtree[] = []
  let start = lines[0]?.start ?? text.length
  let open = freshPiece()
  const options = flavour.options(text.length)

  function startAt(offset: number, inTable: boolean): void {
    const { nodes, end } =
      inTable || flavour.thorough ? { nodes: [], end: offset } : plainBlocks(text, offset, flavour.mdx)
    pieces.push({ root: { type: 'root', children: nodes }, shift: 0, start: offset })

    start = end
    open = freshPiece(inTable ? TABLE_HEAD : '')
  }

  /** Returns false if the piece needs more of the text. */
  function parseUpTo(end: number, needed: string | undefined): boolean {
    const body = text.slice(start, end)
    const labels = defined.size === 0 ? [] : [...body.matchAll(LABEL)].map(([, label]) => normalLabel(label))
    const definitions = [...new Set(labels)].filter((label) => defined.has(label)).map((label) => `[${label}]: x\n\n`)
    const preamble = (definitions.length > 0 ? `${definitions.join('')}***\n\n` : '') + open.head
    const whole = preamble + body

    try {
      const root = fromMarkdown(whole, flavour.thorough || GFM_SIGNS.test(whole) ? withGfm(options) : options)
      if (needed !== undefined && !isComplete(root, whole.length, needed)) return false

      pieces.push({ root, shift: start - preamble.length, start })
      return true
    } catch (error) {
      const failure = syntaxError(error, lineAt(start) - preamble.split('\n').length + 1) ?? tooComplex(text, start)
      if (needed !== undefined && MAY_BE_CUT_SHORT.test(failure.message)) return false
      throw failure
    }
  }

  startAt(start, false)
  for (const [at, line] of lines.entries()) {
    const needed = line.start - start > open.leastLength ? cutBefore(line, lines[at - 1]) : undefined
    const isCleanCut = needed === 'anything' && open.elements <= 0 && !flavour.thorough

    if (needed !== undefined && (isCleanCut || line.start - start >= PIECE_LENGTH)) {
      if (parseUpTo(line.start, needed)) startAt(line.start, needed === 'table')
      else open.leastLength = (line.start - start) * 1.5
    }
    if (line.start < start) continue

    // The count is a guess. It only avoids trying to cut the page inside a JSX element, which would fail.
    if (flavour.mdx && /^\s*(<|\/>)/.test(line.text)) open.elements += elementsOpenedIn(line.text)
    open.weight += weightOf(line)
    if (open.weight > LONGEST_STRETCH) throw tooComplex(text, start)
  }

  if (start < text.length) parseUpTo(text.length, undefined)
  return pieces
}
