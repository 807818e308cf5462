// What to do with one unit, given its translation and what the lockfile says.
import type { Format, Translation, Unit } from '../../contracts/index.js'
import { hashInput, isLive, isPersons, type LockEntry, MARKED, type Standing } from '../locks/lockfile.js'
import { encodeSource } from '../locks/source-text.js'
import { equalsSource, isBlank, isSentence } from './copies.js'
import type { Flag } from './flags.js'
import type { IdentifiedUnit } from './lineage.js'
import { whyAnyTooLong } from './max-length.js'
import { closest, isReadAnew, type Trace, type TraceContext, trace } from './origin.js'
import { carryMarkup, carryOver } from './source-change.js'

export interface DecisionContext extends TraceContext {
  /** The model that would translate now, as lockfiles spell it. */
  model: string | undefined
  modelIsPseudo: boolean
  guidance: string
  refresh: boolean
  normalise: Format['normalise']
  /** What version 1 of the lockfile accepted, and today's rules do not, is flagged and not redone. */
  sparesVersion1: boolean
}

/** A unit's text, with its standing. */
export interface Text extends Standing {
  forms: readonly string[]
}

export interface Decision {
  action: 'keep' | 'translate' | 'rewrite'
  /** For coverage. */
  state: 'translated' | 'missing' | 'stale'
  /** Who made the text that the output holds, and from what. It is the unit's lock line while that text stays. */
  origin?: LockEntry
  /** The origin is not to be recorded: the unit's lines stay as they are until its text is written. */
  provisional?: boolean
  /** Why the unit needs a person's eye, or will once it is translated. */
  flag?: string
  /** What code writes, with no model. */
  rewrite?: Text
  /** Forms to keep while the empty ones are filled. */
  partial?: Text
  /** To show the model. */
  previous?: readonly string[]
  /** The lines of the texts that a person has deleted, which must not simply be written again. */
  rejected?: readonly LockEntry[]
  keepDraft?: boolean
  /** A person's text, recorded for the first time. */
  adopted?: boolean
  /** Made by another model or under other guidance. */
  refreshable?: boolean
  /** A person has approved this very text, which waives its findings. */
  accepted?: boolean
  /** It is kept only because of `sparesVersion1`. */
  spared?: boolean
}

export function decide(own: IdentifiedUnit, now: DecisionContext): Decision {
  const decision = withFormatsFlag(own.unit, decideForRealModel(own, now))
  const { action, state, origin, provisional, previous, partial } = decision

  // Pseudo-localisation is no reason to give up real text, or to be mixed with it.
  const touchesRealText = action === 'translate' && (previous || (partial && partial.author.kind !== 'pseudo'))
  return now.modelIsPseudo && touchesRealText ? { action: 'keep', state, origin, provisional } : decision
}

function withFormatsFlag({ flag, translation }: Unit, decision: Decision): Decision {
  const { action, state, origin, rewrite } = decision
  if (!flag || decision.flag) return decision
  if (action !== 'keep') return { ...decision, flag, rewrite: rewrite && { ...rewrite, flag } }
  if (flag !== 'left-beside' || state !== 'translated' || !origin || !translation) return decision

  // It is set by the same write that takes its cause out of the file.
  return { ...decision, action: 'rewrite', rewrite: textOf(translation.forms, { ...origin, flag }) }
}

function decideForRealModel(own: IdentifiedUnit, now: DecisionContext): Decision {
  const { unit, identity } = own
  const { translation } = unit

  if (translation?.omitted) {
    const last = closest(now.lineage.knownOf(own).filter(isLive), identity)
    return { action: 'keep', state: 'translated', origin: last && { ...last, ...identity } }
  }
  if (translation && isBlank(unit)) return { action: 'keep', state: 'translated' }
  if (!translation?.forms.some(Boolean)) return { rejected: deletedTexts(own, now), ...redo(unit, 'missing') }

  const traced = trace(own, translation, now)
  return traced.isDraft ? decideDraft(own, translation, traced, now) : decideText(own, translation, traced, now)
}

function redo(unit: Unit, state: Decision['state'], flag?: string): Decision {
  if (!unit.verbatim && !isBlank(unit)) return { action: 'translate', state, flag }

  const forms = unit.forms.map(({ text }) => unit.setTo ?? text)
  return { action: 'rewrite', state, flag, rewrite: { forms, author: { kind: 'copy' }, flag } }
}

