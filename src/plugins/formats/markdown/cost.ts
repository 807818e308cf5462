// The parser takes quadratic time in a paragraph's markup and in a block's length. Both are bounded before it runs.
import { type FormatError, LIMITS } from '../../../runtime/contracts/index.js'
import { refuseDeepNesting, refuseTooMany, tooDeep, tooLong } from '../limits.js'
import type { Line } from '../lines.js'
import { malformed } from '../lines.js'
import { CONTAINER_PREFIX, type Normalised } from './directives.js'

/** Lines and table cells in a part of the page that cannot be parsed piece by piece. */
export const LONGEST_STRETCH = 30_000

/** For each underlined heading, the parser goes through all that came before. */
const UNDERLINE_WEIGHT = 30

/** With room for the markup that does not count towards a string. */
const LONGEST_PASSAGE = 1.25 * LIMITS.stringBytes

/** Far past the limit, since the count is a guess. The parsed page is held to the limit itself. */
const MOST_OPEN_ELEMENTS = 10 * LIMITS.nesting

const BASE_EFFORT = 3000 ** 2
const EFFORT_PER_CHARACTER = 100
const MARKS = /[*~[\]`@]|(?<![a-zA-Z\d])_|_(?![a-zA-Z\d])|<[!?]/g
/** The parser cuts text at each of these, and joins the pieces again one by one. */
const WORD_OR_SIGN = /[a-zA-Z\d]+|[!&\\<{]/g
const WORD_WEIGHT = 0.15
/** Up to this length, that costs too little to count. */
const SHORT_PASSAGE = 4000
const NOT_PROSE = /<[A-Za-z/][^<>]*>|data:[^\s)"']+/g
const FOOTNOTE = /^\[\^[^\]]+\]:/
const MODULE = /^(?:import|export) /
const AFTER_URL = /[.,:;!?)'"](?=[.,:;!?)'"])/g
const HTML_BLOCK = /^ {0,3}<\/?(?:div|table|details|p|ul|ol|dl|section|center|figure|script|style|pre|svg)(?:[\s>]|$)/i
const UNDERLINE = /^[\s>]*(=+|-+)\s*$/
const TABLE_RULE = /^[\s|:]*-[\s|:-]*$/

/** Nothing in a `raw` block is parsed as Markdown. */
type BlockKind = 'plain' | 'contained' | 'table' | 'raw'

interface SplitLine {
  /** Indentation, list markers and quotation marks. */
  prefix: string
  content: string
}

export function tooComplex(text: string, offset: number): FormatError {
  const message = 'This block is too long, or has too much markup, to be parsed in good time.'
  return malformed(message, text, offset, 'Split it with blank lines, or put it in a code fence.')
}

export function weightOf({ text }: Line): number {
  const cells = text.includes('|') ? text.split('|').length : 1
  return cells + (UNDERLINE.test(text) ? UNDERLINE_WEIGHT : 0)
}

/** A guess at how many more JSX elements a line opens than it closes. */
export function elementsOpenedIn(line: string): number {
  return (line.match(/<[A-Za-z]/g)?.length ?? 0) - (line.match(/<\/|\/>/g)?.length ?? 0)
}

function cellCount(row = ''): number {
  return row
    .trim()
    .replace(/^\||\|$/g, '')
    .split(/(?<!\\)\|/).length
}

function marksIn(text: string): number {
  const afterUrls = /www\.|:\/\//i.test(text) ? (text.match(AFTER_URL)?.length ?? 0) : 0
  return (text.match(MARKS)?.length ?? 0) + afterUrls
}

/** A guess at the kind of block that a line is in, given that of the line before it. */
function blockAfter(
  block: BlockKind | undefined,
  line: SplitLine,
  previous: string,
  mdx: boolean,
): BlockKind | undefined {
  const { prefix, content } = line

  if (content === '') return undefined
  if (block === 'raw' || (block === undefined && (mdx ? MODULE : HTML_BLOCK).test(prefix + content))) return 'raw'
  if (content.includes('|') && TABLE_RULE.test(content) && cellCount(content) === cellCount(previous)) return 'table'
  if (block === 'table' || block === 'contained') return block

  return prefix.trim() === '' && !FOOTNOTE.test(content) ? 'plain' : 'contained'
}

/** What the parser must hold together: a paragraph, an item or a row. */
function passageAt(start: number) {
  return { start, length: 0, marks: 0, elements: 0 }
}

export function refuseCostlyLines({ text: file, lines }: Normalised, mdx: boolean): void {
  let allowance = BASE_EFFORT
  let block: BlockKind | undefined
  let passage = passageAt(0)
  let passages = 0
  let previous = ''

  for (const { text, start } of lines) {
    const prefix = CONTAINER_PREFIX.exec(text)?.[0] ?? ''
    const content = text.slice(prefix.length)
    const isRule = /^[-*\s]*$/.test(text)
    if (!isRule) refuseDeepNesting(prefix.match(/[-*+>.)]/g)?.length ?? 0, file, start)

    const startsItem = /[-*+.)]/.test(prefix) && (block === 'contained' || !/\d/.test(prefix))
    if (block === undefined || block === 'table' || startsItem || /^#{1,6} /.test(text)) {
      passage = passageAt(start)
      if (content !== '') refuseTooMany('passages', ++passages)
    }

    block = blockAfter(block, { prefix, content }, previous, mdx)
    previous = content
    allowance += EFFORT_PER_CHARACTER * text.length
    if (block === 'raw') continue

    const prose = content.replace(NOT_PROSE, '<')
    passage.length += prose.length
    passage.elements += mdx ? elementsOpenedIn(text) : 0
    if (passage.length > LONGEST_PASSAGE) throw tooLong(file, passage.start)
    if (passage.elements > MOST_OPEN_ELEMENTS) throw tooDeep(file, start)

    // In a list, a quotation or a footnote, each further line costs the parser as much as one piece of markup.
    const words = passage.length > SHORT_PASSAGE ? (prose.match(WORD_OR_SIGN)?.length ?? 0) : 0
    const marks = passage.marks + marksIn(text) + words * WORD_WEIGHT + (block === 'contained' ? 1 : 0)
    allowance -= marks ** 2 - passage.marks ** 2
    passage.marks = marks
    if (allowance < 0) throw tooComplex(file, start)

    // In MDX, a line of nothing but tags ends a paragraph.
    if (mdx && /^[<\s]+$/.test(prose)) passage.length = 0
  }
}
