import { printParseErrorCode, visit } from 'jsonc-parser'
import type { Span } from '../../../runtime/contracts/index.js'
import { attachComments, type Comment } from '../keyed/comments.js'
import { childOf, type Entry, type Outline } from '../keyed/outline.js'
import { type Counted, refuseDeepNesting, refuseTooMany, refuseTooManyMatches } from '../limits.js'
import { malformed } from '../lines.js'

/** Where an object's member spells its key. */
export type JsonNode = Span | undefined
export type JsonEntry = Entry<JsonNode>

interface Open {
  entry: JsonEntry
  children: JsonEntry[]
  comments: Comment[]
}

const FAULTS: Record<string, string> = {
  PropertyNameExpected: 'a key in double quotes is expected, and no comma may follow the last one',
  InvalidSymbol: 'this is not a value; text needs double quotes',
  InvalidCharacter: 'a tab or another control character in a string must be escaped',
  UnexpectedEndOfString: 'a string is not closed on its line',
}

interface JsonOptions {
  allowTrailingComma?: boolean
  /** The limit that its values count towards. */
  counted?: Counted
}

/** Comments are allowed, as browsers allow them in an extension's messages. */
export function parseJson(text: string, { allowTrailingComma, counted = 'entries' }: JsonOptions): Outline<JsonNode> {
  // The library decodes a string before it reports one, so each escape has its cost by then.
  refuseTooManyMatches('escapes', text, /\\[^u]/g)

  const top: JsonEntry[] = []
  const open: Open[] = []
  let member: { key: string; name: Span } | undefined
  let entryCount = 0
  let commentCount = 0

  function add(role: JsonEntry['role'], start: number, end: number, decoded?: string): JsonEntry {
    refuseTooMany(counted, entryCount++)
    const siblings = open.at(-1)?.children ?? top
    const key = member?.key ?? String(siblings.length)
    const entry: JsonEntry = {
      key,
      role,
      node: member?.name,
      start: member?.name.start ?? start,
      end,
      value: { start, end },
      text: decoded,
      comma: undefined,
      after: undefined,
    }

    siblings.push(entry)
    member = undefined
    return entry
  }

  function begin(offset: number, list?: true): void {
    refuseDeepNesting(open.length + 1, text, offset)
    const children: JsonEntry[] = []
    const entry = add('group', offset, offset)

    entry.commas = true
    if (list) Object.assign(entry, { list, whole: list })
    open.push({ entry, children, comments: [] })
  }

  function finish(offset: number): void {
    const closed = open.pop()
    if (!closed) return

    const { entry, children, comments } = closed
    const start = entry.value?.start ?? 0

    entry.end = offset + 1
    entry.value = { start, end: offset + 1 }
    entry.inner = { start: start + 1, end: offset }
    // A list that has grown by `push` keeps room for seventeen, and most objects have two or three members.
    entry.children = children.slice()
    if (comments.length > 0) attachComments(text, children, comments)
  }

  visit(
    text,
    {
      onObjectBegin: (offset) => begin(offset),
      onArrayBegin: (offset) => begin(offset, true),
      onObjectEnd: finish,
      onArrayEnd: finish,
      onObjectProperty(key, start, length) {
        member = { key, name: { start, end: start + length } }
      },
      onLiteralValue(value: unknown, start, length) {
        const end = start + length
        if (typeof value === 'string' && value !== '') add('text', start, end, value)
        else add('value', start, end, text.slice(start, end)).blank = value === '' || value === null
      },
      onSeparator(separator, offset) {
        const previous = open.at(-1)?.children.at(-1)
        if (separator !== ',' || !previous) return

        previous.comma = offset
        previous.after = offset + 1
      },
      onComment(start, length) {
        refuseTooMany('comments', ++commentCount)
        const end = start + length
        open.at(-1)?.comments.push({ start, end, text: text.slice(start + 2, end).replace(/\*\/$/, '') })
      },
      onError(code, offset) {
        const name = printParseErrorCode(code)
        const fault = FAULTS[name] ?? name.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase()
        throw malformed(`The file is not valid JSON: ${fault}.`, text, offset)
      },
    },
    { allowTrailingComma, allowEmptyContent: text.trim() === '' },
  )

  const [root = { key: '', role: 'group', node: undefined, start: 0, end: 0, children: [] }] = top
  if (root.role !== 'group') throw malformed('The file must hold an object or an array.', text, root.start)
  return { text, root }
}

export function stringAt(entry: JsonEntry | undefined, key: string): string | undefined {
  const child = childOf(entry, key)
  return child?.role === 'text' ? child.text : undefined
}
