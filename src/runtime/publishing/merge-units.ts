// Merges two versions of an output unit by unit, in any format. Git's line merge goes first where it can, since it
// also keeps comments and headers; the format then writes whichever units that got wrong.
import { type Change, DragomanError, type Problem } from '../contracts/index.js'
import { encodeText } from '../core/files/text.js'
import { archivePath } from '../project/locks/archive.js'
import { formatLock, parseLock } from '../project/locks/lockfile.js'
import { identityOfOrphan } from '../project/planning/displaced.js'
import type { Examination, Inspector } from '../project/planning/inspect.js'
import { parseFile } from '../project/planning/parsed-file.js'
import type { Target } from '../project/targets/target.js'
import type { Favour, LineMerger } from './merge-lines.js'
import { lostExtras, lostTexts, mergedArchive, mergedLock } from './merge-records.js'
import { followRenamedKeys, lostOrphans, quoted } from './renamed-keys.js'
import { authorOf, isPersonsText, isStandIn, type MergedUnit, rankOf, textOf } from './unit-standing.js'

/** A source, an output, its lockfiles and its archives, by their paths in the project. */
export type Side = ReadonlyMap<string, Buffer | undefined>

export interface UnitMerge {
  /** The targets that share the output. */
  family: readonly Target[]
  inspector: Inspector
  mergeLines: LineMerger
  ancestor: Side
  ours: Side
  theirs: Side
  oursName: string
}

/** One side of one target. */
export interface MergeSide extends Examination {
  units: MergedUnit[]
  byKey: Map<string, MergedUnit>
}

/** What the merged file should hold for one target. */
export interface Goal {
  target: Target
  ancestor: MergeSide
  ours: MergeSide
  theirs: MergeSide
  /** The side that wins each unit. */
  winners: Map<string, MergeSide>
}

interface Attempt {
  output: Buffer | undefined
  versions: MergeSide[]
  misses: number
}

/** The output, its lockfiles and its archives. Undefined when a side cannot be read by unit and the lines conflict. */
export async function mergeUnits(merge: UnitMerge): Promise<{ files: Side; reviews: Problem[] } | undefined> {
  const { family } = merge
  const [{ output }] = family as [Target]
  const goals = await unlessUnreadable(() => Promise.all(family.map((target) => goalOf(merge, target))))
  let best: Attempt | undefined

  for await (const start of goals ? startingPoints(merge) : []) {
    const attempt = await unlessUnreadable(() => reach(merge, goals as Goal[], start))
    if (attempt && (!best || attempt.misses < best.misses)) best = attempt
    if (best?.misses === 0) break
  }
  if (!goals || !best) return mergeByLine(merge)

  const { versions } = best
  const records = goals.flatMap((goal, index): [string, Buffer | undefined][] => [
    [goal.target.lock, mergedLock(merge, goal, versions[index] as MergeSide)],
    [archivePath(goal.target), mergedArchive(merge, goal.target, lostTexts(goal, versions[index] as MergeSide))],
  ])
  return {
    files: new Map([[output, best.output], ...records]),
    reviews: goals.flatMap((goal, index) => conflictsOf(goal, versions[index] as MergeSide, merge.oursName)),
  }
}

export async function unlessUnreadable<Result>(action: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await action()
  } catch (error) {
    if (error instanceof DragomanError) return undefined
    throw error
  }
}

