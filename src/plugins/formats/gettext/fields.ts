// The lexer of PO files: each keyword with its strings joined, and where the comments before it start.
import { FormatError, type Span } from '../../../runtime/contracts/index.js'
import { refuseLongSpelling } from '../limits.js'
import { matchAt } from '../patterns.js'
import { unescapeString } from './strings.js'

/** From the start of its line to the end of its last, unless it shares those with another field. */
export interface PoField extends Span {
  keyword: string
  value: string
  line: number
  obsolete: boolean
  /** Equal to `start` if it has no comments. */
  commentsStart: number
  /** The content of its `#,` comments. */
  flags: string
}

const NO_STRING_YET = -1
const KEYWORD = /(?:msgctxt|msgid_plural|msgid|msgstr(?:[ \t]*\[[ \t]*\d{1,3}[ \t]*\])?)(?![\w[])/y
const CONFLICT = /^(<{7}|={7}|>{7}|\|{7})/

export function* fieldsIn(text: string): Generator<PoField, undefined> {
  let open: PoField | undefined
  let commentsStart: number | undefined
  let flags = ''

  for (let lineStart = 0, line = 1; lineStart < text.length; line++) {
    const lineEnd = text.indexOf('\n', lineStart) + 1 || text.length
    let obsolete = false
    let tokenStart = lineStart

    for (let at = skipSpace(text, lineStart, lineEnd); at < lineEnd; at = skipSpace(text, at, lineEnd)) {
      if (text[at] === '#' && text[at + 1] === '~' && text[at + 2] !== '|') {
        obsolete = true
        at += 2
      } else if (text[at] === '#') {
        // One that follows a string on its line stays with that line.
        if (tokenStart === lineStart) commentsStart ??= lineStart
        if (tokenStart === lineStart && text[at + 1] === ',') flags += text.slice(at + 1, lineEnd)
        break
      } else if (text[at] === '"' && open && commentsStart === undefined) {
        const close = closingQuote(text, at, lineEnd, line)
        refuseLongSpelling(text, open.start, close)
        open.value += unescapeString(text.slice(at + 1, close), line)
        open.end = lineEnd
        tokenStart = at = close + 1
      } else {
        const spelled = matchAt(KEYWORD, text, at)?.[0]
        if (!spelled) throw unexpected(text.slice(at, lineEnd), line)
        if (open) yield finished(open, tokenStart)

        open = {
          keyword: spelled.endsWith(']') ? spelled.replace(/\s/g, '') : spelled,
          value: '',
          line,
          start: tokenStart,
          end: NO_STRING_YET,
          obsolete,
          commentsStart: commentsStart ?? tokenStart,
          flags,
        }
        commentsStart = undefined
        flags = ''
        tokenStart = at += spelled.length
      }
    }
    lineStart = lineEnd
  }

  if (open) yield finished(open, text.length)
}

function finished(field: PoField, nextStart: number): PoField {
  if (field.end === NO_STRING_YET) {
    throw new FormatError(`${field.keyword} has no quoted string after it.`, { line: field.line })
  }

  field.end = Math.min(field.end, nextStart)
  return field
}

function skipSpace(text: string, from: number, to: number): number {
  let at = from
  while (at < to && text.charAt(at).trim() === '') at++
  return at
}

function closingQuote(text: string, opening: number, lineEnd: number, line: number): number {
  for (let at = opening + 1; at < lineEnd; at++) {
    if (text[at] === '"') return at
    if (text[at] === '\\') at++
  }
  throw new FormatError('This string has no closing quote.', {
    line,
    hint: 'Close it on the same line, and write a quote inside it as \\".',
  })
}

function unexpected(rest: string, line: number): FormatError {
  if (CONFLICT.test(rest)) {
    return new FormatError('The catalog has a merge conflict.', {
      line,
      hint: 'Resolve it, keeping the entries of both sides.',
    })
  }
  return new FormatError(`Unexpected text: ${rest.trim().slice(0, 40)}`, {
    line,
    hint: 'A line holds a comment, a keyword with its string, or more of that string. Write a quote inside a string as \\".',
  })
}
