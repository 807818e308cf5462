// One whole sentence as the model sees it: trimmed, with no escapes, and with short tags for what is masked.
import { type Branch, joinText, type Placeholder, type ProtectedSpan, type Span } from '../../contracts/index.js'
import { addTo } from '../../core/collections.js'
import { findEntities, findTags, findUrls } from '../checks/markup.js'
import { maskTags } from './mask-tags.js'
import type { UnitSyntax } from './unit-syntax.js'

export type SentencePart = string | Placeholder

/** A placeholder where it stands in a sentence's text. */
export interface Shown extends Span {
  placeholder: Placeholder
  text: string
}

export interface Sentence extends Pick<Branch, 'plural' | 'singleNumber'> {
  text: string
  /** Which case of a select it is, such as "gender: female". */
  variant?: string
  parts: readonly SentencePart[]
  shown: readonly Shown[]
  /** Variables that the source leaves out of this wording, and a translation may use. */
  spare: readonly Placeholder[]
  /** The white space at its two ends. */
  margins: [string, string]
  syntax: UnitSyntax
}

export type SentenceHints = Pick<Sentence, 'plural' | 'singleNumber' | 'variant' | 'spare'>

const NONE: ReadonlySet<string> = new Set()
/** An argument's number has at most two digits. */
const MOST_NUMBERED = 99
const MASK_TAG = /<(\/?mx*\d+)\s*(\/?)>/g
/** Escapes of a library that is not known. */
const DOUBLED = /%%|\{\{|\}\}/g

export function toSentence(parts: readonly SentencePart[], hints: SentenceHints, syntax: UnitSyntax): Sentence {
  const plain = show(parts, ({ masked }) => Boolean(masked))
  const ambiguous = plain.shown.length > 0 ? ambiguousIn(plain) : NONE
  const isMasked = ({ masked, kind, spelling }: Placeholder): boolean => masked || ambiguous.has(kind + spelling)
  const { text, shown } = ambiguous.size > 0 ? show(parts, isMasked) : plain

  const first = parts[0]
  const leading = typeof first === 'string' ? first.slice(0, first.length - first.trimStart().length) : ''
  const trimmed = text.trimEnd()
  const margins: Sentence['margins'] = [leading, text.slice(trimmed.length)]
  const spare = hints.spare.filter(({ spelling }) => !text.includes(spelling))
  const { plural, singleNumber, variant } = hints

  return { text: trimmed, plural, singleNumber, variant, parts, shown, spare, margins, syntax }
}

function show(
  parts: readonly SentencePart[],
  isMasked: (part: Placeholder) => boolean,
): Pick<Sentence, 'text' | 'shown'> {
  let tagFor: ((placeholder: Placeholder) => string) | undefined
  const shown: Shown[] = []
  let text = ''

  for (const part of parts) {
    if (typeof part === 'string') {
      text += text === '' ? part.trimStart() : part
      continue
    }

    if (isMasked(part)) tagFor ??= tagMaker(parts)
    const own = tagFor && isMasked(part) ? tagFor(part) : part.spelling

    shown.push({ placeholder: part, text: own, start: text.length, end: text.length + own.length })
    text += own
  }
  return { text, shown }
}

/** The kind and spelling of each placeholder that other text in the sentence could be taken for in a reply. */
function ambiguousIn({ text, shown }: Pick<Sentence, 'text' | 'shown'>): Set<string> {
  const byStart = new Map(shown.map((own) => [own.start, own]))
  const doubtful = new Set<string>()

  for (const { start, spelling } of occurrencesIn(text, new Set(shown.map((own) => own.text)))) {
    const there = byStart.get(start)
    if (there?.text !== spelling) doubtful.add(spelling)
  }

  const literals = new Set(shown.filter(({ placeholder }) => placeholder.kind === 'literal').map((own) => own.text))
  const isAmbiguous = ({ text: own, placeholder }: Shown): boolean =>
    doubtful.has(own) || (placeholder.kind !== 'literal' && literals.has(own))

  return new Set(shown.filter(isAmbiguous).map(({ placeholder }) => placeholder.kind + placeholder.spelling))
}

/** Where these spellings stand, in order and without overlap. The longer of two wins. */
function occurrencesIn(text: string, spellings: Iterable<string>): { start: number; spelling: string }[] {
  const found: { start: number; spelling: string }[] = []
  for (const spelling of spellings) {
    for (let start = text.indexOf(spelling); spelling && start >= 0; start = text.indexOf(spelling, start + 1))
      found.push({ start, spelling })
  }

  let end = 0
  return found
    .sort((a, b) => a.start - b.start || b.spelling.length - a.spelling.length)
    .filter(({ start, spelling }) => {
      if (start < end) return false

      end = start + spelling.length
      return true
    })
}

