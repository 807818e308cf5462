// Reads a PO file into entries with offsets, so that changes can be spliced into the file's own text.
import { FormatError, type Span } from '../../../runtime/contracts/index.js'
import { unescapeString } from './strings.js'

/** From its first comment to the end of its last line. */
export interface Entry extends Span {
  key: string
  /** Of its first keyword. */
  line: number
  /** Whole lines, without their ends. */
  comments: string[]
  flags: string[]
  /** Where its `msgctxt` or `msgid` starts, and where its `msgstr` does. */
  idStart: number
  stringsStart: number
  context?: string
  id: string
  plural?: string
  strings: string[]
  obsolete: boolean
}

export interface Catalog {
  text: string
  header?: Entry
  /** The entries in use, in order, without the header. */
  active: Map<string, Entry>
  obsolete: Map<string, Entry>
}

interface Field {
  keyword: string
  value: string
  line: number
  /** From the start of its line, where nothing else stands before it. */
  start: number
  end: number
  obsolete: boolean
  comments: string[]
  commentsStart: number
}

const SPACE = /[^\S\n]*/y
const KEYWORD = /(msgctxt|msgid_plural|msgid|msgstr(?:[ \t]*\[[ \t]*\d{1,3}[ \t]*\])?)(?![\w[])/y
const CONFLICT = /^(<{7}|={7}|>{7}|\|{7})/

export function parseCatalog(text: string): Catalog {
  const catalog: Catalog = { text, active: new Map(), obsolete: new Map() }
  const fields = scanFields(text)

  for (let index = 0; index < fields.length; ) {
    const entry = readEntry(fields, index)
    index = entry.next
    register(catalog, entry)
  }
  return catalog
}

function register(catalog: Catalog, entry: Entry): void {
  if (entry.obsolete) {
    catalog.obsolete.set(entry.key, entry)
    return
  }

  const twin = entry.key === '' ? catalog.header : catalog.active.get(entry.key)
  if (twin) {
    throw new FormatError(`This message is already defined on line ${twin.line}.`, {
      line: entry.line,
      hint: 'Remove one of the two, or give one a msgctxt. `msguniq` merges duplicates.',
    })
  }

  if (entry.key === '') catalog.header = entry
  else catalog.active.set(entry.key, entry)
}

function readEntry(fields: readonly Field[], from: number): Entry & { next: number } {
  const first = fields[from] as Field
  let next = from
  const take = (keyword: string): Field | undefined => (fields[next]?.keyword === keyword ? fields[next++] : undefined)
  const expected = (what: string): FormatError =>
    new FormatError(`Expected ${what} in this entry.`, {
      line: first.line,
      hint: 'An entry is: msgctxt (optional), msgid, then msgstr; or msgid, msgid_plural, then msgstr[0], msgstr[1] and so on.',
    })

  const context = take('msgctxt')?.value
  const id = take('msgid')?.value
  if (id === undefined) throw expected('msgid')

  const plural = take('msgid_plural')?.value
  const stringsFrom = next
  if (plural === undefined) take('msgstr')
  else while (take(`msgstr[${next - stringsFrom}]`));

  const strings = fields.slice(stringsFrom, next)
  const last = strings.at(-1)
  if (!last) throw expected(plural === undefined ? 'msgstr' : 'msgstr[0]')
  if (fields[next]?.keyword.startsWith('msgstr'))
    throw expected(plural === undefined ? 'one msgstr' : `msgstr[${strings.length}]`)

  for (const field of fields.slice(from + 1, next)) {
    if (field.obsolete !== first.obsolete) throw expected('#~ on every line or on none')
    if (field.comments.length > 0) throw expected('its comments before its first keyword')
  }

  return {
    key: context === undefined ? id : `${context}\x04${id}`,
    line: first.line,
    start: first.commentsStart,
    idStart: first.start,
    stringsStart: strings[0]?.start ?? last.start,
    end: last.end,
    // Copied, since an array that has grown keeps spare room, and a catalog may have many thousands of these.
    comments: first.comments.slice(),
    flags: flagsIn(first.comments),
    context,
    id,
    plural,
    strings: strings.map(({ value }) => value),
    obsolete: first.obsolete,
    next,
  }
}

function flagsIn(comments: readonly string[]): string[] {
  const lines = comments.filter((comment) => comment.startsWith('#,'))
  return (
    lines
      .join(' ')
      .match(/[^\s,#]+/g)
      ?.slice() ?? []
  )
}

/** Each keyword with its strings joined, and the comments before it. */
function scanFields(text: string): Field[] {
  const fields: Field[] = []
  let open: Field | undefined
  let comments: string[] = []
  let commentsStart = 0
  let line = 0

  for (let lineStart = 0; lineStart < text.length; ) {
    const lineEnd = text.indexOf('\n', lineStart) + 1 || text.length
    let obsolete = false
    let tokenStart = lineStart
    line++

    for (let at = skipSpace(text, lineStart); at < lineEnd && text[at] !== '\n'; at = skipSpace(text, at)) {
      if (text.startsWith('#~', at) && text[at + 2] !== '|') {
        obsolete = true
        at += 2
      } else if (text[at] === '#') {
        // One that follows a string on its line stays with that line.
        if (tokenStart > lineStart) break
        if (comments.length === 0) commentsStart = lineStart
        comments.push(text.slice(at, lineEnd).replace(/\r?\n$/, ''))
        open = undefined
        break
      } else if (text[at] === '"' && open) {
        const close = closingQuote(text, at, lineEnd, line)
        open.value += unescapeString(text.slice(at + 1, close), line)
        open.end = lineEnd
        tokenStart = at = close + 1
      } else {
        KEYWORD.lastIndex = at
        const keyword = KEYWORD.exec(text)?.[0]
        if (!keyword) throw unexpected(text.slice(at, lineEnd), line)
        if (open && open.end > tokenStart) open.end = tokenStart

        const start = comments.length > 0 ? commentsStart : tokenStart
        open = {
          keyword: keyword.replace(/\s/g, ''),
          value: '',
          line,
          start: tokenStart,
          end: -1,
          obsolete,
          comments,
          commentsStart: start,
        }
        fields.push(open)
        comments = []
        tokenStart = at += keyword.length
      }
    }
    lineStart = lineEnd
  }

  const bare = fields.find(({ end }) => end < 0)
  if (bare) throw new FormatError(`${bare.keyword} has no quoted string after it.`, { line: bare.line })
  return fields
}

function skipSpace(text: string, from: number): number {
  SPACE.lastIndex = from
  SPACE.test(text)
  return SPACE.lastIndex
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
