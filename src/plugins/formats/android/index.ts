import type { XmlElement } from '@rgrove/parse-xml'
import type { Fault, FileInfo, Format, Pair } from '../../../runtime/contracts/index.js'
import { keyedFormat } from '../keyed/format.js'
import { byKey, type Entry, finishEntry, flatOutline, type Outline, withChildren } from '../keyed/outline.js'
import { markPluralForms } from '../keyed/plurals.js'
import { formattedIfPrintf } from '../keyed/printf.js'
import type { Rewrite, Sides } from '../keyed/syntax.js'
import {
  declaredEncoding,
  elementsOf,
  groupOf,
  innerOf,
  parseRoot,
  setAttribute,
  setContent,
  withNamespaces,
} from '../keyed/xml.js'
import { refuseLongSpelling } from '../limits.js'
import type { Edit } from '../splice.js'
import { hasUnnumberedArguments, passesForTimeFormat } from './compiler.js'
import { readComposeContent, readContent, type StyledText, spellContent } from './text.js'

/** An element that holds a string. */
type AndroidNode = { element: XmlElement; content: StyledText } | undefined
type AndroidEntry = Entry<AndroidNode>

const RESOURCES = { description: 'a file of Android resources', root: 'resources', entryTag: /<(?:string|item)\b/g }
const IN_VALUES_FOLDER = /(^|\/)values[^/]*\/[^/]+$/
const RESOURCE_NAME = /\sname\s*=\s*["']([^"'<>]+)/g
const REFERENCE = /^\s*(@(null|empty|\*?([\w.]+:)?\w+\/[\w.]+)|\?[\w.:/]+)\s*$/

function stringEntry(file: string, element: XmlElement, key: string, compose: boolean): AndroidEntry {
  const { start, end } = element
  refuseLongSpelling(file, start, end)

  const content = compose ? readComposeContent(element) : readContent(file, element)
  const value = innerOf(file, element) ?? { start: end, end }
  const xml = file.slice(value.start, value.end)
  const entry = { key, node: { element, content }, start, end, value }

  if (content.text === '' || (!compose && REFERENCE.test(xml)))
    return finishEntry(entry, {
      role: 'value',
      text: xml.trim() || (compose ? '<![CDATA[]]>' : '""'),
      blank: content.text === '',
    })

  const variables = compose || element.attributes.formatted === 'false' ? undefined : formattedIfPrintf(content.text)
  const fault = compose ? undefined : compilerFault(element, content)
  return finishEntry(entry, { role: 'text', text: content.text, masks: content.masks, variables, fault })
}

/** aapt2 checks the arguments of a `<string>`, unless that has styling tags or asks it not to. */
function lacksUnformatted({ name, attributes }: XmlElement, text: string, { tags }: StyledText): boolean {
  return name === 'string' && attributes.formatted !== 'false' && tags.size === 0 && hasUnnumberedArguments(text)
}

function compilerFault(element: XmlElement, content: StyledText): Fault | undefined {
  if (content.hasBareApostrophe)
    return { check: 'apostrophe', severity: 'error', reason: 'it has an apostrophe with no backslash before it' }
  if (!lacksUnformatted(element, content.text, content) || passesForTimeFormat(content.text)) return undefined

  const reason = 'it has several % signs, and neither numbers for them nor formatted="false"'
  return { check: 'syntax', severity: 'error', reason }
}

function resourceEntry(file: string, element: XmlElement, compose: boolean): AndroidEntry {
  const { start, end, name: kind } = element
  const { name = '', product = 'default', translatable } = element.attributes
  const label = product === 'default' ? name : `${name} (${product})`
  const key = `${kind} ${label}`

  if (kind === 'string') {
    const entry = Object.assign(stringEntry(file, element, key, compose), { label })
    // Android falls back on the default resources for these.
    return entry.role === 'value' || translatable === 'false' ? finishEntry(entry, { role: 'ignored' }) : entry
  }

  const resource = { key, label, node: undefined, start, end }
  if (translatable === 'false' || (kind !== 'plurals' && kind !== 'string-array'))
    return finishEntry(resource, { role: 'ignored' })

  const list = kind === 'string-array' || undefined
  const items = elementsOf(element, 'item').map((item, index) =>
    stringEntry(file, item, list ? String(index) : (item.attributes.quantity ?? ''), compose),
  )
  if (!list) markPluralForms(items)

  return finishEntry(resource, { ...groupOf(file, element, items), list, whole: list })
}

function parse(text: string, { path }: FileInfo): Outline<AndroidNode> {
  if (text.trim() === '') return flatOutline(text, undefined, [])

  const resources = parseRoot(text, RESOURCES)
  const compose = /(^|\/)composeResources\//.test(path)
  const entries = elementsOf(resources).map((element) => resourceEntry(text, element, compose))
  const { start, end } = resources

  return { text, root: { key: '', node: undefined, start, end, ...groupOf(text, resources, entries) } }
}

/** Android merges a folder's files, so a target may hold strings that the source keeps in another file. */
function adapt({ source, target }: Sides<AndroidNode>, pair: Pair<Outline<AndroidNode>>): Sides<AndroidNode> {
  const wanted = byKey(source.root.children)
  const isStray = ({ key, role }: AndroidEntry): boolean => role !== 'ignored' && !wanted.has(key)
  if (!target?.root.children?.some(isStray) || !IN_VALUES_FOLDER.test(pair.targetPath ?? '')) return { source, target }

  const siblings = pair.sourceSiblings?.()
  const names = new Set(siblings?.flatMap((text) => Array.from(text.matchAll(RESOURCE_NAME), ([, name]) => name)))
  const mayBeElsewhere = ({ label = '' }: AndroidEntry): boolean => !siblings || names.has(label.split(' ')[0])

  return {
    source,
    target: withChildren(target, (entry) =>
      isStray(entry) && mayBeElsewhere(entry) ? { ...entry, local: true } : entry,
    ),
  }
}

function edits({ entry, model, file, key, text }: Rewrite<AndroidNode>): Edit[] {
  if (!entry.node || !model.node) return []

  const { element, content } = entry.node
  const oldXml = file.slice(entry.value?.start, entry.value?.end)
  const value = setContent(
    file,
    element,
    model.role === 'value' ? text : spellContent(text, model.node.content, content, oldXml),
  )

  if (!content.compose && lacksUnformatted(element, text, model.node.content))
    return [setAttribute(file, element, 'formatted', 'false'), value]

  return key === entry.key ? [value] : [setAttribute(file, element, 'quantity', key), value]
}

const keyed = keyedFormat<AndroidNode>({ parse, adapt, edits })

export const android: Format<Outline<AndroidNode>> = {
  ...keyed,
  write: (pair, changes) => withNamespaces(keyed.write(pair, changes), pair),
  encodingOf: declaredEncoding,
}
