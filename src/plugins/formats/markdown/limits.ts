// The parser takes quadratic time in a paragraph's markup and in a block's length. Both are bounded before it runs.
import { FormatError, LIMITS } from '../../../runtime/contracts/index.js'
import { CONTAINER_PREFIX, type Line } from './disguise.js'

/** Lines and table cells in a part of the page that cannot be parsed piece by piece. */
export const LONGEST_STRETCH = 30_000

const BASE_EFFORT = 2000 ** 2
const EFFORT_PER_CHARACTER = 100
const MARKS = /[*_~[\]<`@]/g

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
  return text.split('|').length
}

export function refuseCostlyLines(lines: readonly Line[], lineAt: (offset: number) => number): void {
  let allowance = BASE_EFFORT
  let marks = 0

  for (const { text, start } of lines) {
    const prefix = CONTAINER_PREFIX.exec(text)?.[0] ?? ''
    const isRule = /^[-*\s]*$/.test(text)
    if (!isRule && (prefix.match(/[-*+>.)]/g)?.length ?? 0) > LIMITS.nesting) throw tooDeep(lineAt(start))

    const startsBlock = prefix.length === text.length || /[-*+]|\b1[.)]/.test(prefix) || text[prefix.length] === '|'
    if (startsBlock) marks = 0

    const more = 1 + (text.match(MARKS)?.length ?? 0)
    allowance += EFFORT_PER_CHARACTER * text.length - ((marks + more) ** 2 - marks ** 2)
    marks += more
    if (allowance < 0) throw tooComplex(lineAt(start))
  }
}
