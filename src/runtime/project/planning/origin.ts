// Works out who wrote the text that an output holds for a unit, and from what source.
import type { Translation, Unit } from '../../contracts/index.js'
import { hashInput, isLive, isPersons, type LockEntry, MARKED, PERSON } from '../locks/lockfile.js'
import { encodeSource } from '../locks/source-text.js'
import { equalsSource, isSentence, wordCount } from './copies.js'
import type { IdentifiedUnit, Identity, Lineage } from './lineage.js'

export interface Trace {
  origin: LockEntry
  /** No lock line has recorded this text. */
  isNew?: boolean
  /** The file shows the text as a draft that a model may finish, and not as a text under review. */
  isDraft?: boolean
}

export interface TraceContext {
  lineage: Lineage
  /** The locale is a variant of the source's language, so a text may rightly equal its source. */
  isVariant: boolean
}

/** Stands for the input of a draft that nothing has recorded. */
export const UNKNOWN_INPUT = '0'.repeat(16)

export function trace(own: IdentifiedUnit, translation: Translation, context: TraceContext): Trace {
  const { lineage } = context
  const { identity } = own
  const { forms, draft } = translation
  const known = lineage.knownOf(own)

  const matching = lineage.lock.matching(known, forms).filter((line) => !line.pending || wasWritten(line, draft))
  // The mark was set for a retouched source. Where that edit is reverted, it is not a person's doubt.
  const best = closest(matching, identity)
  const isReverted = best?.former !== undefined && draft && draft !== 'guessed'
  const recorded = (isReverted && matching.find(isMarkedAsRetouched)) || best
  const last = closest(known.filter(isLive), identity)

  if (draft && !isUnderReview(draft, recorded ?? last, Boolean(recorded), identity))
    return { ...traceDraft(own, translation, recorded, lineage), isDraft: true }

  const entry = recorded?.input === identity.input ? recorded : (lineage.movedTo(own) ?? recorded)
  return entry ? { origin: withMark(revived(entry), draft) } : traceNew(own, translation, last, context)
}

function isMarkedAsRetouched(entry: LockEntry): boolean {
  return isLive(entry) && Boolean(entry.marked) && entry.flag === 'source-retouched'
}

/** A write may leave the words as they are. Then only the mark shows whether it happened, and no write leaves a guess. */
function wasWritten({ marked }: LockEntry, draft: Translation['draft']): boolean {
  return draft !== 'guessed' && Boolean(marked) === Boolean(draft)
}

/** The line was made from the unit's present source, which an earlier release read differently. */
export function isReadAnew({ input }: LockEntry, unit: Unit): boolean {
  return unit.formerForms !== undefined && input === hashInput({ ...unit, forms: unit.formerForms })
}

/** Of several lines, the one that best fits the source as it is now. */
export function closest(entries: readonly LockEntry[], { input, note }: Identity): LockEntry | undefined {
  if (entries.length <= 1) return entries[0]

  // Where two branches disagree, a person's authorship wins: that text is never redone unasked.
  const fit = (entry: LockEntry): number[] => [
    Number(entry.input === input),
    entry.former ?? Number.MAX_SAFE_INTEGER,
    Number(entry.note === note),
    Number(Boolean(entry.approved)),
    Number(isPersons(entry)),
    Number(Boolean(entry.pending)),
  ]
  const isBetter = (one: number[], other: number[]): boolean =>
    (one.map((value, index) => value - (other[index] ?? 0)).find(Boolean) ?? 0) > 0

  return entries.reduce((best, entry) => (isBetter(fit(entry), fit(best)) ? entry : best))
}

/** Gettext has one mark for a tool's guess and for a person's doubt. Where the source is as it was, no tool has guessed. */
function isUnderReview(
  draft: Translation['draft'],
  entry: LockEntry | undefined,
  isRecorded: boolean,
  { input }: Identity,
): boolean {
  if (draft === 'review') return true
  if (!entry || (draft === 'guessed' && (!isRecorded || entry.input !== input))) return false

  return Boolean(entry.marked) || (entry.input === input && (!isRecorded || isPersons(entry)))
}

function revived(entry: LockEntry): LockEntry {
  return isLive(entry) ? entry : { ...entry, pending: false, former: undefined, rejected: false }
}

