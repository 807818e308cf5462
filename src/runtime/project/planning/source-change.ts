// Tells a change of a source's words from one that leaves its translation good, and carries the latter over.
import escapeStringRegexp from 'escape-string-regexp'
import type { Form, Format, Unit } from '../../contracts/index.js'
import { hashInput, type LockEntry } from '../locks/lockfile.js'
import { decodeSource, distinctForms, piecesOf, type SourcePieces } from '../locks/source-text.js'

export interface CarriedOver {
  /** The translation, with the source's new markup and the white space at its ends. */
  forms: string[]
  /** The source's letter case or final punctuation has changed too. */
  isRetouched: boolean
}

/** Markup that a string may hold whatever its format masks: tags, links' targets and addresses. */
const MARKUP = /(<\/?[a-z][^<>]*>|\]\([^()\s]*\)|https?:\/\/[^\s<>"']*[^\s<>"'.,;:!?)])/i
const FINAL_PUNCTUATION = /(?<![ .,;:!?…。！？：])[ .,;:!?…。！？：]+(?=\0*$)/
/** The name of a variable is matched first, since its case matters to the program. */
const VARIABLE_OR_LETTERS = /\{[^{}]*\}|%\(\w+\)|[%$:@][\w$]+|(\p{L}+)/gu

/** Undefined when the words have changed, or when the earlier source is not known. */
export function carryOver(
  origin: LockEntry,
  unit: Unit,
  translation: readonly string[],
  normalise: Format['normalise'] = (text) => text,
): CarriedOver | undefined {
  const before = decodeSource(origin.source)
  const forms = distinctForms(unit.forms)
  if (before?.length !== forms.length) return undefined

  // The same words in another context may mean something else.
  const earlier = before.map((pieces) => ({ text: pieces.join('') }))
  if (hashInput({ forms: earlier, context: unit.context }) !== origin.input) return undefined

  const pairs = forms.map((form, index) => ({
    text: form.text,
    old: withMarkupApart(before[index] ?? []),
    now: withMarkupApart(piecesOf(form)),
  }))
  const isSameAs = (compared: (words: string) => string): boolean =>
    pairs.every(({ old, now }) => compared(wordsOf(old)) === compared(wordsOf(now)))

  const isRetouched = !isSameAs(normalise)
  if (isRetouched && !isSameAs((words) => withoutCase(normalise(words)))) return undefined

  const carried = translation.map((text, index) => {
    const pair = pairs.find((own) => own.text === unit.forms[index]?.text)
    if (!pair || text === '') return text

    const marked = withNewMarkup(text, markupOf(pair.old), markupOf(pair.now), normalise)
    return marked === undefined ? undefined : withNewEnds(marked, pair.old.join(''), pair.text)
  })
  return carried.every((text) => text !== undefined) ? { forms: carried, isRetouched } : undefined
}

/** A translation of the unit's former forms, with the markup of its present ones. Undefined if that cannot be told. */
export function carryMarkup({ forms, formerForms }: Unit, translation: readonly string[]): string[] | undefined {
  const markupIn = (form: Form | undefined): string[] => (form ? markupOf(piecesOf(form)) : [])

  const carried = translation.map((text, index) => {
    const [old, now] = [markupIn(formerForms?.[index]), markupIn(forms[index])]
    return old.length === now.length ? withNewMarkup(text, old, now, (piece) => piece) : undefined
  })
  return carried.every((text) => text !== undefined) ? carried : undefined
}

/** Splitting at a captured pattern leaves words at even places and markup at odd ones. */
function withMarkupApart(pieces: SourcePieces): SourcePieces {
  return pieces.flatMap((piece, index) => (index % 2 === 0 ? piece.split(MARKUP) : piece))
}

function markupOf(pieces: SourcePieces): string[] {
  return pieces.filter((_, index) => index % 2 === 1)
}

/** With a mark for each piece of markup. */
function wordsOf(pieces: SourcePieces): string {
  const words = pieces.filter((_, index) => index % 2 === 0).join('\0')
  return words.replace(/\s+/g, ' ').trim()
}

function withoutCase(words: string): string {
  return words
    .replace(FINAL_PUNCTUATION, '')
    .replace(VARIABLE_OR_LETTERS, (match, letters?: string) => letters?.toLowerCase() ?? match)
}

/** Undefined unless each piece that has changed can be found in the translation, and has one replacement. */
function withNewMarkup(
  text: string,
  old: readonly string[],
  now: readonly string[],
  normalise: (text: string) => string,
): string | undefined {
  const replacements = new Map<string, string>()

  for (const [index, piece] of old.entries()) {
    const next = now[index] ?? ''
    const replacement = normalise(next) === normalise(piece) ? piece : next
    if ((replacements.get(piece) ?? replacement) !== replacement) return undefined
    replacements.set(piece, replacement)
  }

  const changed = old.filter((piece) => replacements.get(piece) !== piece)
  if (changed.length === 0) return text

  const longestFirst = [...replacements.keys()].sort((a, b) => b.length - a.length)
  const anyPiece = new RegExp(longestFirst.map(escapeStringRegexp).join('|'), 'g')
  const found = text.match(anyPiece)?.filter((piece) => replacements.get(piece) !== piece) ?? []
  if (found.sort().join('\0') !== changed.sort().join('\0')) return undefined

  return text.replace(anyPiece, (piece) => replacements.get(piece) ?? piece)
}

/** An end that has not changed in the source stays as the translator left it. */
function withNewEnds(text: string, old: string, now: string): string {
  const leading = (own: string): string => own.slice(0, own.length - own.trimStart().length)
  const trailing = (own: string): string => own.slice(own.trimEnd().length)
  const endOf = (side: typeof leading): string => side(side(old) === side(now) ? text : now)

  return endOf(leading) + text.trim() + endOf(trailing)
}
