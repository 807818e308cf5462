import { FormatError, type Span } from '../../runtime/contracts/index.js'
import { matchesOf } from './patterns.js'

/** Without its line break. */
export interface Line extends Span {
  text: string
}

/** Returns a function from an offset to its line, counted from 1. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0]
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1)

  return (offset) => {
    let low = 0
    let high = starts.length
    while (high - low > 1) {
      const middle = (low + high) >> 1
      if ((starts[middle] ?? 0) <= offset) low = middle
      else high = middle
    }
    return low + 1
  }
}

/** Without a hint, the error has the usual one. */
export function malformed(message: string, text: string, offset: number, hint?: string): FormatError {
  return new FormatError(message, { line: lineFinder(text)(offset), ...(hint && { hint }) })
}

/** A parser that knows only LF would take such a file for one long comment. */
export function refuseBareReturns(text: string): void {
  if (text.includes('\r') && !text.includes('\n')) {
    throw malformed("The file's lines end in CR alone.", text, 0, 'Save it with LF or CRLF.')
  }
}

/** The white space before an offset, if nothing else stands before it on its line. */
export function indentAt(text: string, offset: number): string | undefined {
  let start = offset
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--

  return start === 0 || text[start - 1] === '\n' ? text.slice(start, offset) : undefined
}

/** The lines of a span that are not empty. */
export function linesIn(text: string, { start, end }: Span): Line[] {
  return matchesOf(text.slice(start, end), /[^\r\n]+/g).map(({ 0: line, index }) => ({
    start: start + index,
    end: start + index + line.length,
    text: line,
  }))
}

/** The same for every wrapping of a text. A space that does not break is the writer's choice, and stays. */
export function unwrapped(text: string): string {
  return text.replace(/[\t\n\r ]{2,}|[\t\n\r]/g, ' ')
}