/** Masks are tags, which models copy well and which the markup check already counts. */
function tagMaker(parts: readonly SentencePart[]): (placeholder: Placeholder) => string {
  // Longer than any such name that the text has of its own.
  const taken = parts.flatMap((part) => (typeof part === 'string' && part.match(/(?<=<\/?)mx*/g)) || [])
  const prefix = taken.reduce((longest, name) => (name.length < longest.length ? longest : `${name}x`), 'm')

  return maskTags(prefix)
}

/** Finds the sentence's placeholders in a reply. All else in it is text, whatever characters it holds. */
export function readReply(reply: string, sentence: Sentence): SentencePart[] {
  const { shown, spare, margins } = sentence
  const unescaped = (part: SentencePart): SentencePart =>
    typeof part === 'string' ? withoutEscapes(part, sentence) : part
  if (shown.length + spare.length === 0) return [margins[0] + unescaped(reply.trim()) + margins[1]]

  const bySpelling = new Map<string, Placeholder[]>()
  const text = reply
    .trim()
    .replace(MASK_TAG, (tag, name, end) => (sentence.text.includes(tag) ? tag : `<${name}${end}>`))
  for (const { placeholder, text: own } of shown) addTo(bySpelling, own, placeholder)
  for (const placeholder of spare) addTo(bySpelling, placeholder.spelling, placeholder)

  // An argument that the reply has numbered is not one of those that it left in their order.
  for (const { placeholder, text: own } of shown.slice(0, MOST_NUMBERED)) {
    const { numbered } = placeholder
    if (!numbered || !text.includes(numbered) || sentence.text.includes(numbered)) continue

    addTo(bySpelling, numbered, { ...placeholder, spelling: numbered })
    const others = bySpelling.get(own)?.filter((other) => other !== placeholder) ?? []
    bySpelling.set(own, others.length > 0 ? others : [placeholder])
  }

  return joinText([margins[0], ...cutAt(text, bySpelling).map(unescaped), margins[1]])
}

/** A model may write an escape of its own accord. */
function withoutEscapes(text: string, { syntax, text: source }: Sentence): string {
  let plain = text
  for (const [sequence, meaning] of Object.entries(syntax.syntax.escapes ?? {}))
    if (plain.includes(sequence) && !source.includes(sequence)) plain = plain.replaceAll(sequence, () => meaning)

  return plain
}

/** Placeholders that are spelled alike are taken in turn, and the last of them stands for any more. */
function cutAt(text: string, bySpelling: ReadonlyMap<string, readonly Placeholder[]>): SentencePart[] {
  const parts: SentencePart[] = []
  const uses = new Map<string, number>()
  let offset = 0

  for (const { start, spelling } of placeholdersOf(text, bySpelling)) {
    const placeholders = bySpelling.get(spelling) ?? []
    const use = uses.get(spelling) ?? 0
    uses.set(spelling, use + 1)
    parts.push(text.slice(offset, start), placeholders[use] ?? placeholders.at(-1) ?? spelling)
    offset = start + spelling.length
  }
  return [...parts, text.slice(offset)]
}

/** A `#` too many that stands before a number or a variable, as in "issue #{id}", is a number sign and no count. */
function placeholdersOf(
  text: string,
  bySpelling: ReadonlyMap<string, readonly Placeholder[]>,
): ReturnType<typeof occurrencesIn> {
  const found = occurrencesIn(text, bySpelling.keys())
  const counts = bySpelling.get('#')?.length
  if (counts === undefined || found.filter(({ spelling }) => spelling === '#').length <= counts) return found

  return found.filter(({ start, spelling }) => spelling !== '#' || !/[\d{]/.test(text.charAt(start + 1)))
}

/** The parts of a sentence that must come back unchanged, in order and without overlap. */
export function spansToKeep({ text, shown }: Sentence, terms: readonly Span[]): ProtectedSpan[] {
  const doubled = Array.from(text.matchAll(DOUBLED), ({ index }) => ({ start: index, end: index + 2 }))
  const others = [...doubled, ...findTags(text), ...findUrls(text), ...findEntities(text), ...terms]
  const spans: ProtectedSpan[] = [
    ...shown.map(({ start, end, placeholder }) => ({ start, end, placeholder })),
    ...others.map(({ start, end }) => ({ start, end })),
  ]

  const merged: ProtectedSpan[] = []
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1)
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end)
    else merged.push(span)
  }
  return merged
}
