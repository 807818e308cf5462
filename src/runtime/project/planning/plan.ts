import { languageName, localeKey, type Problem } from '../../contracts/index.js'
import { groupBy, sum } from '../../core/collections.js'
import { letOthersRun } from '../../core/event-loop.js'
import { explain } from '../../core/problems.js'
import type { Coverage, FileOutcome } from '../../core/run/run.js'
import type { Prepared } from '../prepare.js'
import type { Target } from '../targets/target.js'
import { evidenceOf } from './evidence.js'
import { Excerpts } from './excerpts/excerpts.js'
import type { FindingsCache } from './findings-cache.js'
import { type Inspection, type Inspector, isSettled } from './inspect.js'
import { addToSlices, expectedWorkloadOf, SLICE_MESSAGES, type Workload } from './slices.js'
import { type Counts, type Tally, tallyOf } from './tally.js'
import type { Task } from './tasks.js'

/** What a run would do. Making one writes nothing, and carrying it out does not change it. */
export interface Plan {
  readonly tasks: readonly Task[]
  /** The work of a huge run's other locales, which get their tasks when their turn comes. */
  readonly laterSlices: readonly (readonly Workload[])[]
  /** Written before planning: the subtitles of recordings. */
  readonly files: readonly FileOutcome[]
  /** Of every selected target that could be read. */
  readonly counts: ReadonlyMap<Target, Counts>
  readonly refreshable: number
  /** Files that cannot be read. */
  readonly problems: readonly Problem[]
  /** Files that are left alone. */
  readonly reviews: readonly Problem[]
}

export interface PlanInput extends Pick<Prepared, 'inspector' | 'destination' | 'targets' | 'selected' | 'selection'> {
  findings: FindingsCache
  signal: AbortSignal
  /** Allows `laterSlices`. */
  inSlices?: boolean
}

export const EMPTY_PLAN: Plan = {
  tasks: [],
  laterSlices: [],
  files: [],
  counts: new Map(),
  refreshable: 0,
  problems: [],
  reviews: [],
}

/** Goes one locale at a time, so that only that locale's files are in memory. `earlier` is what there is to report so far. */
export async function makePlan(
  input: PlanInput,
  earlier: Pick<Plan, 'files' | 'problems' | 'reviews'> = EMPTY_PLAN,
): Promise<Plan> {
  const selected = new Set(input.selected)
  const counts = new Map<Target, Tally>()
  const problems = [...earlier.problems]
  const reviews = [...earlier.reviews]
  const tasks: Task[][] = []
  const laterSlices: Workload[][] = []
  // What is to be refreshed may stand anywhere in a file.
  const inspector = input.selection.refresh ? input.inspector : new Excerpts(input.inspector, input.findings)

  for (const targets of groupBy(input.targets, (target) => localeKey(target.locale)).values()) {
    const unsettled = targets.filter((target) => {
      if (!selected.has(target)) return false

      const known = input.findings.get(target)
      if (!known?.isSettled || (input.selection.refresh && known.tally.refreshable > 0)) return true
      counts.set(target, known.tally)
      return false
    })

    const busy: Inspection[] = []
    const inspections = await inspectAll({ inspector, signal: input.signal }, unsettled, problems)
    for (const inspection of inspections) {
      const { target, reading, output } = inspection
      const tally = tallyOf(inspection)
      counts.set(target, tally)

      if (reading.doubt) reviews.push(doubtAbout(inspection))
      else if (!isSettled(inspection)) busy.push(inspection)
      else {
        const findings = { tally, isSettled: true, outputExists: Boolean(output) }
        input.findings.set(target, evidenceOf(inspection, findings), findings)
      }
    }

    if (!busy[0]) continue

    const isFull = input.inSlices && sum(tasks.flat(), ({ messages }) => messages.length) >= SLICE_MESSAGES
    // A locale that may be a typing mistake is refused before anything is paid for, and a shared file is written once.
    const canWait =
      isFull && languageName(busy[0].target.locale) && !busy.some(({ target }) => target.format.holdsAllLocales)

    if (canWait) addToSlices(laterSlices, busy.map(expectedWorkloadOf))
    else tasks.push(await (await import('./plan-locale.js')).planLocale(input, busy, inspections, targets))
  }

  const refreshable = sum([...counts.values()], (tally) => tally.refreshable)
  return {
    tasks: tasks.flat(),
    laterSlices,
    files: earlier.files,
    counts,
    refreshable,
    problems: distinct(problems),
    reviews: distinct(reviews),
  }
}

/** A file that cannot be read becomes a problem, and the others go on. */
export async function inspectAll(
  { inspector, signal }: { inspector: Pick<Inspector, 'inspect'>; signal: AbortSignal },
  targets: readonly Target[],
  problems: Problem[],
): Promise<Inspection[]> {
  const inspections: Inspection[] = []

  for (const target of targets) {
    try {
      inspections.push(await inspector.inspect(target))
    } catch (error) {
      const known = explain(error)
      if (!known) throw error
      problems.push({ ...known.toProblem(), file: known.file ?? target.output })
    }

    await letOthersRun()
    signal.throwIfAborted()
  }
  return inspections
}

/** A broken source is met once for each locale. */
export function distinct<Own extends Problem>(problems: readonly Own[]): Own[] {
  return [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()]
}

export function doubtAbout({ target, reading }: Inspection): Problem {
  return {
    code: 'ALIGNMENT_IN_DOUBT',
    message: `Left alone, because it cannot be matched with ${target.source}: ${reading.doubt}`,
    file: target.output,
    hint: 'Correct whichever of the two is wrong. A translation that is deleted is made afresh.',
  }
}

export function coverageOf(counts: ReadonlyMap<Target, Counts>): Coverage[] {
  return [...groupBy(counts, ([target]) => localeKey(target.locale)).values()].map((entries) => {
    const total = (field: keyof Counts): number => sum(entries, ([, own]) => own[field])
    const locale = entries[0]?.[0].locale ?? ''

    return {
      locale,
      units: total('units'),
      translated: total('translated'),
      missing: total('missing'),
      stale: total('stale'),
      flagged: total('flagged'),
      extra: total('extra'),
    }
  })
}
