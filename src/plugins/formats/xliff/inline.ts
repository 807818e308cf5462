// Inline elements stand in a text as short tags, such as `<x id="1"/>`, so that a source and its target read alike
// whatever else their attributes say. Writing puts the full elements back.
import { XmlElement, XmlText } from '@rgrove/parse-xml'
import type { Mask } from '../../../runtime/contracts/index.js'
import { escapeXml, innerOf, isWellFormed } from '../keyed/xml.js'

export interface Inline {
  text: string
  masks: Mask[]
  /** The XML of each short tag, once for each time that it occurs. */
  elements: Map<string, string[]>
}

/** These wrap text to translate. The content of the others is the original file's code. */
const WRAPPERS = new Set(['g', 'mrk', 'pc'])
const SHORT_TAG = /(<\/?[\w:]+(?: id="[^"<>]*")?\/?>)/

export function readInline(file: string, parent: XmlElement | undefined): Inline {
  const inline: Inline = { text: '', masks: [], elements: new Map() }

  function addTag(tag: string, xml: string, side?: Mask['side']): void {
    const spellings = inline.elements.get(tag) ?? []
    spellings.push(xml)
    inline.elements.set(tag, spellings)
    inline.masks.push({ start: inline.text.length, end: inline.text.length + tag.length, side })
    inline.text += tag
  }

  function readChildren({ children }: XmlElement): void {
    for (const child of children) {
      if (child instanceof XmlText) inline.text += child.text
      if (!(child instanceof XmlElement)) continue

      const { id = child.attributes.startRef ?? child.attributes.mid, mtype, translate } = child.attributes
      const name = id === undefined ? child.name : `${child.name} id="${id.replace(/["<>{}]/g, '_')}"`
      const inner = WRAPPERS.has(child.name) && mtype !== 'protected' && translate !== 'no' && innerOf(file, child)

      if (inner) {
        addTag(`<${name}>`, file.slice(child.start, inner.start), 'open')
        readChildren(child)
        addTag(`</${child.name}>`, file.slice(inner.end, child.end), 'close')
      } else {
        addTag(`<${name}/>`, file.slice(child.start, child.end))
      }
    }
  }

  if (parent) readChildren(parent)
  return inline
}

/** Spells a text with the source's elements, or else those of the translation that it replaces. */
export function spellInline(text: string, source: Inline, old: Inline): string {
  const used = new Map<string, number>()

  const xml = text
    .split(SHORT_TAG)
    .map((part) => {
      const spellings = source.elements.get(part) ?? old.elements.get(part)
      if (!spellings) return escapeXml(part)

      const count = used.get(part) ?? 0
      used.set(part, count + 1)
      return spellings[count % spellings.length]
    })
    .join('')

  return used.size === 0 || isWellFormed(xml) ? xml : escapeXml(text)
}
