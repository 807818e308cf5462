// The parser takes quadratic time in a paragraph's markup and in a block's length. Both are bounded before it runs.
import { FormatError, LIMITS } from '../../../runtime/contracts/index.js'
import { CONTAINER_PREFIX, type Line } from './disguise.js'

/** Lines and table cells in a part of the page that cannot be parsed piece by piece. */
export const LONGEST_STRETCH = 30_000

/** For each underlined heading, the parser goes through all that came before. */
const UNDERLINE_WEIGHT = 30

const BASE_EFFORT = 3000 ** 2
const EFFORT_PER_CHARACTER = 100
const MARKS = /[*~[\]`@]|(?<![a-zA-Z\d])_|_(?![a-zA-Z\d])|<[!?]/g
const AFTER_URL = /[.,:;!?)'"](?=[.,:;!?)'"])/g
const HTML_BLOCK = /^ {0,3}<\/?(?:div|table|details|p|ul|ol|dl|section|center|figure|script|style|pre)(?:[\s>]|$)/i
const TABLE_RULE = /^[\s|:]*-[\s|:-]*$/

export function tooDeep(line: number): FormatError {
  return new FormatError(`This is nested more than ${LIMITS.nesting} deep.`, { line })
}

export function tooComplex(line: number): FormatError {
  return new FormatError('This block is too long, or has too much markup, to be parsed in good time.', {
    line,
    hint: 'Split it with blank lines, or put it in a code fence.',
  })
}

export function weightOf({ text }: Line): number {
  return text.split('|').length + (/^[\s>]*(=+|-+)\s*$/.test(text) ? UNDERLINE_WEIGHT : 0)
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

export function refuseCostlyLines(lines: readonly Line[], mdx: boolean, lineAt: (offset: number) => number): void {
  let allowance = BASE_EFFORT
  let marks = 0
  let block: 'plain' | 'contained' | 'table' | 'html' | undefined
  let previous = ''

  for (const { text, start } of lines) {
    const prefix = CONTAINER_PREFIX.exec(text)?.[0] ?? ''
    const content = text.slice(prefix.length)
    const isRule = /^[-*\s]*$/.test(text)
    if (!isRule && (prefix.match(/[-*+>.)]/g)?.length ?? 0) > LIMITS.nesting) throw tooDeep(lineAt(start))

    const startsItem = /[-*+.)]/.test(prefix) && (block === 'contained' || !/\d/.test(prefix))
    if (content === '' || startsItem || /^#{1,6} /.test(text) || block === 'table') marks = 0

    if (content === '') block = undefined
    else if (block === undefined && !mdx && HTML_BLOCK.test(text)) block = 'html'
    else if (
      block !== 'html' &&
      content.includes('|') &&
      TABLE_RULE.test(content) &&
      cellCount(content) === cellCount(previous)
    )
      block = 'table'
    else if (block === undefined || block === 'plain') block = prefix.trim() === '' ? 'plain' : 'contained'
    previous = content

    // In a list or a quotation, each further line costs like a mark. In an HTML block, nothing is parsed.
    const more = block === 'html' ? 0 : marksIn(text) + (block === 'contained' ? 1 : 0)
    allowance += EFFORT_PER_CHARACTER * text.length - ((marks + more) ** 2 - marks ** 2)
    marks += more
    if (allowance < 0) throw tooComplex(lineAt(start))
  }
}
