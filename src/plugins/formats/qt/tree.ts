import type { XmlElement } from '@rgrove/parse-xml'
import { noteOf } from '../keyed/comments.js'
import { type Entry, flatOutline, type Outline, withDistinctKeys } from '../keyed/outline.js'
import { elementsOf, groupOf, parseRoot } from '../keyed/xml.js'
import { readText } from './text.js'

export interface QtMessage {
  isPlural: boolean
  translation: XmlElement | undefined
  /** The translation's text, or that of each of its plural forms. */
  texts: string[]
  /** The key that it had before lupdate found it gone from the code. */
  retiredKey?: string
}

export type QtNode = { element: XmlElement; message?: QtMessage; plural?: string } | undefined
export type QtEntry = Entry<QtNode>
export type QtCatalog = Outline<QtNode>

const CATALOG = { description: 'a Qt translation file', root: 'TS', entryTag: /<message\b/g }

export function parseCatalog(text: string): QtCatalog {
  if (text.trim() === '') return flatOutline(text, undefined, [])

  const root = parseRoot(text, CATALOG)
  const contexts = elementsOf(root).map((element): QtEntry => {
    if (element.name !== 'context') return fixedEntry(element)

    const name = readText(elementsOf(element, 'name')[0])
    const entries = elementsOf(element).map((own) => (own.name === 'message' ? messageEntry(own) : fixedEntry(own)))
    return groupEntry(text, element, name, withoutRepeats(entries))
  })
  return { text, root: groupEntry(text, root, '', contexts) }
}

function groupEntry(text: string, element: XmlElement, key: string, entries: QtEntry[]): QtEntry {
  const { start, end } = element
  return { key, node: { element }, start, end, ...groupOf(text, element, withDistinctKeys(entries)) }
}

/** Of two messages that are alike, lrelease takes the first. */
function withoutRepeats(entries: QtEntry[]): QtEntry[] {
  const seen = new Set<string>()

  for (const entry of entries) {
    if (seen.has(entry.key)) entry.role = 'ignored'
    seen.add(entry.key)
  }
  return entries
}

function fixedEntry({ name, start, end }: XmlElement): QtEntry {
  return { key: `\0${name}`, role: 'fixed', node: undefined, start, end }
}

function messageEntry(element: XmlElement): QtEntry {
  const parts = new Map(elementsOf(element).map((part) => [part.name, part]))
  const text = readText(parts.get('source'))
  const context = readText(parts.get('comment')) || undefined
  const { id } = element.attributes
  const key = id || (context ? `${text}\x04${context}` : text)

  const translation = parts.get('translation')
  const type = translation?.attributes.type
  const isRetired = type === 'vanished' || type === 'obsolete'
  const isPlural = element.attributes.numerus === 'yes'
  const texts = isPlural ? elementsOf(translation, 'numerusform').map(readText) : [readText(translation)]
  const doubt = parts.has('oldsource') ? 'guessed' : 'unsure'

  return {
    key: isRetired ? `\0retired ${key}` : key,
    label: context && !id ? `${text} (${context})` : undefined,
    role: isRetired ? 'ignored' : 'text',
    node: { element, message: { isPlural, translation, texts, retiredKey: isRetired ? key : undefined } },
    start: element.start,
    end: element.end,
    text,
    context,
    note: parts.has('extracomment') ? noteOf([readText(parts.get('extracomment'))]) : undefined,
    draft: type === 'unfinished' && texts.some(Boolean) ? doubt : undefined,
  }
}