function deletedTexts(own: IdentifiedUnit, { lineage }: DecisionContext): LockEntry[] | undefined {
  const known = lineage.knownOf(own)
  if (known.length === 0) return undefined

  const isDeleted = (entry: LockEntry): boolean => isLive(entry) && !lineage.isElsewhere(entry)
  return known.filter(
    (entry) =>
      entry.input === own.identity.input && isReal(entry) && !entry.pending && (entry.rejected || isDeleted(entry)),
  )
}

function isReal(standing: Standing): boolean {
  return isPersons(standing) || standing.author.kind === 'model'
}

function decideDraft(own: IdentifiedUnit, translation: Translation, traced: Trace, now: DecisionContext): Decision {
  const { origin, isNew } = traced
  const { forms, draft } = translation
  const decision =
    !isNew && origin.input !== own.identity.input
      ? decideChanged(own, forms, origin, now)
      : { ...redo(own.unit, 'stale'), origin, previous: origin.author.kind === 'pseudo' ? undefined : forms }

  return { ...decision, state: 'stale', provisional: true, keepDraft: draft === 'unsure' && isPersons(origin) }
}

function decideText(own: IdentifiedUnit, translation: Translation, traced: Trace, now: DecisionContext): Decision {
  const { unit, identity } = own
  const { forms } = translation
  const source = translation.draft === 'guessed' ? undefined : translation.source
  const { origin, isNew } = traced
  if (origin.input !== identity.input && isReadAnew(origin, unit)) return decideReadAnew(own, translation, traced, now)

  const isFromVersion1 = now.sparesVersion1 && !isNew && origin.source === undefined
  const spare = (flag: Flag): Decision => ({ action: 'keep', state: 'translated', origin, flag, spared: true })

  if (!isReal(origin) && !(origin.author.kind === 'copy' ? unit.verbatim : now.modelIsPseudo))
    return { ...redo(unit, 'missing'), origin }
  if (origin.input !== identity.input) return decideChanged(own, forms, origin, now)

  if (unit.verbatim && origin.author.kind === 'model' && !origin.approved) {
    // Code has taken this unit over from the model. Where no setting asked for that, an upgrade did.
    if (isFromVersion1 && unit.setTo !== undefined) return { action: 'keep', state: 'translated', origin, spared: true }
    return { ...redo(unit, 'stale'), origin }
  }

  // The file's own word on what it translates counts for more than the lockfile's.
  const stated = source && { ...origin, input: hashInput({ ...unit, forms: source }), source: encodeSource(source) }
  if (stated && stated.input !== identity.input) {
    if (isFromVersion1) return spare('other-source')
    return { ...decideChanged(own, forms, stated, now), state: 'stale', provisional: true }
  }

  const isUntranslated = !origin.approved && !origin.marked && !now.isVariant && isSentenceCopied(unit, forms)
  if (isUntranslated && origin.author.kind === 'person' && origin.source === undefined) {
    if (isFromVersion1) return spare('untranslated')
    return { ...redo(unit, 'missing'), origin: { ...origin, author: { kind: 'copy' } } }
  }

  const decision = decideCurrent(own, forms, origin, now)
  if (isUntranslated && origin.author.kind === 'model' && decision.action === 'keep') decision.flag ??= 'untranslated'
  // A guess may stand under another message, which is about to go.
  if (translation.draft === 'guessed' && decision.action === 'keep')
    return { ...decision, action: 'rewrite', rewrite: textOf(forms, decision.origin ?? origin), provisional: true }
  if (!isNew) return decision

  const needsMark = origin.flag && !origin.marked && decision.action === 'keep'
  return needsMark
    ? { ...decision, action: 'rewrite', rewrite: textOf(forms, origin), provisional: true, adopted: true }
    : { ...decision, adopted: true }
}

/** The source is as it was, so the text is not stale. Unless it is a person's, code brings its markup up to date. */
function decideReadAnew(own: IdentifiedUnit, translation: Translation, traced: Trace, now: DecisionContext): Decision {
  const { unit, identity } = own
  const current = { ...traced.origin, input: identity.input, source: traced.origin.source && encodeSource(unit.forms) }
  const decision = decideText(own, translation, { ...traced, origin: current }, now)
  if (decision.action !== 'keep' || isPersons(current)) return decision

  const forms = unit.verbatim ? unit.forms.map(({ text }) => text) : carryMarkup(unit, translation.forms)
  if (!forms) return decision

  return { ...decision, action: 'rewrite', origin: traced.origin, rewrite: textOf(forms, current) }
}

