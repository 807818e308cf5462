import type { Span } from '../../../runtime/contracts/index.js'
import { attachComments, type Comment } from '../keyed/comments.js'
import { bracketedGroup, type CodeNode, skipGap } from '../keyed/literals.js'
import { type Entry, finishEntry, type Outline } from '../keyed/outline.js'
import { refuseDeepNesting } from '../limits.js'
import { malformed } from '../lines.js'
import { type PhpSyntax, parseStatements, spanOf } from './ast.js'
import { readString } from './strings.js'

type PhpEntry = Entry<CodeNode>

export function parsePhp(text: string): Outline<CodeNode> {
  const statements = parseStatements(text)
  const assignments = statements.flatMap(({ expression }) => (expression?.operator === '=' ? expression : []))
  const node = { declared: [...importsIn(statements), ...assignments.flatMap(({ left }) => variableIn(left) ?? [])] }
  const root: PhpEntry = { key: '', role: 'group', node, start: 0, end: text.length, children: [] }

  const array = findArray(statements, assignments)
  const assigned = array?.items?.length ? [] : statements.flatMap((own) => assignedEntry(text, own) ?? [])

  if (assigned.length > 0) return { text, root: { ...root, ...statementGroup(text, assigned) }, dialect: 'assignments' }
  if (array) return { text, root: { ...root, ...arrayGroup(text, array, 1) }, dialect: 'array' }
  // People start a locale with the opening tag alone.
  if (statements.every(({ kind }) => kind === 'noop' || kind === 'declare') || text.trim() === '') return { text, root }

  const hint = "It must end in `return ['key' => 'Text'];`, or have lines such as `$lang['key'] = 'Text';`."
  throw malformed('The file has no array of messages.', text, 0, hint)
}

function importsIn(statements: readonly PhpSyntax[]): string[] {
  const imports = statements.flatMap(({ kind, items = [] }) => (kind === 'usegroup' ? items : []))
  return imports.map(({ alias, name = '' }) => alias?.name ?? name.slice(name.lastIndexOf('\\') + 1))
}

function variableIn(syntax: PhpSyntax | undefined): string | undefined {
  return syntax?.kind === 'variable' && typeof syntax.name === 'string' ? `$${syntax.name}` : undefined
}

/** The array that the file returns, or else the last that it assigns. Of `array_merge`, the last argument counts. */
function findArray(statements: readonly PhpSyntax[], assignments: readonly PhpSyntax[]): PhpSyntax | undefined {
  const returned = statements.find(({ kind }) => kind === 'return')?.expr ?? undefined
  const name = variableIn(returned)
  const candidates =
    returned && !name
      ? [returned]
      : assignments
          .filter(({ left }) => variableIn(left) && (!name || variableIn(left) === name))
          .map(({ right }) => right)

  return candidates.map((value) => value?.arguments?.at(-1) ?? value).findLast((value) => value?.kind === 'array')
}

/** The text of a value that is made of nothing but strings. */
function stringIn(syntax: PhpSyntax | undefined): string | undefined {
  const pieces: string[] = []

  for (let pending = [syntax]; pending.length > 0; ) {
    const { kind, type, raw = '', value, left, right } = pending.pop() ?? ({} as Partial<PhpSyntax>)
    const only = type === 'heredoc' && Array.isArray(value) && value.length === 1 ? value[0]?.expression : undefined

    if (kind === 'string') pieces.push(readString(raw))
    else if (kind === 'nowdoc') pieces.push(String(value))
    else if (only?.kind === 'string') pieces.push(String(only.value))
    else if (kind === 'bin' && type === '.') pending.push(right, left)
    else return undefined
  }
  return pieces.join('')
}

function keyOf(text: string, key: PhpSyntax): string {
  return stringIn(key) ?? text.slice(key.loc.start.offset, key.loc.end.offset)
}

function valueEntry(text: string, key: string, span: Span, value: Span, syntax: PhpSyntax, depth: number): PhpEntry {
  const entry = { key, node: {}, start: span.start, end: span.end, value }
  if (syntax.kind === 'array' && syntax.items?.length) return finishEntry(entry, arrayGroup(text, syntax, depth + 1))

  const decoded = stringIn(syntax)
  if (decoded) return finishEntry(entry, { role: 'text', text: decoded })

  const code = text.slice(value.start, value.end)
  const blank = decoded === '' || syntax.kind === 'array' || syntax.kind === 'nullkeyword'
  return finishEntry(entry, { role: 'value', text: code, blank, node: { code } })
}

/** Where the value after a key starts, with any parentheses around it. */
function valueStart(text: string, key: PhpSyntax, operator: string): number {
  let offset = skipGap(text, key.loc.end.offset)
  while (text[offset] === ')') offset = skipGap(text, offset + 1)

  return skipGap(text, offset + operator.length)
}

function arrayGroup(text: string, array: PhpSyntax, depth: number): Pick<PhpEntry, 'role'> & Partial<PhpEntry> {
  const { start, end } = spanOf(array)
  const { items = [] } = array
  refuseDeepNesting(depth, text, start)

  let position = 0
  const children = items.map((item): PhpEntry => {
    const span = spanOf(item)
    const value = item.value as PhpSyntax
    if (item.kind !== 'entry')
      throw malformed('The file is not valid PHP: an array has an empty item.', text, span.start)

    if (item.unpack) {
      const code = text.slice(span.start, span.end)
      return { key: code, role: 'fixed', node: { code }, ...span, staysAhead: true }
    }
    if (!item.key) return valueEntry(text, String(position++), span, span, value, depth)

    const valueSpan = { start: valueStart(text, item.key, '=>'), end: span.end }
    const entry = valueEntry(text, keyOf(text, item.key), span, valueSpan, value, depth)
    if (item.key.kind !== 'string') entry.node.code = `${entry.key} ${entry.node.code ?? ''}`
    return entry
  })

  const opening = text[start] === '[' ? start : skipGap(text, start + 'array'.length)
  const group = bracketedGroup(text, { start: opening + 1, end: end - 1 }, children, position > 0)
  return { ...group, list: (position > 0 && position === items.length) || undefined }
}

/** A statement such as `$lang['menu']['open'] = 'Open';`. */
function assignedEntry(text: string, statement: PhpSyntax): PhpEntry | undefined {
  const { operator, left, right } = statement.expression ?? {}
  if (operator !== '=' || !left || !right) return undefined

  const path: string[] = []
  let place: PhpSyntax | undefined = left
  for (; place?.kind === 'offsetlookup' && place.offset; place = place.what) path.unshift(keyOf(text, place.offset))

  const variable = variableIn(place)
  const span = spanOf(statement)
  if (!variable || path.length === 0 || text[span.end - 1] !== ';') return undefined

  const start = valueStart(text, left, '=')
  const value = { start, end: start + text.slice(start, span.end - 1).trimEnd().length }
  const entry = valueEntry(text, [variable, ...path].join('\0'), span, value, right, 1)
  return Object.assign(entry, { label: path.join('.') })
}

function statementGroup(text: string, children: PhpEntry[]): Partial<PhpEntry> {
  const comments: Comment[] = []
  for (const { end } of children) skipGap(text, end, comments)
  attachComments(text, children, comments)

  const last = children.at(-1)
  return { children, inner: { start: children[0]?.start ?? 0, end: last?.after ?? last?.end ?? 0 } }
}
