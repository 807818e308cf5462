import { isUtf8 } from 'node:buffer'
import { Comment as CommentLine, Pair as PairLine, parseLines } from 'dot-properties'
import type { Format } from '../../../runtime/contracts/index.js'
import { attachComments, type Comment } from '../keyed/comments.js'
import { keyedFormat } from '../keyed/format.js'
import { type Entry, finishEntry, flatOutline, type Outline, replaceValue, withChildren } from '../keyed/outline.js'
import type { Rewrite } from '../keyed/syntax.js'
import { refuseLargeEntries } from '../limits.js'
import { malformed } from '../lines.js'
import { unicodeEscape } from '../patterns.js'
import type { Edit } from '../splice.js'
import { DOUBLED_APOSTROPHES, doublesApostrophes } from './apostrophes.js'

interface PropertiesNode {
  /** The characters that this file spells as `\uXXXX`. */
  escaped: RegExp
  /** The entry is a bare key, with nothing to part it from a value. */
  bare?: boolean
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t', '\f': '\\f' }
const BEYOND_ASCII = /[^ -~]/g
const BEYOND_LATIN_1 = /[^ -~\u00a1-\u00ff]/g
const CONTROL = /[\p{Cc}\u2028\u2029\ufeff]/gu
/** The runtime reads ISO 8859-1 as Windows does, with these in place of control codes. */
const NEEDS_UTF_8 = /[^\0-\u00ff€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]/
const SHORT_ESCAPE = /\\u(?![\da-fA-F]{4})/
/** One whose backslash is not itself escaped. */
const BAD_ESCAPE = /(?<!\\)(?:\\\\)*\\u(?![\da-fA-F]{4})/
const ENTRY_START = /^(?<!\\\n)[ \t]*[^\s#!]/gm
const CONFLICT_MARKER = /^(<{7}|>{7})$/

/** Java reads a file as ISO 8859-1 or UTF-8, depending on the call, so we stay within the range that it uses. */
function escapedIn(text: string): { escaped: RegExp; shownAt: number } {
  const wideAt = text.search(NEEDS_UTF_8)
  if (wideAt >= 0) return { escaped: CONTROL, shownAt: wideAt }

  const shownAt = text.search(/[\u0080-\uffff]/)
  return { escaped: shownAt >= 0 ? BEYOND_LATIN_1 : BEYOND_ASCII, shownAt }
}

function parse(text: string): Outline<PropertiesNode> {
  refuseLargeEntries(text, ENTRY_START)

  const { escaped, shownAt } = escapedIn(text)
  const mayHaveBadEscape = SHORT_ESCAPE.test(text)
  const entries: Entry<PropertiesNode>[] = []
  const comments: Comment[] = []

  for (const line of parseLines(text, true)) {
    const [start, keyEnd, valueStart = 0, valueEnd = 0] = line.range
    if (line instanceof CommentLine) comments.push({ start, end: keyEnd, text: line.comment.slice(1) })
    if (!(line instanceof PairLine)) continue

    // A backslash that ends the file would join whatever is added after it to this value.
    const end = valueEnd > text.length ? text.length - 1 : valueEnd
    if (mayHaveBadEscape && BAD_ESCAPE.test(text.slice(start, end)))
      throw malformed('A \\u escape needs four hexadecimal digits.', text, start)
    if (CONFLICT_MARKER.test(line.key)) throw malformed('The file holds a merge conflict.', text, start)

    const node = { escaped, bare: keyEnd === valueStart }
    const value = { start: Math.min(valueStart, end), end }
    const escaping = doublesApostrophes(line.value) ? DOUBLED_APOSTROPHES : undefined
    const entry = { key: line.key, node, start, end, value, escaping }
    entries.push(finishEntry(entry, line.value ? { role: 'text', text: line.value } : { role: 'fixed', blank: true }))
  }

  attachComments(text, entries, comments)

  const showing = entries.findLast(({ start, lead = start }) => lead <= shownAt)
  if (showing) showing.bearsOnOthers = true
  return flatOutline(text, { escaped }, entries)
}

function decode(text: string | undefined, { escaping }: Entry): string {
  return escaping ? (text ?? '').replaceAll("''", "'") : (text ?? '')
}

function edits({ entry, model, text }: Rewrite<PropertiesNode>): Edit[] {
  const spelled = (model.escaping?.add(text) ?? text)
    .replace(/[\\\n\r\t\f]/g, (character) => ESCAPES[character] ?? character)
    .replace(/^[ =:]/, '\\$&')
    .replace(model.node.escaped, unicodeEscape)

  return [replaceValue(entry, entry.node.bare ? `=${spelled}` : spelled)]
}

const respelt = new WeakMap<Outline<PropertiesNode>, Map<RegExp, Outline<PropertiesNode>>>()

/** The source as it would be in a file that escapes other characters. Many locales share one. */
function escapingAs(escaped: RegExp, source: Outline<PropertiesNode>): Outline<PropertiesNode> {
  const known = respelt.get(source) ?? new Map([[source.root.node.escaped, source]])
  const outline =
    known.get(escaped) ?? withChildren(source, (entry) => ({ ...entry, node: { ...entry.node, escaped } }))

  respelt.set(source, known.set(escaped, outline))
  return outline
}

export const properties: Format<Outline<PropertiesNode>> = {
  ...keyedFormat<PropertiesNode>({
    parse,
    edits,
    formsOf: (model) => [{ text: decode(model.text, model) }],
    textsOf: (found, model) => [decode(found.text, model)],

    adapt({ source, target }) {
      const { escaped } = (target ?? source).root.node
      return { source: escapingAs(escaped, source), target }
    },
  }),

  // As `ResourceBundle` does.
  encodingOf: (bytes) => (isUtf8(bytes) ? undefined : 'iso-8859-1'),
  sharesEncoding: true,
}
