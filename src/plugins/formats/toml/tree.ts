// The outline follows the file's lines: its children are the tables in their order, however their names nest.
import { type AST, ParseError, parseTOML } from 'toml-eslint-parser'
import { FormatError, type Span } from '../../../runtime/contracts/index.js'
import { attachComments } from '../keyed/comments.js'
import { isGoMessage, markGoMessage } from '../keyed/go-messages.js'
import { bracketedGroup } from '../keyed/literals.js'
import { type Entry, finishEntry, flatOutline, type Outline } from '../keyed/outline.js'
import { refuseDeepNesting, refuseDenseCode, tooDeep } from '../limits.js'

/** Where a pair spells its key. */
export type TomlNode = Span | undefined
export type TomlEntry = Entry<TomlNode>

/** The key of the table that has no header, and so must stay first. */
const TOP_LEVEL = '\0top'

const spanOf = ({ range: [start, end] }: { range: [number, number] }): Span => ({ start, end })

function namesOf(path: readonly (string | number)[]): Pick<TomlEntry, 'key' | 'label'> {
  return { key: path.join('\0'), label: path.length > 1 ? path.join('.') : undefined }
}

export function parseToml(text: string): Outline<TomlNode> {
  const { body, comments } = parseProgram(text)
  const top: TomlEntry[] = []
  const headers: TomlEntry[] = []
  const lines: TomlEntry[] = []

  for (const item of body[0].body) {
    if (item.type === 'TOMLKeyValue') {
      top.push(pairEntry(text, item, 1))
      continue
    }

    const { start } = spanOf(item)
    const end = text.indexOf(']', item.key.range[1]) + (item.kind === 'array' ? 2 : 1)
    const children = item.body.map((pair) => pairEntry(text, pair, 2))
    const header: TomlEntry = { role: 'group', node: undefined, start, end, children, ...namesOf(item.resolvedKey) }

    headers.push(header)
    lines.push(header)
    for (const child of children) lines.push(child)
  }

  const said = comments.map((comment) => ({ text: comment.value, ...spanOf(comment) }))
  attachComments(text, top.concat(lines), said)

  const tables = headers.map(withBody)
  const [first] = top
  if (first) {
    const start = first.lead ?? first.start
    tables.unshift(
      withBody({
        key: TOP_LEVEL,
        label: '',
        role: 'group',
        node: undefined,
        start,
        end: start,
        children: top,
        staysAhead: true,
      }),
    )
  }

  const outline = flatOutline<TomlNode>(text, undefined, tables)
  // The tables of an array are known by their places.
  if (body[0].body.some((item) => item.type === 'TOMLTable' && item.kind === 'array')) outline.root.whole = true
  return outline
}

function parseProgram(text: string): AST.TOMLProgram {
  refuseDenseCode(text)

  try {
    return parseTOML(text, { tomlVersion: '1.1' })
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep(text)
    if (!(error instanceof ParseError)) throw error

    throw new FormatError(`The file is not valid TOML: ${error.message}.`, { line: error.lineNumber })
  }
}

/** Stretches a table's header over its pairs. */
function withBody(table: TomlEntry): TomlEntry {
  const last = table.children?.at(-1)
  const start = table.after ?? table.end
  const end = last?.after ?? last?.end ?? start

  if (table.key !== TOP_LEVEL && isGoMessage(table)) markGoMessage(table)
  return Object.assign(table, { end, after: undefined, inner: { start, end } })
}

function pairEntry(text: string, pair: AST.TOMLKeyValue, depth: number): TomlEntry {
  const { key, label } = namesOf(pair.key.keys.map((own) => (own.type === 'TOMLBare' ? own.name : own.value)))
  const { start, end } = spanOf(pair)

  return valueEntry(text, { key, label, node: spanOf(pair.key), start, end }, pair.value, depth)
}

function valueEntry(
  text: string,
  entry: Omit<TomlEntry, 'role'>,
  content: AST.TOMLContentNode,
  depth: number,
): TomlEntry {
  const value = spanOf(content)
  if (content.type === 'TOMLValue' && content.kind === 'string' && content.value !== '')
    return finishEntry(entry, { role: 'text', text: content.value, value })

  refuseDeepNesting(depth, text, value.start)
  const children = childrenOf(text, content, depth + 1)
  if (children.length === 0) {
    const blank = content.type !== 'TOMLValue' || content.kind === 'string'
    return finishEntry(entry, { role: 'value', text: text.slice(value.start, value.end), value, blank })
  }

  const inner = { start: value.start + 1, end: value.end - 1 }
  const group = finishEntry(entry, { value, ...bracketedGroup(text, inner, children, content.type === 'TOMLArray') })
  if (isGoMessage(group)) markGoMessage(group)
  return group
}

function childrenOf(text: string, content: AST.TOMLContentNode, depth: number): TomlEntry[] {
  if (content.type === 'TOMLValue') return []
  if (content.type === 'TOMLInlineTable') return content.body.map((pair) => pairEntry(text, pair, depth))

  return content.elements.map((item, index) =>
    valueEntry(text, { key: String(index), node: undefined, ...spanOf(item) }, item, depth),
  )
}
