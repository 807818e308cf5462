import type { XmlElement } from '@rgrove/parse-xml'
import { localeKey } from '../../../runtime/contracts/index.js'
import { noteOf } from '../keyed/comments.js'
import {
  type Entry,
  finishEntry,
  flatOutline,
  type Outline,
  type PluralMark,
  withDistinctKeys,
} from '../keyed/outline.js'
import { elementsOf, groupOf, parseRoot } from '../keyed/xml.js'
import { malformed } from '../lines.js'
import { type Inline, readInline } from './inline.js'

/** A `<trans-unit>` of XLIFF 1.2, or a `<segment>` of 2.0. */
export interface XliffSegment {
  source: XmlElement
  sourceXml: string
  target: XmlElement | undefined
  /** What to translate. */
  original: Inline
  translation: Inline
}

export type XliffNode = { element: XmlElement; segment?: XliffSegment } | undefined
export type XliffEntry = Entry<XliffNode>

interface Scope {
  file: string
  /** Targets in the source language are the text to translate, and sources are then keys. */
  targetsAreSources: boolean
  translatable: boolean
}

export const REVIEW_SUBSTATE = 'dragoman:needs-review'

const XLIFF = { description: 'XLIFF', root: 'xliff', entryTag: /<(?:trans-unit|segment|group)\b/g }
/** How Xcode names the plural forms of a `.stringsdict` and of a string catalog. */
const XCODE_PLURAL =
  /^(\/.*:dict\/(?=\w+:dict\/:string$)|.*\|==\|(?:.*\.)?plural\.)(zero|one|two|few|many|other)(:dict\/:string)?$/s
/** Bounds that pattern's backtracking. */
const LONGEST_PLURAL_ID = 4000
const UNTRANSLATED = /^(new|needs-translation|initial)$/

export function parseXliff(text: string): Outline<XliffNode> {
  if (text.trim() === '') return flatOutline(text, undefined, [])

  const root = parseRoot(text, XLIFF)
  const files = elementsOf(root, 'file').map((file, _, all) => {
    const { 'source-language': from = root.attributes.srcLang, 'target-language': to = root.attributes.trgLang } =
      file.attributes
    const scope = {
      file: text,
      targetsAreSources: !!from && localeKey(from) === localeKey(to ?? ''),
      translatable: true,
    }
    const [body = file] = elementsOf(file, 'body')
    const key = file.attributes.original ?? file.attributes.id ?? ''

    return { ...entryOf(file, key), ...groupIn(body, scope), label: all.length === 1 ? '' : key }
  })
  return { text, root: { ...entryOf(root, ''), ...groupOf(text, root, withDistinctKeys(files)) } }
}

function entryOf(element: XmlElement, key: string): Pick<XliffEntry, 'key' | 'node' | 'start' | 'end'> {
  return { key, node: { element }, start: element.start, end: element.end }
}

function groupIn(parent: XmlElement, outer: Scope): Pick<XliffEntry, 'role' | 'children' | 'inner'> {
  const entries = elementsOf(parent).flatMap((element): XliffEntry[] => {
    const { id, resname, name, translate } = element.attributes
    const key = id ?? resname ?? name ?? ''
    const scope = within(within(outer, parent.attributes.translate), translate)

    if (element.name === 'group')
      return [{ ...entryOf(element, `group ${key}`), ...groupIn(element, scope), label: '' }]
    if (element.name === 'trans-unit') return [Object.assign(segmentEntry(element, key, scope), notesOf(element))]
    return element.name === 'unit' ? [unitEntry(element, key, scope)] : []
  })

  markXcodePlurals(entries)
  return groupOf(outer.file, parent, withDistinctKeys(entries))
}

function within(scope: Scope, translate: string | undefined): Scope {
  return translate ? { ...scope, translatable: translate !== 'no' } : scope
}

