// Memory grows with the number of things in a file, so a dense one would exhaust it well below the limit in bytes.
// These checks run before a parser, or while it does: afterwards would be too late.
import { DragomanError, FormatError, LIMITS } from '../../runtime/contracts/index.js'
import { lineFinder, malformed } from './lines.js'

const MOST = {
  lines: 2_000_000,
  entries: 250_000,
  passages: 100_000,
  escapes: 2_000_000,
  comments: 1_000_000,
  'keys in a string catalog': 1_000_000,
  'XML elements and entities': 1_000_000,
  'punctuation marks': 1_000_000,
  'YAML tokens': 2_000_000,
  'characters of Markdown': 10_000_000,
  'lines of Markdown': 400_000,
}

export type Counted = keyof typeof MOST

/** No escape is longer than `\u0000`, so a string that is spelled with more characters than this is past the limit. */
const LONGEST_SPELLING = 6 * LIMITS.stringBytes

export function refuseTooMany(what: Counted, count: number): void {
  if (count <= MOST[what]) return

  throw new FormatError(`The file has more than ${MOST[what].toLocaleString('en')} ${what}.`, {
    line: 1,
    hint: 'Split it, or leave it out with `exclude`.',
  })
}

/** Counts the matches of a pattern that has the `g` flag. */
export function refuseTooManyMatches(what: Counted, text: string, pattern: RegExp): void {
  if (text.length <= MOST[what]) return

  pattern.lastIndex = 0
  for (let count = 1; pattern.test(text); count++) refuseTooMany(what, count)
}

export function refuseTooManyLines(text: string): void {
  refuseTooManyMatches('lines', text, /\r\n?|\n/g)
}

/** For a parser that builds a whole syntax tree. Each of its nodes takes a line, or a mark other than a quote. */
export function refuseDenseCode(text: string): void {
  refuseTooManyMatches('punctuation marks', text, /[!#-&(-/:-@[-^`{-~]/g)
}

export function tooLong(text: string, offset: number): DragomanError {
  return new DragomanError('STRING_TOO_LARGE', `This string is longer than ${LIMITS.stringBytes / 2 ** 20} MB.`, {
    line: lineFinder(text)(offset),
    hint: 'Split it, or leave the file out with `exclude`.',
  })
}

/** Saves decoding a string that is certain to be too long. The runtime measures the others. */
export function refuseLongSpelling(text: string, start: number, end: number): void {
  if (end - start > LONGEST_SPELLING) throw tooLong(text, start)
}

/** For a file that is a plain run of entries. `entryStart` has the `g` flag, and matches once in each. */
export function refuseLargeEntries(text: string, entryStart: RegExp): void {
  refuseTooManyMatches('entries', text, entryStart)
  if (text.length <= LONGEST_SPELLING) return

  let start = 0
  for (const { index } of text.matchAll(entryStart)) {
    refuseLongSpelling(text, start, index)
    start = index
  }
  refuseLongSpelling(text, start, text.length)
}

export function tooDeep(text: string, offset = 0): FormatError {
  return malformed(`The file is nested more than ${LIMITS.nesting} deep.`, text, offset)
}

export function refuseDeepNesting(depth: number, text: string, offset: number): void {
  if (depth > LIMITS.nesting) throw tooDeep(text, offset)
}
