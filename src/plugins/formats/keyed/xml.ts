import { parseXml, XmlComment, XmlElement } from '@rgrove/parse-xml'
import type { Pair, Span } from '../../../runtime/contracts/index.js'
import { escapeAttribute, NOT_XML, parseXmlDocument } from '../../../runtime/contracts/xml.js'
import { refuseDeepNesting, refuseTooManyMatches, tooDeep } from '../limits.js'
import { indentAt, malformed } from '../lines.js'
import { matchAt } from '../patterns.js'
import { applyEdits, type Edit } from '../splice.js'
import { attachComments } from './comments.js'
import type { Entry, Outline } from './outline.js'

export { declaredEncoding, elementsOf, escapeXml, NOT_XML } from '../../../runtime/contracts/xml.js'

const OPEN_TAG = /<[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>/y
const ATTRIBUTE = /(?<!\s)\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')/g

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
    return parseXmlDocument(text, {
      includeOffsets: true,
      preserveCdata: true,
      preserveComments: true,
      resolveUndefinedEntity: (entity) => (declared.has(entity) ? entity : undefined),
    })
  } catch (error) {
    throw error instanceof RangeError ? tooDeep(text) : error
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
  const quoted = `"${escapeAttribute(value ?? '')}"`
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
