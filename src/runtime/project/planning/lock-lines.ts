// The lines that a lockfile should have for an output as it stands. It remembers the last few texts of each unit, and
// of units that are gone, so that one which comes back with a merge or an old editor buffer is known for what it is.

import type { Lock } from '../locks/lock.js'
import { isPersons, type LockEntry } from '../locks/lockfile.js'
import { encodeSource } from '../locks/source-text.js'
import { isBlank } from './copies.js'
import type { Examination, InspectedUnit } from './inspect.js'
import { UNKNOWN_INPUT } from './origin.js'
import type { Results } from './tasks.js'

const FORMER_TEXTS_A_UNIT = 3
const FORMER_TEXTS_OF_GONE_UNITS = 200

/** The `former` number of the texts that leave the output now. */
export function nextAge({ latestAge }: Lock): number {
  return latestAge + 1
}

export function lockLinesOf(examination: Examination, now = nextAge(examination.lock)): LockEntry[] {
  const { units, reading, lock, lineage } = examination
  const lines: LockEntry[] = []
  // Each unit's lines, as the lock lists them, once they have been dealt with.
  const seen = new Set<readonly LockEntry[]>()

  for (const inspected of units) {
    const { origin, provisional, adopted } = inspected.decision
    const known = lineage.knownOf(inspected)
    seen.add(inspected.lines)

    // A new text's flag cannot wait for its mark: the lines that gave rise to it are about to become former ones.
    if (provisional && !adopted) {
      lines.push(...known.filter(({ pending }) => !pending))
      for (const { id } of known) seen.add(lock.entriesOf(id))
      continue
    }

    if (origin) {
      lines.push(origin)
      if (!inspected.lines.includes(origin)) seen.add(lock.entriesOf(origin.id))
    }
    if (known.some((entry) => entry !== origin)) lines.push(...historyOf(inspected, known, now))
  }

  // An orphan keeps its line for as long as it is in the file: retired, or left for the next run by a reviewer's edit.
  const orphaned = new Set(
    reading.orphans.flatMap(({ id, forms, retired }) =>
      retired || !seen.has(lock.entriesOf(id)) ? lock.matching(lock.entriesOf(id), forms) : [],
    ),
  )
  const unseen = [...lock.entriesByUnit()].filter((own) => !seen.has(own)).flat()
  const gone = unseen.filter((entry) => !entry.pending && !orphaned.has(entry))
  const remembered = gone.filter(({ author }) => author.kind === 'person' || author.kind === 'model')

  return [
    ...lines,
    ...Array.from(orphaned, (entry) => ({ ...entry, pending: false })),
    ...latestFirst(remembered.map((entry) => ({ ...entry, former: entry.former ?? now }))).slice(
      0,
      FORMER_TEXTS_OF_GONE_UNITS,
    ),
  ]
}

function historyOf({ unit, identity, decision }: InspectedUnit, known: readonly LockEntry[], now: number): LockEntry[] {
  const { origin, rejected } = decision
  const isOrigin = (entry: LockEntry): boolean =>
    entry.input === origin?.input && entry.translation === origin.translation
  // The output was written, but the process died before it could say so. A model that repeats a rejected text gets no
  // new line, so there the rejection is the only sign.
  const wasWritten = known.some(
    (entry) => entry.pending && (entry.former === undefined || entry.rejected) && isOrigin(entry),
  )

  // That a text has left holds whether or not the output was written. It may be all that a write records.
  const isTrue = (entry: LockEntry): boolean =>
    !entry.pending || wasWritten || (entry.former !== undefined && !entry.rejected)
  const isWorthKeeping = (entry: LockEntry): boolean =>
    entry.author.kind !== 'pseudo' && (entry.author.kind !== 'copy' || Boolean(unit.verbatim && origin))
  // A rejection is remembered even if the model then says the same, so that a second one is told from the first.
  const isRejected = (entry: LockEntry): boolean => entry.rejected || Boolean(rejected?.includes(entry))
  // Of two lines for one text, the one that the run meant to leave comes first.
  const earlier = known
    .toSorted((a, b) => Number(Boolean(b.pending)) - Number(Boolean(a.pending)))
    .filter((entry) => isTrue(entry) && (!isOrigin(entry) || isRejected(entry)) && isWorthKeeping(entry))
    .map((entry) => ({
      ...entry,
      id: origin?.id ?? identity.id,
      pending: false,
      former: entry.former ?? now,
      rejected: isRejected(entry),
    }))

  // `review restore` finds a person's text by its line, however often a model has updated it since.
  const texts = latestFirst(earlier)
  const persons = texts.find(isPersons)
  return texts.filter((entry, index) => index < FORMER_TEXTS_A_UNIT || entry === persons)
}