export function isSentenceCopied(unit: Unit, forms: readonly string[]): boolean {
  return !unit.verbatim && equalsSource(unit, forms) && isSentence(unit)
}

/** The text was made from another source. */
function decideChanged(
  own: IdentifiedUnit,
  forms: readonly string[],
  origin: LockEntry,
  now: DecisionContext,
): Decision {
  const { unit, identity } = own
  // The text follows its source to another key, and this unit starts afresh.
  if (now.lineage.hasArrived(origin.input)) return { ...redo(unit, 'stale'), origin }
  if (!isReal(origin)) return { ...redo(unit, 'stale', lastingFlag(origin)), origin }

  const carried = unit.verbatim ? undefined : carryOver(origin, unit, forms, now.normalise)
  if (!carried || (carried.isRetouched && !isPersons(origin))) {
    const flag = isPersons(origin) ? 'source-changed' : lastingFlag(origin)
    return { ...redo(unit, 'stale', flag), origin, previous: forms }
  }

  const retouched = carried.isRetouched && standingAfterRetouch(own, carried.forms, now)
  const current = decideCurrent(own, carried.forms, { ...origin, input: identity.input, ...retouched }, now)
  if (current.action !== 'keep' || !current.origin) return { ...current, origin }

  const isSame = carried.forms.every((text, index) => text === forms[index])
  const rewrite = textOf(carried.forms, current.origin)
  return { action: 'rewrite', state: isSame ? 'translated' : 'stale', origin, flag: rewrite.flag, rewrite }
}

/** A person's text is flagged, unless the source is back to what that text was made for. */
function standingAfterRetouch(own: IdentifiedUnit, forms: readonly string[], { lineage }: DecisionContext): Standing {
  const earlier = lineage.lock
    .matching(lineage.knownOf(own), forms)
    .find((entry) => entry.input === own.identity.input && entry.former !== undefined && isPersons(entry))

  return earlier
    ? { author: earlier.author, flag: earlier.flag, approved: earlier.approved }
    : { author: { kind: 'person' }, flag: 'source-retouched', approved: false }
}

/** The text was made from the source as it is now. */
function decideCurrent(
  own: IdentifiedUnit,
  forms: readonly string[],
  entry: LockEntry,
  now: DecisionContext,
): Decision {
  const { unit, identity } = own
  const { author } = entry
  const byMachine = 'model' in author && !entry.approved
  const hasNewNote = entry.note !== identity.note
  const lasting = lastingFlag(entry)

  if (byMachine && (hasNewNote || forms.length > unit.forms.length || whyAnyTooLong(forms, unit)))
    return { ...redo(unit, 'stale', lasting), origin: entry, previous: isReal(entry) ? forms : undefined }

  const isOutdated =
    byMachine && ((now.model !== undefined && author.model !== now.model) || author.guidance !== now.guidance)
  const refreshable = isOutdated && !(now.modelIsPseudo && isReal(entry))
  if (refreshable && now.refresh) return { ...redo(unit, 'translated', lasting), origin: entry }

  const flag = hasNewNote && isPersons(entry) && (entry.flag ?? MARKED) === MARKED ? 'note-changed' : entry.flag
  const origin = entry.id === identity.id && !hasNewNote ? entry : { ...entry, ...identity, flag }

  if (!unit.verbatim && unit.forms.some((_, index) => !forms[index])) {
    const partial = { ...textOf(forms, origin), flag: flag ?? (isPersons(origin) ? 'forms-added' : undefined) }
    return { action: 'translate', state: 'missing', origin, flag: partial.flag, partial }
  }
  return { action: 'keep', state: 'translated', origin, flag, refreshable, accepted: origin.approved }
}

/** A model's update of a person's text still awaits that person when it is made again. */
function lastingFlag({ flag }: Standing): string | undefined {
  return flag === 'source-changed' ? flag : undefined
}

export function textOf(forms: readonly string[], { author, flag, approved }: Standing): Text {
  return { forms, author, flag, approved }
}