export async function examine(
  { inspector }: Pick<UnitMerge, 'inspector'>,
  target: Target,
  side: Side,
  entries?: string,
): Promise<MergeSide> {
  const format = await target.format.load()
  const [sourceBytes, outputBytes] = [side.get(target.source), side.get(target.output)]
  if (!sourceBytes) throw new DragomanError('SOURCE_MISSING', 'The source does not exist.')

  const source = parseFile(format, sourceBytes, target.source, target.policy.brief.sourceLocale)
  const own = outputBytes?.length && target.output !== target.source
  const output = own
    ? parseFile(format, outputBytes, target.output, target.locale)
    : target.output === target.source
      ? source
      : undefined
  const lock = entries ?? side.get(target.lock)?.toString()
  const examined = inspector.examine({ target, format, source, output }, parseLock(lock ?? '', target.lock))
  if (examined.reading.doubt) throw new DragomanError('ALIGNMENT_IN_DOUBT', examined.reading.doubt)

  const units = examined.units.map((own) => ({
    ...own,
    textHash: examined.lock.hashOf(own.unit.translation?.forms ?? []),
  }))
  return { ...examined, units, byKey: new Map(units.map((own) => [own.unit.key, own])) }
}

async function goalOf(merge: UnitMerge, target: Target): Promise<Goal> {
  const ours = await examine(merge, target, merge.ours)
  const theirs = await examine(merge, target, merge.theirs)
  const ancestor = (await unlessUnreadable(() => examine(merge, target, merge.ancestor))) ?? {
    ...ours,
    byKey: new Map(),
  }
  const winners = new Map<string, MergeSide>()
  followRenamedKeys(ancestor, ours, theirs)

  for (const key of new Set([...ours.byKey.keys(), ...theirs.byKey.keys()])) {
    const [was, our, their] = [ancestor, ours, theirs].map((version) => version.byKey.get(key))
    const isOursNew = textOf(our) !== textOf(was)
    const isTheirsNew = textOf(their) !== textOf(was)
    const outranks = (our !== undefined || !was) && rankOf(their) > rankOf(our)
    const takesTheirs = isTheirsNew && (isOursNew ? outranks : !isStandIn(their) || isStandIn(our))

    winners.set(key, takesTheirs || (isStandIn(our) && outranks) ? theirs : ours)
  }
  return { target, ancestor, ours, theirs, winners }
}

/** The line merges to try, in order. */
export function favoursFor({ format, catalog }: Target): (Favour | undefined)[] {
  // A file that is also a source holds more than its units show, so our side of a conflict is never given up.
  return format.holdsAllLocales ? [undefined] : ['ours', 'theirs', ...(catalog ? (['union'] as const) : [])]
}

/** Files to build on, those that keep the most of both sides first. */
async function* startingPoints(merge: UnitMerge): AsyncGenerator<Buffer | undefined> {
  const [target] = merge.family as [Target]
  const [ancestor, ours, theirs] = [merge.ancestor, merge.ours, merge.theirs].map((side) => side.get(target.output))

  for (const favour of favoursFor(target)) {
    const merged = ours && theirs && (await merge.mergeLines({ ancestor, ours, theirs, favour }))
    if (merged) yield merged
  }
  yield ours
  if (!target.format.holdsAllLocales) yield theirs
}

/** Writes the winning units into a file, and counts those that it still lacks. */
async function reach(merge: UnitMerge, goals: readonly Goal[], start: Buffer | undefined): Promise<Attempt> {
  let output = start
  const read = ({ target, ours, theirs }: Goal): Promise<MergeSide> =>
    examine(
      merge,
      target,
      new Map([...merge.ours, [target.output, output]]),
      formatLock([...ours.lock.entries, ...theirs.lock.entries]),
    )

  for (const goal of goals) {
    const { format, pair, source, output: existing, units } = await read(goal)
    const changes = new Map<string, Change>()

    for (const inspected of units) {
      const { key } = inspected.unit
      const winner = goal.winners.get(key)?.byKey.get(key)
      const { forms = [], draft, omitted } = winner?.unit.translation ?? {}
      if (
        textOf(winner) &&
        !omitted &&
        textOf(winner) !== textOf(inspected) &&
        forms.length === inspected.unit.forms.length
      )
        changes.set(key, { forms, draft: Boolean(draft) })
    }

    const text = changes.size > 0 ? format.write(pair, changes) : undefined
    if (text === undefined) continue

    output = await encodeText(text, (existing ?? goal.theirs.output ?? source).style)
    await format.validate?.((await read(goal)).pair, changes)
  }

  const versions = await Promise.all(goals.map(read))
  const misses = goals.reduce((count, goal, index) => count + missesOf(goal, versions[index] as MergeSide), 0)
  return { output, versions, misses }
}

