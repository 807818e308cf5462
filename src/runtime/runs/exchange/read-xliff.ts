// Reads the rows from XLIFF 1.2 as CAT tools hand it back: segmented, with other states, prefixes and inline elements.
import { XmlElement, XmlText } from '@rgrove/parse-xml'
import { FormatError, LIMITS } from '../../contracts/index.js'
import { elementsOf, parseXmlDocument } from '../../contracts/xml.js'
import type { ReturnedRow } from './rows.js'
import { CHARACTER_TYPE } from './write-xliff.js'

const APPROVED_STATES = ['signed-off', 'final']
const UNTRANSLATED_STATES = ['', 'new', 'needs-translation']
/** These stand for a piece of the original. Any other inline element only wraps text. */
const CODES = ['ph', 'x', 'bpt', 'ept', 'bx', 'ex', 'it']
const CHARACTER = new RegExp(`^${CHARACTER_TYPE}([\\da-f]{4})$`, 'i')

interface InlineText {
  text: string
  /** The spelling of each code, by its id. */
  codes: Map<string, string>
  hasUnknownCode: boolean
  /** Whether each segment has any text. */
  segments: boolean[]
}

export function readXliff(text: string): ReturnedRow[] {
  try {
    return rowsOf(parseXmlDocument(text.trimStart()))
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    throw new FormatError(`The file is nested more than ${LIMITS.nesting} deep.`, { line: 1 })
  }
}

function rowsOf(root: XmlElement | null): ReturnedRow[] {
  if (!root || localName(root) !== 'xliff' || root.attributes.version?.startsWith('2')) {
    throw new FormatError('The file is not XLIFF 1.2.', {
      line: 1,
      hint: 'Have the tool save it in the format in which `dragoman review export` wrote it.',
    })
  }

  return childrenOf(root, 'file').flatMap((file) => {
    const { original = '', 'target-language': locale = '' } = file.attributes
    return childrenOf(file, 'body')
      .flatMap(unitsIn)
      .map((unit) => rowOf(unit, original, locale))
  })
}

function unitsIn(parent: XmlElement): XmlElement[] {
  return elementsOf(parent).flatMap((child) => {
    if (localName(child) === 'group') return unitsIn(child)
    return localName(child) === 'trans-unit' ? [child] : []
  })
}

function rowOf(unit: XmlElement, file: string, locale: string): ReturnedRow {
  const { id = '', resname = id, approved } = unit.attributes
  const [targetElement] = childrenOf(unit, 'target')
  const { state = '' } = targetElement?.attributes ?? {}

  const source = readInline(childrenOf(unit, 'source')[0])
  const target = readInline(targetElement, source.codes)
  const isApproved = approved === 'yes' || APPROVED_STATES.includes(state)

  // Tools fill the target of what nobody has translated with its source, or with empty segments between its codes.
  const isCopy = target.text === source.text && !isApproved && UNTRANSLATED_STATES.includes(state)
  const isEmpty = isCopy || (target.segments.length > 0 && !target.segments.includes(true))

  return {
    id,
    place: `The unit "${id}"`,
    file,
    locale,
    key: resname,
    source: source.text,
    translation: isEmpty ? '' : target.text,
    isApproved,
    fault: isEmpty ? undefined : faultOf(target),
  }
}

function faultOf({ segments, hasUnknownCode }: InlineText): string | undefined {
  if (segments.includes(false)) return 'Only some of its segments are translated.'
  return hasUnknownCode ? 'It has an empty tag that its source lacks.' : undefined
}

/** `known` has the source's codes, for a tool that keeps only their ids in the target. */
function readInline(element: XmlElement | undefined, known?: ReadonlyMap<string, string>): InlineText {
  const inline: InlineText = { text: '', codes: new Map(), hasUnknownCode: false, segments: [] }

  function addCode({ attributes: { id = '', ctype = '', 'equiv-text': equivalent }, text }: XmlElement): void {
    const character = CHARACTER.exec(ctype)?.[1]
    const spelling = character
      ? String.fromCharCode(Number.parseInt(character, 16))
      : text || known?.get(id) || equivalent

    inline.text += spelling ?? ''
    if (spelling) inline.codes.set(id, spelling)
    else inline.hasUnknownCode = true
  }

  function addChildren({ children }: XmlElement): void {
    for (const child of children) {
      if (child instanceof XmlText) inline.text += child.text
      if (!(child instanceof XmlElement)) continue

      const { mtype } = child.attributes
      const lengthBefore = inline.text.length
      if (CODES.includes(localName(child))) addCode(child)
      // Trados keeps the words that a tracked change has deleted.
      else if (mtype !== 'x-sdl-deleted') addChildren(child)

      if (mtype === 'seg') inline.segments.push(inline.text.length > lengthBefore)
    }
  }

  if (element) addChildren(element)
  return inline
}

/** A tool's own elements have a prefix of their own, even where they share a name with XLIFF's. */
function childrenOf(parent: XmlElement, name: string): XmlElement[] {
  return elementsOf(parent, parent.name.slice(0, parent.name.indexOf(':') + 1) + name)
}

function localName({ name }: XmlElement): string {
  return name.slice(name.indexOf(':') + 1)
}
