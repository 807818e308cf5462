// The lockfile and the archive that go with a merged output.
import type { Orphan } from '../contracts/index.js'
import { archivePath, type Displaced, mergeArchives, withArchived } from '../project/locks/archive.js'
import { formatLock, isLive, type LockEntry } from '../project/locks/lockfile.js'
import { displacedTexts, identityOfOrphan } from '../project/planning/displaced.js'
import { nextAge } from '../project/planning/lock-lines.js'
import type { Target } from '../project/targets/target.js'
import type { Goal, MergeSide, UnitMerge } from './merge-units.js'
import { textOf } from './unit-standing.js'

/** Each unit takes the lock lines of the side that its text came from, so that planning sees what that side would. */
export function mergedLock(merge: UnitMerge, goal: Goal, merged: MergeSide): Buffer | undefined {
  const { target, ancestor, ours, theirs, winners } = goal
  const settled = new Map<string, readonly LockEntry[]>()
  const now = Math.max(nextAge(ours.lock), nextAge(theirs.lock))

  for (const inspected of merged.units) {
    const { key } = inspected.unit
    const { id } = inspected.identity
    const holders = [winners.get(key) ?? ours, ours, theirs].filter(
      (side) => textOf(side.byKey.get(key)) === textOf(inspected),
    )
    if (holders.length === 0) continue

    const isTheirs = !holders.includes(ours) || (holders.includes(theirs) && hasTheNews(theirs, ours, ancestor, id))
    const [side, other] = isTheirs ? [theirs, ours] : [ours, theirs]
    const own = side.lock.entriesOf(id)
    const known = new Set(own.map(({ translation }) => translation))
    // The other side's texts may yet come back, and must then be known for what they are.
    const lost = other.lock.entriesOf(id).filter((entry) => isOfText(entry) && !known.has(entry.translation))

    settled.set(id, [...own, ...lost.map((entry) => ({ ...entry, former: entry.former ?? now }))])
  }

  const orphans = new Set([
    ...merged.reading.orphans.map(({ id }) => id),
    ...merged.units.map(({ unit }) => unit.formerId),
  ])
  const entries = [
    ...[...settled.values()].flat(),
    ...ours.lock.entries.filter(({ id }) => !settled.has(id)),
    ...theirs.lock.entries.filter(
      ({ id, former }) => !settled.has(id) && (orphans.has(id) || (former !== undefined && !ours.lock.had(id))),
    ),
  ]
  const text = formatLock(entries)

  return text === formatLock(ours.lock.entries) ? merge.ours.get(target.lock) : Buffer.from(text)
}

function isOfText({ author, pending }: LockEntry): boolean {
  return !pending && (author.kind === 'person' || author.kind === 'model')
}

/** Of two sides with the same text, whether the first knows more of it: an approval, or a change that the other lacks. */
function hasTheNews(side: MergeSide, other: MergeSide, ancestor: MergeSide, id: string): boolean {
  const liveLines = ({ lock }: MergeSide): LockEntry[] => lock.entriesOf(id).filter(isLive)
  // A line that has only been brought up to the current version says nothing new.
  const factsOf = (own: MergeSide): string =>
    formatLock(liveLines(own).map((entry) => ({ ...entry, translation: '', source: undefined })))
  const [line, otherLine] = [liveLines(side)[0], liveLines(other)[0]]

  if (factsOf(side) === factsOf(other)) return Boolean(line?.source) && !otherLine?.source
  if (factsOf(other) === factsOf(ancestor)) return true
  return factsOf(side) !== factsOf(ancestor) && Boolean(line?.approved) && line?.input === otherLine?.input
}

/** The people's texts that a side has written since the ancestor, and that the merged output holds nowhere in their place. */
export function lostTexts(goal: Goal, merged: MergeSide): Displaced[] {
  const { ancestor, ours, theirs } = goal
  const known = new Set([...ancestor.reading.orphans, ...merged.reading.orphans].map(identityOfOrphan))

  const ofSides = [ours, theirs].flatMap((side) => {
    const replaced = side.units.filter((own) => {
      const [was, now] = [ancestor, merged].map((other) => textOf(other.byKey.get(own.unit.key)))
      return Boolean(textOf(own)) && textOf(own) !== was && textOf(own) !== now
    })
    const dropped = side.reading.orphans.filter((orphan) => !orphan.retired && !known.has(identityOfOrphan(orphan)))

    return displacedTexts(side, replaced, dropped)
  })
  // The other side's lockfile may know what an extra was made from.
  return [...ofSides, ...displacedTexts(merged, [], lostExtras(goal, merged))]
}

/** The translations with no key in the source that a side has added or changed, and that the merged output lacks. */
export function lostExtras({ ancestor, ours, theirs }: Goal, merged: MergeSide): Orphan[] {
  const extras = [ours, theirs].flatMap(({ reading }) => reading.extras ?? [])
  if (extras.length === 0) return []

  const textsIn = ({ units, reading }: MergeSide): Orphan[] => [
    ...units.map(({ unit, identity }) => ({ id: identity.id, forms: unit.translation?.forms ?? [] })),
    ...reading.orphans,
    ...(reading.extras ?? []),
  ]
  // Our side stands in for an ancestor that could not be read.
  const known = new Set(
    [...(ancestor.reading === ours.reading ? [] : textsIn(ancestor)), ...textsIn(merged)].map(identityOfOrphan),
  )

  return extras.filter((extra) => !known.has(identityOfOrphan(extra)))
}

export function mergedArchive(merge: UnitMerge, target: Target, lost: readonly Displaced[] = []): Buffer | undefined {
  const path = archivePath(target)
  const bytes = mergeArchives(merge.ancestor.get(path), merge.ours.get(path), merge.theirs.get(path))

  return withArchived(bytes, lost) ?? bytes
}