/** The flag and the format's mark agree. Taking the mark off is a person's approval. */
function withMark(entry: LockEntry, draft: Translation['draft']): LockEntry {
  if (Boolean(entry.marked) === Boolean(draft)) return entry
  if (draft) return { ...entry, flag: entry.flag ?? MARKED, marked: true, approved: false, ...ownerOf(entry) }

  return { ...entry, flag: undefined, marked: false, author: entry.author.kind === 'model' ? PERSON : entry.author }
}

/** A text that a person once accepted is still theirs while they doubt it. */
function ownerOf(entry: LockEntry): Pick<LockEntry, 'author'> {
  return { author: isPersons(entry) ? PERSON : entry.author }
}

function traceDraft(
  { unit, identity }: IdentifiedUnit,
  { forms, source }: Translation,
  recorded: LockEntry | undefined,
  lineage: Lineage,
): Trace {
  const entry = recorded ?? lineage.leftBehind(forms)
  if (entry) return { origin: revived(entry) }

  const translation = lineage.lock.hashOf(forms)
  // A correction that no run recorded before its message was reworded.
  const reworded = lineage.lock.entriesOf(unit.formerId ?? '').find(isLive)
  if (reworded && !lineage.isHeld(forms)) return { origin: byPerson(reworded, translation) }

  const input = source ? hashInput({ forms: source, context: unit.context }) : UNKNOWN_INPUT
  const author = lineage.isHeld(forms) || equalsSource(unit, forms) ? ({ kind: 'copy' } as const) : PERSON
  return { origin: { ...identity, input, translation, author, source: source && encodeSource(source) }, isNew: true }
}

/** A text that no line of the unit records was put there by a person, or by a tool that copied the source. */
function traceNew(
  own: IdentifiedUnit,
  { forms, draft }: Translation,
  last: LockEntry | undefined,
  context: TraceContext,
): Trace {
  const { unit, identity } = own
  const { lineage } = context
  const translation = lineage.lock.hashOf(forms)
  if (isCopy(own, forms, last, context)) return { origin: { ...identity, translation, author: { kind: 'copy' } } }

  // Most likely the item was corrected in its old place, and the source has since moved it. But the text may also be
  // meant for the item that stands there now, and is taken so if the moved one has a translation in its new place.
  const hasMoved =
    last && last.author.kind !== 'copy' && last.input !== identity.input && lineage.hasArrived(last.input)
  if (hasMoved && !lineage.hasShifted) {
    return lineage.wasFollowed(last.input)
      ? { origin: withMark({ ...identity, translation, author: PERSON, flag: 'both-changed' }, draft), isNew: true }
      : { origin: withMark({ ...byPerson(last, translation), flag: 'both-changed' }, draft) }
  }

  // Items were moved in both files, and not alike. This text still belongs to the source that it was made for.
  const left = unit.verbatim ? undefined : lineage.leftBehind(forms)
  if (left && isLive(left) && left.input !== identity.input && lineage.hasShifted)
    return { origin: withMark(left, draft) }

  const earlier = hasMoved ? undefined : (last ?? (left?.former === undefined ? left : undefined))
  const hasNewSource = earlier
    ? earlier.input !== identity.input && !isReadAnew(earlier, unit)
    : !unit.verbatim && lineage.hasLostTrack
  // Two arrays that have lost different items leave a known text in a known unit that it was not made for.
  // A model's text for another source is no person's work, even in a new unit.
  const isSuspicious = last || left?.author.kind === 'model'
  const isMisplaced = isSuspicious && left && left.input !== identity.input && !isReadAnew(left, unit)
  const flag = hasNewSource ? 'both-changed' : isMisplaced ? 'misplaced' : undefined

  return { origin: withMark({ ...identity, translation, author: PERSON, flag }, draft), isNew: true }
}

function byPerson({ id, input, note, source }: LockEntry, translation: string): LockEntry {
  return { id, input, note, translation, author: PERSON, source }
}

function isCopy(
  { unit }: IdentifiedUnit,
  forms: readonly string[],
  last: LockEntry | undefined,
  { lineage, isVariant }: TraceContext,
): boolean {
  if (!equalsSource(unit, forms)) return false
  if (unit.verbatim) return forms.every((text, index) => text === '' || text === unit.forms[index]?.text)
  if (isVariant) return false

  return isSentence(unit) || (!last && wordCount(unit) > 0 && !lineage.holdsPeoplesText)
}