function unitEntry(unit: XmlElement, key: string, scope: Scope): XliffEntry {
  const notes = notesOf(elementsOf(unit, 'notes')[0])
  const isSingle = elementsOf(unit, 'segment').length === 1

  const parts = elementsOf(unit).flatMap((part): XliffEntry[] => {
    const { id = part.name } = part.attributes
    const xml = scope.file.slice(part.start, part.end).replace(/>\s+</g, '><')

    if (part.name === 'segment') return [Object.assign(segmentEntry(part, isSingle ? '' : id, scope), notes)]
    if (part.name === 'originalData') return [{ ...entryOf(part, id), role: 'fixed', text: xml }]
    return part.name === 'ignorable' ? [{ ...entryOf(part, id), role: 'fixed' }] : []
  })

  if (!parts.some(({ role }) => role === 'text')) return { ...entryOf(unit, key), role: 'fixed' }
  return finishEntry(entryOf(unit, key), { whole: true, ...groupOf(scope.file, unit, withDistinctKeys(parts)) })
}

function segmentEntry(element: XmlElement, key: string, { file, targetsAreSources, translatable }: Scope): XliffEntry {
  const [source] = elementsOf(element, 'source')
  const [target] = elementsOf(element, 'target')
  if (!source) throw malformed(`A <${element.name}> needs a <source>.`, file, element.start)

  const sourceText = readInline(file, source)
  const translation = readInline(file, target)
  const original = targetsAreSources && translation.text ? translation : sourceText

  const { state = '', subState } = (element.name === 'segment' ? element : target)?.attributes ?? {}
  // Tools fill a new target with a copy of its source.
  const blank = translation.text === '' || (UNTRANSLATED.test(state) && translation.text === sourceText.text)
  const isUnderReview = state.startsWith('needs-') || subState === REVIEW_SUBSTATE
  const draft = UNTRANSLATED.test(state) ? 'unsure' : isUnderReview ? 'review' : undefined

  const segment = { source, sourceXml: file.slice(source.start, source.end), target, original, translation }
  const entry = { key, node: { element, segment }, start: element.start, end: element.end, blank }
  if (!translatable || original.text.trim() === '') return finishEntry(entry, { role: 'fixed' })

  const masks = original.masks.length > 0 ? original.masks : undefined
  return finishEntry(entry, {
    role: 'text',
    text: original.text,
    masks,
    maxLength: maxLengthOf(element),
    draft: blank ? undefined : draft,
    stated: { text: sourceText.text, masks: sourceText.masks },
  })
}

/** XLIFF 1.2 measures in pixels unless it says otherwise. In 2.0 the limit is the unit's, and may follow a minimum. */
function maxLengthOf(element: XmlElement): number | undefined {
  if (element.name === 'segment') {
    const unit = element.parent as XmlElement
    const [, sizes] = Object.entries(unit.attributes).find(([name]) => name.endsWith(':sizeRestriction')) ?? []
    return (sizes && elementsOf(unit, 'segment').length === 1 && Number(sizes.split(',').at(-1))) || undefined
  }

  const inherited = (name: string, from = element): string | undefined =>
    from.attributes[name] ??
    (from.name === 'body' || from.name === 'file' ? undefined : inherited(name, from.parent as XmlElement))
  return (inherited('size-unit') === 'char' && Number(inherited('maxwidth'))) || undefined
}

/** Angular keeps a message's meaning and its place in the code in notes too. */
function notesOf(parent: XmlElement | undefined): Pick<XliffEntry, 'note' | 'context'> {
  const notes = elementsOf(parent, 'note').map(({ attributes, text }) => ({
    kind: attributes.from ?? attributes.category,
    text,
  }))

  return {
    note: noteOf(notes.filter(({ kind }) => kind !== 'meaning' && kind !== 'location').map(({ text }) => text)),
    context: noteOf(notes.filter(({ kind }) => kind === 'meaning').map(({ text }) => text)),
  }
}

function markXcodePlurals(entries: readonly XliffEntry[]): void {
  const marks = new Map<XliffEntry, PluralMark>()
  for (const entry of entries) {
    const [, prefix, category = '', suffix = ''] =
      (entry.key.length <= LONGEST_PLURAL_ID && XCODE_PLURAL.exec(entry.key)) || []
    if (prefix && entry.role === 'text') marks.set(entry, { prefix, category, suffix })
  }

  const complete = new Set(
    [...marks.values()].filter(({ category }) => category === 'other').map(({ prefix }) => prefix),
  )
  for (const [entry, mark] of marks) if (complete.has(mark.prefix)) entry.plural = mark
}
