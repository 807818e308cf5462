// What to do with one unit, given its translation and what the lockfile says.
import type { Translation, Unit } from '../../contracts/index.js'
import { type Author, hashTranslation, type LockEntry } from '../locks/lockfile.js'

export interface Identity {
  id: string
  input: string
  note: string
}

export interface Circumstances {
  /** The model that would translate now, as lockfiles spell it. */
  model: string | undefined
  modelIsPseudo: boolean
  guidance: string
  refresh: boolean
  /** The output has no lockfile and is mostly a copy of its source. */
  outputIsCopy: boolean
  /** Whether a draft is a person's translation of what the source said before it was reworded. */
  wasPersons?(draft: Translation): boolean
  /** Whether a draft is pseudo-localised text, which is neither worth keeping nor worth showing. */
  wasPseudo?(draft: Translation): boolean
}

export type Review = 'SOURCE_CHANGED' | 'NOTE_CHANGED' | 'BOTH_CHANGED'

export interface Decision {
  /** `copy` writes the source's own text. */
  action: 'keep' | 'translate' | 'copy'
  /** For coverage. */
  state: 'translated' | 'missing' | 'stale'
  /** The unit's lock lines for as long as its text stays as it is. */
  entries: readonly LockEntry[]
  /** A person's text, recorded for the first time. */
  adopted?: boolean
  /** Made by another model or under other guidance. */
  refreshable?: boolean
  review?: Review
  /** To show the model. */
  previous?: readonly string[]
  /** Forms to keep while the empty ones are filled, and who wrote them. */
  partial?: { forms: readonly string[]; author: Author }
  keepDraft?: boolean
}

const PERSON: Author = { kind: 'person' }
const COPY: Author = { kind: 'copy' }

export function isCopyOfSource({ forms, translation }: Unit): boolean {
  return translation?.forms.every((text, index) => text === '' || text === forms[index]?.text) ?? false
}

export function isBlank({ forms }: Unit): boolean {
  return forms.every(({ text }) => text.trim() === '')
}

/** `known` are the unit's lock lines, or those of the unit that stood in its place. */
export function decide(unit: Unit, identity: Identity, known: readonly LockEntry[], now: Circumstances): Decision {
  const decision = decideForRealModel(unit, identity, known, now)
  const { action, state, entries, previous, partial } = decision

  // Pseudo-localisation is no reason to give up real text, or to be mixed with it.
  const touchesRealText = action === 'translate' && (previous || (partial && partial.author.kind !== 'pseudo'))
  return now.modelIsPseudo && touchesRealText ? { action: 'keep', state, entries } : decision
}

function decideForRealModel(unit: Unit, identity: Identity, known: readonly LockEntry[], now: Circumstances): Decision {
  const { translation } = unit
  const redo = unit.verbatim || isBlank(unit) ? 'copy' : 'translate'

  if (translation?.omitted)
    return { action: 'keep', state: 'translated', entries: known.map((entry) => ({ ...entry, ...identity })) }
  if (translation && isBlank(unit)) return { action: 'keep', state: 'translated', entries: [] }
  if (!translation?.forms.some(Boolean)) return { action: redo, state: 'missing', entries: [] }

  const hash = hashTranslation(translation.forms)
  const matching = known.filter((entry) => entry.translation === hash)
  const entry = closest(matching, identity)
  const related = entry ?? closest(known, identity)

  if (translation.draft && !(related?.flagged && (entry || translation.draft === 'unsure'))) {
    const keepDraft = translation.draft === 'unsure' && (!entry || entry.author.kind === 'person')
    const review =
      now.wasPersons?.(translation) && (!entry || entry.input !== identity.input) ? 'SOURCE_CHANGED' : undefined
    return {
      action: redo,
      state: 'stale',
      entries: entry ? [entry] : [],
      previous: now.wasPseudo?.(translation) ? undefined : translation.forms,
      keepDraft,
      review,
    }
  }

  if (entry)
    return decideRecorded(unit, translation, identity, entry.pending ? { ...entry, pending: false } : entry, now)

  const isCopy = isCopyOfSource(unit) && (unit.verbatim || now.outputIsCopy)
  const fresh = { ...identity, translation: hash, author: isCopy ? COPY : PERSON, flagged: Boolean(translation.draft) }
  const decision = decideRecorded(unit, translation, identity, fresh, now)
  if (isCopy) return decision

  return {
    ...decision,
    adopted: true,
    review: related && related.input !== identity.input ? 'BOTH_CHANGED' : undefined,
  }
}

/** Of several lines, the one that best fits the source as it is now. */
function closest(entries: readonly LockEntry[], { input, note }: Identity): LockEntry | undefined {
  if (entries.length <= 1) return entries[0]

  // Where two branches disagree, a person's authorship wins: that text is never redone unasked.
  const fit = (entry: LockEntry): number =>
    4 * Number(entry.input === input) + 2 * Number(entry.note === note) + Number(entry.author.kind === 'person')
  return entries.reduce((best, entry) => (fit(entry) > fit(best) ? entry : best))
}

/** The translation is the one that `entry` records. */
function decideRecorded(
  unit: Unit,
  translation: Translation,
  identity: Identity,
  entry: LockEntry,
  now: Circumstances,
): Decision {
  const { forms } = translation
  // Taking away the flag that Dragoman set is a person's approval.
  const author = entry.flagged && !translation.draft && entry.author.kind === 'model' ? PERSON : entry.author
  const byPerson = author.kind === 'person'
  const isRealText = byPerson || author.kind === 'model'
  const again: Decision = {
    action: unit.verbatim ? 'copy' : 'translate',
    state: 'stale',
    entries: [entry],
    previous: isRealText ? forms : undefined,
  }

  if (author.kind === 'copy' && !unit.verbatim) return { ...again, state: 'missing' }
  if (author.kind === 'pseudo' && !now.modelIsPseudo) return { ...again, state: 'missing' }
  if (entry.input !== identity.input) return { ...again, review: byPerson ? 'SOURCE_CHANGED' : undefined }
  if ('model' in author && (entry.note !== identity.note || forms.length > unit.forms.length)) return again

  const isOutdated =
    'model' in author && ((now.model !== undefined && author.model !== now.model) || author.guidance !== now.guidance)
  const refreshable = isOutdated && !(now.modelIsPseudo && isRealText)
  if (refreshable && now.refresh) return { ...again, state: 'translated', previous: undefined }

  const flagged = entry.flagged && Boolean(translation.draft)
  const isSame = entry.id === identity.id && entry.note === identity.note && entry.flagged === flagged
  const entries = [isSame ? entry : { ...entry, ...identity, author, flagged }]
  const review = byPerson && entry.note !== identity.note ? 'NOTE_CHANGED' : undefined
  const hasGaps = !unit.verbatim && unit.forms.some((_, index) => !forms[index])
  if (hasGaps) return { action: 'translate', state: 'missing', entries, review, partial: { forms, author } }

  return { action: 'keep', state: 'translated', entries, review, refreshable }
}
