import type { Format, Span } from '../../../runtime/contracts/index.js'
import { attachComments, type Comment } from '../keyed/comments.js'
import { keyedFormat } from '../keyed/format.js'
import { type Entry, finishEntry, flatOutline, type Outline, replaceValue } from '../keyed/outline.js'
import { formattedIfPrintf } from '../keyed/printf.js'
import { refuseLongSpelling, refuseTooMany } from '../limits.js'
import { malformed } from '../lines.js'
import { matchAt, unicodeEscape } from '../patterns.js'
import { realNote } from './common.js'

/** Whether the entry is `"key";`, whose key is its value too. */
type IsBare = boolean

interface Token extends Span {
  text: string
}

const GAP = /\s+|\/\/([^\n\r]*)|\/\*(.*?)\*\//sy
const BARE_STRING = /[\w$+/:.-]+/y
const ESCAPE = /\\(?:[Uu]([\da-fA-F]{1,4})|([0-7]{1,3})|(.))/gs
const CONTROLS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }
const ESCAPES: Record<string, string> = { '\\': '\\\\', '"': '\\"', '\n': '\\n', '\r': '\\r', '\t': '\\t' }

function unquote(spelled: string): string {
  if (!spelled.startsWith('"')) return spelled

  return spelled.slice(1, -1).replace(ESCAPE, (_, hex?: string, octal?: string, other = '') => {
    if (hex || octal) return String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal ?? '', 8))
    return CONTROLS[other] ?? other
  })
}

function quote(text: string): string {
  return `"${text.replace(/[\\"\p{Cc}]/gu, (character) => ESCAPES[character] ?? unicodeEscape(character).toUpperCase())}"`
}

function endOfString(text: string, start: number): number {
  if (text[start] !== '"') {
    const bare = matchAt(BARE_STRING, text, start)?.[0]
    if (!bare) throw malformed('A string in double quotes is expected.', text, start)
    return start + bare.length
  }

  for (let at = start + 1; at < text.length; at += text[at] === '\\' ? 2 : 1) if (text[at] === '"') return at + 1
  throw malformed('A string is not closed.', text, start)
}

function parse(text: string): Outline<IsBare> {
  const entries: Entry<IsBare>[] = []
  const comments: Comment[] = []
  let offset = 0

  function skipGap(found: Comment[] = []): void {
    GAP.lastIndex = offset
    for (let gap = GAP.exec(text); gap; gap = GAP.exec(text)) {
      const said = gap[1] ?? gap[2]
      if (said !== undefined) found.push({ start: offset, end: GAP.lastIndex, text: said })
      refuseTooMany('comments', found.length)
      offset = GAP.lastIndex
    }
    if (text.startsWith('/*', offset)) throw malformed('A comment is not closed.', text, offset)
  }

  function readString(): Token {
    const start = offset
    const end = endOfString(text, start)
    refuseLongSpelling(text, start, end)
    offset = end
    skipGap()
    return { start, end, text: unquote(text.slice(start, end)) }
  }

  function take(sign: string): boolean {
    if (text[offset] !== sign) return false
    offset++
    return true
  }

  for (skipGap(comments); offset < text.length; skipGap(comments)) {
    const key = readString()
    const isBare = !take('=')
    skipGap()

    const value = isBare ? { ...key, start: key.end } : readString()
    if (!take(';')) {
      const fault = isBare ? 'An = is missing after the key.' : 'A semicolon is missing after the text.'
      throw malformed(fault, text, value.start)
    }

    const entry = { key: key.text, node: isBare, start: key.start, end: offset, value }
    entries.push(
      value.text === ''
        ? finishEntry(entry, { role: 'value', text: '""', blank: true })
        : finishEntry(entry, { role: 'text', text: value.text, variables: formattedIfPrintf(value.text) }),
    )
    refuseTooMany('entries', entries.length)
  }

  attachComments(text, entries, comments)
  for (const entry of entries) entry.note = realNote(entry.note)
  return flatOutline(text, false, entries)
}

export const strings: Format<Outline<IsBare>> = {
  ...keyedFormat<IsBare>({
    parse,
    rigidIndent: true,
    edits({ entry, model, text }) {
      const spelled = model.role === 'value' ? text : quote(text)
      return [replaceValue(entry, entry.node ? ` = ${spelled}` : spelled)]
    },
  }),
}
