import { parseXml, XmlComment, XmlElement, XmlError, type XmlNode } from '@rgrove/parse-xml'
import { FormatError, type Pair, type Span } from '../../../runtime/contracts/index.js'
import { refuseDeepNesting, refuseTooManyMatches, tooDeep } from '../limits.js'
import { indentAt, malformed } from '../lines.js'
import { matchAt } from '../patterns.js'
import { applyEdits, type Edit } from '../splice.js'
import { attachComments } from './comments.js'
import type { Entry, Outline } from './outline.js'

const OPEN_TAG = /<[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>/y
const ATTRIBUTE = /(?<!\s)\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')/g
const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\r': '&#13;',
  '\n': '&#10;',
  '\t': '&#9;',
}

/** Characters that XML cannot hold, even as references. */
export const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u

interface XmlKind {
  /** Such as "a property list". */
  description: string
  root: string
  /** Matches once for each entry, and has the `g` flag. */
  entryTag: RegExp
}

/** The root element. An entity that the file declares for itself stays in the text as its reference. */
export function parseRoot(text: string, { description, root: name, entryTag }: XmlKind): XmlElement {
  refuseTooManyMatches('entries', text, entryTag)
  refuseTooManyMatches('XML elements and entities', text, /<(?!\/)|&/g)

  const root = parseDocument(text)
  if (root?.name !== name) {
    throw malformed(`The file is not ${description}: its root element must be <${name}>.`, text, root?.start ?? 0)
  }

  checkDepth(root, 1, text)
  return root
}

function parseDocument(text: string): XmlElement | null {
  const declared = new Set([...text.matchAll(/<!ENTITY\s+(\S+)/g)].map(([, name]) => `&${name};`))

  try {
    return parseXml(text, {
      includeOffsets: true,
      preserveCdata: true,
      preserveComments: true,
      resolveUndefinedEntity: (entity) => (declared.has(entity) ? entity : undefined),
    }).root
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep(text)
    if (!(error instanceof XmlError)) throw error

    const [fault] = error.message.split(' (line ')
    throw new FormatError(`The file is not valid XML: ${fault}.`, { line: error.line })
  }
}

function checkDepth(element: XmlElement, depth: number, text: string): void {
  refuseDeepNesting(depth, text, element.start)
  for (const child of element.children) if (child instanceof XmlElement) checkDepth(child, depth + 1, text)
}

export function isWellFormed(content: string): boolean {
  try {
    parseXml(`<a>${content}</a>`, { ignoreUndefinedEntities: true })
    return true
  } catch {
    return false
  }
}

export function declaredEncoding(bytes: Buffer): string | undefined {
  const declared = /^<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)/.exec(bytes.toString('latin1', 0, 200))?.[1]
  // Bytes that could be read this far are not UTF-16, whatever they say.
  return declared && /^utf-?16/i.test(declared) ? undefined : declared
}

export function elementsOf(parent: XmlElement | undefined, name?: string): XmlElement[] {
  const isWanted = (child: XmlNode): child is XmlElement =>
    child instanceof XmlElement && (!name || child.name === name)
  return parent?.children.filter(isWanted) ?? []
}

function openTagEnd(text: string, element: Span): number {
  const tag = matchAt(OPEN_TAG, text, element.start)?.[0]
  return tag ? element.start + tag.length : element.end
}

/** What stands between an element's tags. Undefined for `<a/>`. */
export function innerOf(text: string, element: XmlElement): Span | undefined {
  const start = openTagEnd(text, element)
  return start === element.end ? undefined : { start, end: text.lastIndexOf('<', element.end - 1) }
}

/** An entry's fields for an element whose children are `entries`, which get the comments above them. */
export function groupOf<Node>(
  text: string,
  element: XmlElement,
  entries: Entry<Node>[],
): Pick<Entry<Node>, 'role' | 'children' | 'inner'> {
  const comments = element.children
    .filter((child) => child instanceof XmlComment)
    .map(({ start, end, content }) => ({ start, end, text: content }))

  attachComments(text, entries, comments)
  return { role: 'group', children: entries, inner: innerOf(text, element) }
}

/** A line break and the indentation of an element that starts its line. */
export function breakBefore(file: string, element: XmlElement): string {
  const indent = indentAt(file, element.start)
  return indent === undefined ? '' : `\n${indent}`
}

export function escapeXml(text: string): string {
  return text.replace(/[&<>\r]/g, (character) => ENTITIES[character] ?? character)
}

export function refuseNonXml(text: string): string | undefined {
  return NOT_XML.test(text) ? 'It holds a control character, which XML cannot store.' : undefined
}

export function setContent(text: string, element: XmlElement, content: string): Edit {
  const inner = innerOf(text, element)
  return inner
    ? { ...inner, text: content }
    : { start: element.end - 2, end: element.end, text: `>${content}</${element.name}>` }
}

/** Undefined removes the attribute. */
export function setAttribute(text: string, element: Span, name: string, value: string | undefined): Edit {
  const tag = text.slice(element.start, openTagEnd(text, element))
  const quoted = `"${value?.replace(/[&<"\r\n\t]/g, (character) => ENTITIES[character] ?? character)}"`
  const found = [...tag.matchAll(ATTRIBUTE)].find((attribute) => attribute[1] === name)

  if (!found) {
    const end = element.start + tag.replace(/\/?>$/, '').trimEnd().length
    return { start: end, end, text: value === undefined ? '' : ` ${name}=${quoted}` }
  }

  const end = element.start + found.index + found[0].length
  return value === undefined
    ? { start: end - found[0].length, end, text: '' }
    : { start: end - (found[2]?.length ?? 0), end, text: quoted }
}

/** Declares the namespaces that text copied from the source has brought into a target. */
export function withNamespaces(written: string | undefined, { source, target }: Pair<Outline>): string | undefined {
  if (written === undefined || !target?.root.inner || target.text.trim() === '') return written

  const sourceTag = source.text.slice(source.root.start, openTagEnd(source.text, source.root))
  const targetTag = written.slice(target.root.start, openTagEnd(written, target.root))

  const edits = [...sourceTag.matchAll(ATTRIBUTE)].flatMap(([, name = '', quoted = '']) => {
    const prefix = /^xmlns:([\w-]{1,100})$/.exec(name)?.[1]
    const isNeeded =
      prefix && !targetTag.includes(name) && new RegExp(`<${prefix}:|\\s${prefix}:[\\w-]+=`).test(written)
    return isNeeded ? [setAttribute(written, target.root, name, quoted.slice(1, -1))] : []
  })
  return applyEdits(written, edits)
}
