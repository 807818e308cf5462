import { isAlias, isMap, isNode, isPair, isScalar, isSeq, type Scalar, type YAMLMap, type YAMLSeq } from 'yaml'
import type { Span } from '../../../runtime/contracts/index.js'
import { attachComments, type Comment } from '../keyed/comments.js'
import { markMessageList } from '../keyed/go-messages.js'
import { type Entry, flatOutline, type Outline } from '../keyed/outline.js'
import { CATEGORIES, markPluralForms } from '../keyed/plurals.js'
import { refuseDeepNesting } from '../limits.js'
import { indentAt, malformed } from '../lines.js'
import { matchAt } from '../patterns.js'
import { yamlDocuments } from './documents.js'

export interface YamlNode {
  /** Where a map's entry spells its key. */
  name?: Span
  style?: Scalar.Type
  /** The indentation of the entry itself. */
  indent: string
  /** It stands between brackets or braces. */
  inFlow?: boolean
  anchor?: string
  /** For an alias, the entry that it repeats. */
  repeats?: YamlEntry
  /** It was made from an alias, so the file has no text to copy for it. */
  expanded?: boolean
}

export type YamlEntry = Entry<YamlNode>

const GAP = /[ \t\r\n,]|#[^\n\r]*/y
const BEFORE_EMPTY_VALUE = /[ \t]*[:-](?:[ \t]+[&!][^\s,\]}]*)*/y
const TEXT_TAGS = new Set([undefined, '!', 'tag:yaml.org,2002:str'])
/** Ruby reads these as symbols. */
const SYMBOL = /^:\w+$/

export function parseYaml(text: string): Outline<YamlNode> {
  const loneReturn = text.search(/\r(?!\n)/)
  if (loneReturn >= 0)
    throw malformed('This line ends in CR alone.', text, loneReturn, 'Save the file with LF or CRLF.')

  const [document, second] = yamlDocuments(text)
  const { contents = null, errors: [error] = [] } = document ?? {}

  if (second) throw malformed('The file holds more than one YAML document.', text, second.range[0])
  if (error) throw malformed(`The file is not valid YAML: ${error.message}.`, text, error.pos[0])

  if (contents === null || (isScalar(contents) && contents.source === '')) return flatOutline(text, { indent: '' }, [])
  if (!isMap(contents) && !isSeq(contents))
    throw malformed('The file must hold a map or a list.', text, contents.range?.[0] ?? 0)

  const root: YamlEntry = { key: '', role: 'group', node: { indent: '' }, start: 0, end: 0 }
  new TreeBuilder(text).fillGroup(root, contents, 0, 1)
  markMessageList(root)
  return { text, root }
}

class TreeBuilder {
  private readonly anchors = new Map<string, YamlEntry>()
  private readonly unfinished = new Set<YamlEntry>()

  constructor(private readonly text: string) {}

  /** `from` is where the comments above the first child may start. */
  fillGroup(group: YamlEntry, collection: YAMLMap | YAMLSeq, from: number, depth: number): void {
    const { text } = this
    const { flow = false } = collection
    const [start = 0, end = 0] = collection.range ?? []
    refuseDeepNesting(depth, text, start)

    const comments = flow ? [] : commentsBetween(text, from, start)
    const children: YamlEntry[] = []
    let offset = this.skipGap(flow ? start + 1 : start, comments)

    const indent = flow ? group.node.indent : ' '.repeat(offset - text.lastIndexOf('\n', offset) - 1)

    for (const [index, item] of collection.items.entries()) {
      const child: YamlEntry = {
        key: String(index),
        role: 'value',
        node: { indent, inFlow: flow },
        start: offset,
        end: offset,
      }
      this.fillChild(child, item, depth)
      children.push(child)
      offset = this.skipGap(child.end, comments, child)
    }
    attachComments(text, children, comments)

    // A comment at another indentation is left unattached, since an entry written at its column would be misplaced.
    for (const child of children) {
      if (!flow && child.lead !== undefined && indentAt(text, child.lead) !== indent) child.lead = undefined
    }

    const last = children.at(-1)
    const span = flow
      ? { start, end }
      : { start: children[0]?.lead ?? children[0]?.start ?? start, end: last?.after ?? last?.end ?? end }
    const list = isSeq(collection) || undefined

    Object.assign(group, { role: 'group', end: span.end, value: span, children, list, whole: list })
    Object.assign(group, flow ? { inner: { start: start + 1, end: end - 1 }, commas: true } : { inner: span, indent })
    if (isPluralMap(children)) markPluralForms(children)
  }

