// .NET's .resx, and the .resw of Windows apps.
import type { XmlElement } from '@rgrove/parse-xml'
import type { FileInfo, Format } from '../../../runtime/contracts/index.js'
import { noteOf } from '../keyed/comments.js'
import { keyedFormat } from '../keyed/format.js'
import { type Entry, finishEntry, flatOutline, type Outline } from '../keyed/outline.js'
import { declaredEncoding, elementsOf, escapeXml, groupOf, parseRoot, refuseNonXml, setContent } from '../keyed/xml.js'
import { filterMasks, refuseChangedFilter } from './file-filters.js'

/** The element that holds a string. */
type ResxNode = XmlElement | undefined
type ResxEntry = Entry<ResxNode>

const RESOURCES = { description: 'a file of .NET resources', root: 'root', entryTag: /<data\b/g }
const HEADERS = /^(resheader|\w+:schema)$/
const STRING_TYPE = /^System\.String\s*(,|$)/
/** The comment by which Microsoft's tools know a string that must not be translated. */
const LOCKED = /\{Locked\}/i
/** The properties of a control that are stored as strings, and are not shown as text. */
const SETTING =
  /\.(ImageKey|Mask|(Custom)?Format|(Min|Max)?(Width|Height)|Margin|Padding|Font\w+|FlowDirection|Visibility|Glyph|Source|\w*Uri|Key|Modifiers)$/

function dataEntry(element: XmlElement, namesControls: boolean): ResxEntry {
  const { name = '', type, mimetype } = element.attributes
  const [value = element] = elementsOf(element, 'value')
  const note = noteOf(elementsOf(element, 'comment').map(({ text }) => text))
  const text = value === element && elementsOf(element).length > 0 ? '' : value.text

  const isString = !mimetype && (!type || STRING_TYPE.test(type))
  const isSetting = name.startsWith('>>') || (namesControls && SETTING.test(name)) || LOCKED.test(note ?? '')
  const entry = { key: name, node: value, start: element.start, end: element.end, text, note, masks: filterMasks(text) }

  // .NET falls back on the neutral resources for whatever a locale lacks.
  return finishEntry(entry, { role: isString && !isSetting && text.trim() ? 'text' : 'ignored' })
}

function otherEntry({ name, attributes, start, end }: XmlElement): ResxEntry {
  const key = `<${name} ${attributes.name ?? ''}>`
  return { key, role: HEADERS.test(name) ? 'fixed' : 'ignored', node: undefined, start, end }
}

function parse(text: string, { path }: FileInfo): Outline<ResxNode> {
  if (text.trim() === '') return flatOutline(text, undefined, [])

  const root = parseRoot(text, RESOURCES)
  // A designer's file has names such as `button.Text`. In any other, `Error.Source` is a message.
  const namesControls = /\.resw$/i.test(path) || text.includes('name="&gt;&gt;')
  const entries = elementsOf(root).map((element) =>
    element.name === 'data' ? dataEntry(element, namesControls) : otherEntry(element),
  )

  return { text, root: { key: '', node: undefined, start: root.start, end: root.end, ...groupOf(text, root, entries) } }
}

export const resx: Format<Outline<ResxNode>> = {
  ...keyedFormat<ResxNode>({
    parse,
    edits: ({ entry, file, text }) => (entry.node ? [setContent(file, entry.node, escapeXml(text))] : []),
  }),
  encodingOf: declaredEncoding,
  checkTranslation: (text, form) => refuseNonXml(text) ?? refuseChangedFilter(text, form),
}
