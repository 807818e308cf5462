import type { XmlElement } from '@rgrove/parse-xml'
import type { Format } from '../../../runtime/contracts/index.js'
import { keyedFormat } from '../keyed/format.js'
import { childOf, type Entry, finishEntry, flatOutline, type Outline } from '../keyed/outline.js'
import { markPluralForms } from '../keyed/plurals.js'
import { formattedIfPrintf } from '../keyed/printf.js'
import { declaredEncoding, elementsOf, escapeXml, groupOf, parseRoot, refuseNonXml, setContent } from '../keyed/xml.js'
import { malformed } from '../lines.js'
import { isOnlySubstitutions } from './common.js'

type PlistNode = { name: XmlElement; value: XmlElement } | undefined
type PlistEntry = Entry<PlistNode>

const PLIST = { description: 'a property list', root: 'plist', entryTag: /<key\b/g }
const FORMAT_KEY = 'NSStringLocalizedFormatKey'
const RULE_KEY = 'NSStringFormatSpecTypeKey'
const SETTINGS = new Set([RULE_KEY, 'NSStringFormatValueTypeKey'])

function dictEntries(file: string, dict: XmlElement): PlistEntry[] {
  const elements = elementsOf(dict)

  return elements.flatMap((name, index) => {
    if (index % 2 === 1) return []

    const value = elements[index + 1]
    if (name.name !== 'key' || !value || value.name === 'key') {
      throw malformed('A <dict> must hold pairs of a <key> and a value.', file, name.start)
    }
    return [pairEntry(file, name, value)]
  })
}

function pairEntry(file: string, name: XmlElement, value: XmlElement): PlistEntry {
  const key = name.text
  const entry = { key, node: { name, value }, start: name.start, end: value.end }

  if (value.name === 'dict') {
    const children = dictEntries(file, value)
    const rule = children.find((child) => child.key === RULE_KEY)?.text
    if (rule === 'NSStringPluralRuleType') markPluralForms(children)

    // A locale's format string may use variables of its own.
    const whole = children.some((child) => child.key === FORMAT_KEY)
    return finishEntry(entry, { ...groupOf(file, value, children), whole, local: rule !== undefined })
  }

  const { text } = value
  if (value.name !== 'string' || text === '') return finishEntry(entry, { role: 'fixed', blank: true })
  if (SETTINGS.has(key)) return finishEntry(entry, { role: 'fixed', text })

  const role = key === FORMAT_KEY && isOnlySubstitutions(text) ? 'value' : 'text'
  return finishEntry(entry, {
    role,
    text,
    label: key === FORMAT_KEY ? '' : undefined,
    variables: formattedIfPrintf(text),
  })
}

function parse(text: string): Outline<PlistNode> {
  if (text.trim() === '') return flatOutline(text, undefined, [])

  const plist = parseRoot(text, PLIST)
  const [dict] = elementsOf(plist, 'dict')
  if (!dict) throw malformed('The property list must hold a <dict>.', text, plist.start)

  const { start, end } = dict
  return { text, root: { key: '', node: undefined, start, end, ...groupOf(text, dict, dictEntries(text, dict)) } }
}

export const stringsdict: Format<Outline<PlistNode>> = {
  ...keyedFormat<PlistNode>({
    parse,
    explicitZero: true,
    textsOf: (found) => [(childOf(found, 'other') ?? found).text ?? ''],

    edits({ entry, file, key, text }) {
      if (!entry.node) return []

      const value = setContent(file, entry.node.value, escapeXml(text))
      return key === entry.key ? [value] : [setContent(file, entry.node.name, key), value]
    },
  }),

  encodingOf: declaredEncoding,
  checkTranslation: refuseNonXml,
}