function missesOf(goal: Goal, merged: MergeSide): number {
  const { ancestor, ours, theirs, winners } = goal
  const units = [...winners].filter(([key, winner]) => textOf(winner.byKey.get(key)) !== textOf(merged.byKey.get(key)))
  // No number of other units, or of deletions, makes up for the loss of what a person wrote.
  const peoples = units.filter(([key, winner]) => isPersonsText(winner.byKey.get(key)))

  // A renamed key gets its translation back from an orphan, so one that a side has just written must stay.
  const orphansOf = ({ reading }: MergeSide): string[] => reading.orphans.map(identityOfOrphan)
  const [old, kept] = [new Set(orphansOf(ancestor)), new Set(orphansOf(merged))]
  const lost = [...orphansOf(ours), ...orphansOf(theirs)].filter((orphan) => !old.has(orphan) && !kept.has(orphan))
  const strays = lost.length + lostExtras(goal, merged).length

  return peoples.length * winners.size + units.length + strays / (strays + 1)
}

function conflictsOf(goal: Goal, merged: MergeSide, oursName: string): Problem[] {
  const { target, ancestor, ours, theirs } = goal
  const conflicts = [ours, theirs].flatMap((side) =>
    side.units.flatMap((inspected): Problem[] => {
      const { key, translation } = inspected.unit
      const kept = merged.byKey.get(key)
      const isLost = textOf(inspected) !== textOf(ancestor.byKey.get(key)) && textOf(inspected) !== textOf(kept)
      const concernsPerson =
        translation?.omitted ||
        authorOf(inspected) === 'person' ||
        (authorOf(inspected) === 'model' && authorOf(kept) === 'person')
      if (!isLost || !concernsPerson) return []

      const winner = side === theirs ? `The text on ${oursName} was kept.` : `The text on ${oursName} was replaced.`
      return [
        {
          code: 'EDIT_CONFLICT',
          message: `This ${target.locale} translation changed on two sides. ${winner}`,
          file: target.output,
          line: kept?.unit.translation?.line,
          hint: translation?.omitted
            ? 'The other side had deleted it.'
            : `The other is in the archive: ${quoted(translation?.forms ?? [])}`,
        },
      ]
    }),
  )
  const extras = lostExtras(goal, merged).map(
    ({ key, forms }): Problem => ({
      code: 'EDIT_CONFLICT',
      message: `The source has no key "${key}", and its ${target.locale} translation could not be merged.`,
      file: target.output,
      hint: `It is in the archive: ${quoted(forms)}`,
    }),
  )
  return [...conflicts, ...lostOrphans(ancestor, theirs, merged), ...extras]
}

/** For files that the format cannot read or align. Every lock line stays, so each text keeps its author. */
async function mergeByLine(merge: UnitMerge): Promise<{ files: Side; reviews: Problem[] } | undefined> {
  const { family, mergeLines } = merge
  const [{ output }] = family as [Target]
  const [ancestor, ours, theirs] = [merge.ancestor, merge.ours, merge.theirs].map((side) => side.get(output))
  const bytes = ours && theirs && (await mergeLines({ ancestor, ours, theirs }))
  if (!bytes) return undefined

  const records = new Map<string, Buffer | undefined>()
  for (const target of family) {
    const { lock } = target
    const lines = `${merge.ours.get(lock) ?? ''}\n${merge.theirs.get(lock) ?? ''}`
    // A damaged lockfile stays so. Planning then reports it, and other files go on.
    const sorted = await unlessUnreadable(async () => formatLock(parseLock(lines, lock)))
    records.set(lock, Buffer.from(sorted ?? lines)).set(archivePath(target), mergedArchive(merge, target))
  }
  return { files: new Map([[output, bytes], ...records]), reviews: [] }
}
