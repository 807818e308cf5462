// Front matter as a tree of fields. The values that readers see are translated, and the rest is copied.
import { isMap, isScalar, isSeq, type ParsedNode } from 'yaml'
import { FormatError, type Span } from '../../../runtime/contracts/index.js'
import type { Field } from '../keyless/page.js'
import { linesIn, malformed } from '../lines.js'
import { masksOf, matchAt } from '../patterns.js'
import { yamlDocuments } from '../yaml/documents.js'
import { TEMPLATE } from './directives.js'
import { isShownKey } from './front-matter-keys.js'
import { stringIn } from './front-matter-values.js'
import { type Leaf, proseSlot } from './slot.js'

interface FrontMatter {
  end: number
  /** One for each block, in order. */
  leaves: Leaf[]
  root?: Field
}

/** A string, where it stands with its quotes. */
interface Value extends Span {
  /** The keys that lead to it, such as `hero.actions[].text`. */
  path: string
  text: string
}

const MASKED = new RegExp(String.raw`${TEMPLATE}|\x60[^\x60\n]+\x60|<\/?[A-Za-z][\w-]*(?:\s[^<>]*)?\/?>`, 'g')
const DASH = /^ *-(?=\s|$)/gm
const TOML_LINE = /^[ \t]*(?:(\[\[?)([^[\]\n]+)\]|([\w"'-][\w."' \t-]*)=[ \t]*)/gm
/** A string, a comment, or what opens or ends a value. */
const TOML_TOKEN = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*|[[\]{}\n]/g

/** Gathers the leaves as the fields are met. Each line belongs to one, so a field's block has its leaf's index. */
class FieldReader {
  readonly leaves: Leaf[] = []
  layout: unknown
  private readonly text: string
  private readonly language: 'yaml' | 'toml'

  constructor(text: string, language: 'yaml' | 'toml') {
    this.text = text
    this.language = language
  }

  lineStart(offset: number): number {
    return this.text.lastIndexOf('\n', offset - 1) + 1
  }

  /** Adds the field to its siblings, after the comments above it. */
  add(siblings: Field[], span: Span, field: Omit<Field, 'children'>, value?: Value): Field {
    const above = { start: this.leaves.at(-1)?.end ?? 0, end: this.lineStart(span.start) }
    const comments = linesIn(this.text, above).filter((line) => line.start >= above.start && line.text.trim() !== '')

    for (const { start, end } of comments) {
      const block = this.leaves.push({ start, end, kind: '#' }) - 1
      siblings.push({ name: `# ${field.name ?? ''}`, shape: 'line', block, children: [] })
    }

    const leaf = this.leafOf(span, value)
    const shape = leaf.slots ? 'value' : field.shape
    const added = { ...field, shape, block: this.leaves.push(leaf) - 1, children: [] }
    siblings.push(added)
    return added
  }

  private leafOf(span: Span, value: Value | undefined): Leaf {
    const lineEnd = this.text.indexOf('\n', span.end)
    const leaf = { start: span.start, end: lineEnd < 0 ? span.end : lineEnd, kind: 'field' }
    if (value === undefined) return leaf

    const { path, text } = value
    if (isShownKey(path, text, this.layout)) {
      const slot = proseSlot('meta', value, { text, masks: masksOf(text, MASKED) ?? [] })
      return { ...leaf, slots: [Object.assign(slot, { language: this.language })] }
    }

    const at = this.text.slice(value.start, value.end).indexOf(text)
    const start = value.start + at - this.lineStart(span.start)
    return at < 0 ? leaf : { ...leaf, setting: { path, start, end: start + text.length } }
  }
}

/** `yaml` is the file up to the closing fence, with the opening one blanked, so its offsets are the file's. */
function readYaml(yaml: string, root: Field, reader: FieldReader): boolean {
  const [document] = yamlDocuments(yaml)
  const { contents = null, errors: [error] = [] } = document ?? {}

  // Text between two rules is not front matter.
  if (!/^[\w"'-]+:(\s|$)/m.test(yaml) && (error || (contents !== null && !isMap(contents)))) return false
  if (error) {
    const offset = Math.min(error.pos[0], yaml.length - 1)
    throw malformed(`The front matter is not valid YAML: ${error.message}.`, yaml, offset)
  }

  const leadAt = (offset: number): string => yaml.slice(reader.lineStart(offset), offset)
  const endOf = ({ range: [start, end] }: ParsedNode): number => start + yaml.slice(start, end).trimEnd().length

  /** Whether each of its entries starts a line, and so can be a field. */
  function isNested(node: ParsedNode | null): boolean {
    if (isSeq(node)) return !node.flow && /^ *$/.test(leadAt(node.range[0]))
    if (!isMap(node) || node.flow) return false

    return node.items.every(({ key }) => isScalar(key) && /^ *(- +)?$/.test(leadAt(key.range[0])))
  }

  function addEntry(parent: Field, name: string | undefined, head: Span, node: ParsedNode | null, path: string): void {
    const lead = leadAt(head.start)
    const field = { name, column: lead.length, bearsDash: lead.includes('-') }

    if (node && isNested(node)) {
      const shape = isSeq(node) ? 'list' : 'map'
      addChildren(reader.add(parent.children, head, { ...field, shape }), node, path)
      return
    }

    const end = node && endOf(node) > node.range[0] ? endOf(node) : head.end
    const text = isScalar(node) && typeof node.value === 'string' ? node.value.trim() : undefined
    const value = node && text !== undefined ? { start: node.range[0], end, path, text } : undefined
    reader.add(parent.children, { start: head.start, end }, { ...field, shape: 'line' }, value)

    const leaf = reader.leaves.at(-1)
    if (leaf && !value) leaf.holdsWords = showsWords(node, path)
  }

  /** For what stands inside `{ }` or `[ ]`, which is copied. */
  function showsWords(node: ParsedNode | null, path: string): boolean {
    if (isSeq(node)) return node.items.some((item) => showsWords(item, `${path}[]`))
    if (isMap(node)) return node.items.some(({ key, value }) => showsWords(value, `${path}.${key}`))

    return isScalar(node) && typeof node.value === 'string' && isShownKey(path, node.value, reader.layout)
  }

  function addItem(list: Field, item: ParsedNode, path: string): void {
    matchAt(DASH, yaml, reader.leaves.at(-1)?.end ?? 0)
    const dash = DASH.lastIndex - 1

    if (!isMap(item) || !isNested(item) || reader.lineStart(item.range[0]) > dash) {
      addEntry(list, undefined, { start: dash, end: dash + 1 }, item, path)
      return
    }

    const field: Field = { shape: 'item', column: leadAt(dash).length, children: [] }
    list.children.push(field)
    // In a page's `head`, what the content is depends on the tag.
    addChildren(field, item, path === 'head[]' ? `head[${item.get('tag')}]` : path)
  }

  function addChildren(parent: Field, node: ParsedNode, path: string): void {
    for (const item of isSeq(node) ? node.items : []) addItem(parent, item, `${path}[]`)

    for (const { key, value } of isMap(node) ? node.items : []) {
      const name = String(isScalar(key) ? key.value : key)
      addEntry(parent, name, { start: key.range[0], end: key.range[1] }, value, path ? `${path}.${name}` : name)
    }
  }

  if (isMap(contents) && isNested(contents)) {
    reader.layout = contents.get('layout')
    addChildren(root, contents, '')
  }
  return true
}

function tomlValueEnd(toml: string, start: number): number {
  let depth = 0

  for (let token = matchAt(TOML_TOKEN, toml, start); token; token = TOML_TOKEN.exec(toml)) {
    if (/^[[{]/.test(token[0])) depth++
    else if (/^[\]}]/.test(token[0])) depth--
    else if (depth <= 0 && /^[\n#]/.test(token[0])) return start + toml.slice(start, token.index).trimEnd().length
  }
  return toml.trimEnd().length
}

function readToml(toml: string, root: Field, reader: FieldReader): void {
  // The keys outside any table form a group, which keeps them above the tables.
  let table: Field = { name: '', shape: 'map', children: [] }
  let prefix = ''
  root.children.push(table)

  for (let line = matchAt(TOML_LINE, toml, 0); line; ) {
    const { 0: head, 1: brackets, 2: title = '', 3: key = '', index } = line
    const name = (title || key).replace(/["'\s]/g, '')
    const start = index + head.length
    const end = brackets ? start : tomlValueEnd(toml, start)

    if (brackets) {
      table = reader.add(root.children, { start: index, end }, { name: brackets + name, shape: 'map' })
      prefix = brackets === '[' ? `${name}.` : `${name}[].`
    } else {
      // TOML's escapes are among YAML's, and neither has any between single quotes.
      const quoted = toml.slice(start, end)
      const text = /^(["'])(?!\1).*\1$/.test(quoted) ? stringIn(quoted) : undefined
      const value = text ? { start, end, path: prefix + name, text } : undefined
      reader.add(table.children, { start: index, end }, { name, shape: 'line' }, value)
    }
    line = matchAt(TOML_LINE, toml, Math.max(end, start))
  }
}

export function readFrontMatter(text: string): FrontMatter {
  const none = { end: 0, leaves: [] }
  const [opening, fence = ''] = /^\s*?(?<![^\r\n])(---|\+\+\+)[ \t]*(?:\r\n?|\n)/.exec(text.slice(0, 200)) ?? []
  if (opening === undefined) return none

  const closing = (fence === '---' ? /^(---|\.\.\.)[ \t]*$/m : /^\+\+\+[ \t]*$/m).exec(text.slice(opening.length))
  if (closing === null) {
    if (!/^(title|description) ?[:=] /.test(text.slice(opening.length, opening.length + 20))) return none
    throw new FormatError(`The front matter has no closing "${fence}".`, { line: 1 })
  }

  const bodyEnd = opening.length + closing.index
  const end = bodyEnd + closing[0].length
  const content = (opening.replace(/[^\r\n]/g, ' ') + text.slice(opening.length, bodyEnd)).replace(/\r(?!\n)/g, '\n')
  const reader = new FieldReader(content, fence === '---' ? 'yaml' : 'toml')
  const start = opening.indexOf(fence)
  const root = reader.add([], { start, end: start + fence.length }, { name: fence, shape: fence })

  if (fence === '+++') readToml(content, root, reader)
  else if (!readYaml(content, root, reader)) return none

  reader.add(root.children, { start: bodyEnd, end }, { name: '\n', shape: 'line', closes: true })
  return { end, leaves: reader.leaves, root }
}