/** Each text once. */
function latestFirst(entries: LockEntry[]): LockEntry[] {
  const textOf = ({ id, input, translation }: LockEntry): string => id + input + translation
  const seen = new Set<string>()

  return entries
    .sort(
      (a, b) =>
        (b.former ?? 0) - (a.former ?? 0) ||
        Number(textOf(a) > textOf(b)) - Number(textOf(a) < textOf(b)) ||
        Number(Boolean(b.rejected)) - Number(Boolean(a.rejected)),
    )
    .filter((entry) => !seen.has(textOf(entry)) && seen.add(textOf(entry)))
}

/** The same lines, with those of the lock first and in its order. That leaves little to sort when they are printed. */
export function inOrderOf({ entries }: Lock, lines: readonly LockEntry[]): LockEntry[] {
  const added = new Set(lines)
  const kept = entries.filter((entry) => added.delete(entry))

  return [...kept, ...added]
}

/** Brings lines up to the current version, for a lockfile that is being written anyway. */
export function withSources({ units, lock }: Examination, lines: readonly LockEntry[]): LockEntry[] {
  const completed = new Map<LockEntry, LockEntry>()

  for (const { unit, identity, decision } of units) {
    const { origin, spared } = decision
    const { forms, omitted } = unit.translation ?? {}
    const lacksSource = origin && !origin.source && origin.author.kind !== 'copy' && origin.input === identity.input

    if (lacksSource && forms && !omitted && !spared)
      completed.set(origin, { ...origin, translation: lock.hashOf(forms), source: encodeSource(unit.forms) })
  }
  return completed.size > 0 ? lines.map((line) => completed.get(line) ?? line) : [...lines]
}

/** What is true of the output, and the lockfile has yet to record. */
function unrecordedOrigins(units: readonly InspectedUnit[]): LockEntry[] {
  const origins = new Set<LockEntry>()

  for (const { decision, lines } of units) {
    const { origin, provisional } = decision
    if (origin && !provisional && !lines.includes(origin)) origins.add(origin)
  }
  return [...origins]
}

/**
 * The lines for the lockfile that is saved before the output. A page's repeated text that has only been renumbered keeps
 * its old line alone: with two, the repeat that is still to be written would count as deleted.
 */
export function linesWhileWriting(examination: Examination): LockEntry[] {
  const { reading, units, lock } = examination
  const isRenumbered = ({ unit, identity }: InspectedUnit): boolean =>
    lock.entriesOf(unit.formerId ?? '').some(({ input }) => input === identity.input)

  const origins = unrecordedOrigins(reading.keyless ? units.filter((own) => !isRenumbered(own)) : units)
  return [...lock.entries.filter(({ pending }) => !pending), ...origins]
}

/** The lines by which to read an output back once these texts are in it. Each text's own is the first of its unit. */
export function linesAfterWriting(before: Examination, texts: Results): LockEntry[] {
  const { lock, lineage, units } = before
  const now = nextAge(lock)
  const written: LockEntry[] = []
  const history: LockEntry[] = []
  const replacedIds = new Set<string>()

  for (const inspected of units) {
    const { unit, identity, decision } = inspected
    const text = texts.get(unit.key)
    if (!text) continue

    replacedIds.add(identity.id)
    if (isBlank(unit)) continue

    const { author, flag, approved, restored } = text
    const { id, input, note } = identity
    const source = author.kind === 'copy' ? undefined : encodeSource(unit.forms)
    const origin = { id, input, note, translation: lock.hashOf(text.forms), author, flag, approved, restored, source }
    written.push(origin)

    const old = decision.origin && decision.origin.input !== UNKNOWN_INPUT ? [decision.origin] : []
    const known = [...old, ...lineage.knownOf(inspected)]
    if (known.length > 0) history.push(...historyOf({ ...inspected, decision: { ...decision, origin } }, known, now))
  }

  const others = [...lock.entries, ...unrecordedOrigins(units)].filter(({ id }) => !replacedIds.has(id))
  return [...written, ...history, ...others]
}