  private fillChild(child: YamlEntry, item: unknown, depth: number): void {
    if (!isPair(item)) {
      this.fillValue(child, item, child.start, depth)
      return
    }

    const [start = child.start, end = child.start] = (isNode(item.key) && item.key.range) || []
    if (start === end) throw malformed('A key is missing before the colon.', this.text, start)

    child.node.name = { start, end }
    child.key = isScalar(item.key) ? (item.key.source ?? '') : this.text.slice(start, end)
    child.end = end

    if (isScalar(item.key) && item.key.anchor)
      this.anchors.set(item.key.anchor, { ...child, role: 'text', text: child.key })
    if (item.value === null) Object.assign(child, { role: 'ignored' })
    else this.fillValue(child, item.value, end, depth)
  }

  private fillValue(entry: YamlEntry, node: unknown, from: number, depth: number): void {
    if (!isNode(node)) return

    const { text } = this
    const [start = 0, rawEnd = 0] = node.range ?? []
    if (node.anchor) this.anchors.set(node.anchor, entry)
    entry.node.anchor = node.anchor

    // The pair in `[a: b]` is a map without braces.
    const isBare = (isMap(node) || isSeq(node)) && node.flow && !/[[{]/.test(text[start] ?? '')
    if ((isMap(node) || isSeq(node)) && node.items.length > 0 && !isBare) {
      this.unfinished.add(entry)
      this.fillGroup(entry, node, from, depth + 1)
      this.unfinished.delete(entry)
      return
    }

    if (start === rawEnd) {
      const end = from + (matchAt(BEFORE_EMPTY_VALUE, text, from)?.[0].length ?? 0)
      Object.assign(entry, { end, value: { start: end, end }, text: 'null', blank: true })
      return
    }

    let end = rawEnd
    while (/[\r\n]/.test(text[end - 1] ?? '')) end--
    Object.assign(entry, { end, value: { start, end }, text: text.slice(start, end) })

    if (isAlias(node)) {
      entry.node.repeats = this.anchoredAs(node.source, start)
    } else if (isScalar(node)) {
      const { value, tag, type } = node
      const isText =
        typeof value === 'string' && value !== '' && TEXT_TAGS.has(tag) && !(type === 'PLAIN' && SYMBOL.test(value))

      entry.node.style = type
      Object.assign(entry, isText ? { role: 'text', text: value } : { blank: value === '' || value === null })
    } else {
      entry.blank = !isBare
    }
  }

  private anchoredAs(name: string, offset: number): YamlEntry {
    const entry = this.anchors.get(name)
    if (!entry) throw malformed(`The alias *${name} has no anchor before it.`, this.text, offset)
    if (this.unfinished.has(entry))
      throw malformed(`The alias *${name} stands inside what it repeats.`, this.text, offset)

    return entry
  }

  /** Returns where the next entry starts, and notes the comments and the comma on the way. */
  private skipGap(from: number, comments: Comment[], previous?: YamlEntry): number {
    let offset = from

    for (GAP.lastIndex = offset; GAP.test(this.text); offset = GAP.lastIndex) {
      const character = this.text[offset]
      if (character === '#')
        comments.push({ start: offset, end: GAP.lastIndex, text: this.text.slice(offset + 1, GAP.lastIndex) })
      if (character === ',' && previous) Object.assign(previous, { comma: offset, after: offset + 1 })
    }
    return offset
  }
}

function commentsBetween(text: string, from: number, to: number): Comment[] {
  return Array.from(text.slice(from, to).matchAll(/(?<=^|\s)#([^\n\r]*)/g), ({ index, 0: whole, 1: said = '' }) => ({
    start: from + index,
    end: from + index + whole.length,
    text: said,
  }))
}

function isPluralMap(entries: readonly YamlEntry[]): boolean {
  const counts = entries.length > 1 || /\bcount\b/.test(entries[0]?.text ?? '')
  return counts && entries.every(({ key, children }) => CATEGORIES.includes(key) && !children)
}
