// The people's texts that a write takes out of an output.
import type { Orphan } from '../../contracts/index.js'
import type { Displaced } from '../locks/archive.js'
import type { Lock } from '../locks/lock.js'
import { hashTranslation, isLive, isPersons, type LockEntry, PERSON } from '../locks/lockfile.js'
import { sourceTextsOf } from '../locks/source-text.js'
import type { Examination, InspectedUnit } from './inspect.js'
import { UNKNOWN_INPUT } from './origin.js'

/** The line of a translation whose unit is gone. A text that no line records is a person's correction of the last. */
export function originOfOrphan(lock: Lock, { id, forms }: Orphan): LockEntry | undefined {
  const known = lock.entriesOf(id)
  const matching = lock.matching(known, forms)
  const recorded = matching.find(isLive) ?? matching.find(isPersons) ?? matching[0]
  if (recorded) return recorded

  const last = known.find(isLive) ?? known.toSorted((a, b) => (b.former ?? 0) - (a.former ?? 0))[0]
  return last && { ...last, translation: lock.hashOf(forms), author: PERSON, flag: undefined, approved: false }
}

/** The orphans whose words leave the output. Code may instead carry one over to its reworded message. */
export function droppedOrphans({ reading, units }: Examination): Orphan[] {
  const leaving = reading.orphans.filter(({ retired }) => !retired)
  if (leaving.length === 0) return []

  const carried = new Set(units.filter((own) => own.decision.rewrite && !isReplaced(own)).map(guessedFrom))
  return leaving.filter((orphan) => !carried.has(identityOfOrphan(orphan)))
}

export function identityOfOrphan({ id, forms }: Orphan): string {
  return id + hashTranslation(forms)
}

/** The identity of the orphan whose text a reworded message shows. */
function guessedFrom({ unit: { formerId, translation } }: InspectedUnit): string | undefined {
  if (!formerId || translation?.draft !== 'guessed') return undefined

  return identityOfOrphan({ id: formerId, forms: translation.forms })
}

/** The texts that go if these units are written anew and these orphans are dropped. */
export function displacedTexts(
  { lock }: Examination,
  replaced: readonly InspectedUnit[],
  dropped: readonly Orphan[],
): Displaced[] {
  // A text that is both an orphan's and a reworded message's goes once, under the key that it had.
  const orphans = new Set<string | undefined>(dropped.map(identityOfOrphan))
  const ofUnits = replaced
    .filter((own) => !orphans.has(guessedFrom(own)))
    .flatMap(({ unit, decision: { origin } }) =>
      origin && isPersons(origin) && unit.translation ? displace(lock, unit.key, unit.translation.forms, origin) : [],
    )
  const ofOrphans = dropped.flatMap((orphan) => {
    const origin = originOfOrphan(lock, orphan)
    return !origin || isPersons(origin) ? displace(lock, orphan.key, orphan.forms, origin) : []
  })

  return [...ofUnits, ...ofOrphans].filter(({ translation }) => translation.some(Boolean))
}

/** Whether what is to be written leaves out words that the unit holds. Code that carries a change over keeps them. */
export function isReplaced({ decision: { action, partial, rewrite } }: InspectedUnit): boolean {
  return action === 'translate' ? !partial : rewrite?.author.kind === 'copy'
}

/** Equal for two texts that say the same of the same source, under whatever key. */
export function identityOfText({ input, translation }: Pick<Displaced, 'input' | 'translation'>): string {
  return JSON.stringify([input, translation])
}

/** A text that was kept through a change of capitals is also stored with the source that it was written for. */
function displace(lock: Lock, key: string | undefined, forms: readonly string[], origin?: LockEntry): Displaced[] {
  const earlier = origin?.flag === 'source-retouched' ? lock.matching(lock.entriesOf(origin.id), forms) : []
  const first = earlier.find((entry) => isPersons(entry) && entry.input !== origin?.input && !entry.flag)

  return (first ? [first, origin] : [origin]).map((entry) => toDisplaced(key, forms, entry))
}

function toDisplaced(key: string | undefined, forms: readonly string[], origin: LockEntry | undefined): Displaced {
  const author = origin?.author

  return {
    key,
    source: sourceTextsOf(origin?.source),
    translation: [...forms],
    input: origin?.input === UNKNOWN_INPUT ? undefined : origin?.input,
    flag: origin?.flag,
    approved: origin?.approved || undefined,
    author: author?.kind === 'model' ? { model: author.model, guidance: author.guidance } : undefined,
  }
}
