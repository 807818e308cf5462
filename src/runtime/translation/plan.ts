import { groupBy, sum } from '../collections.js'
import { languageName, localeKey, type Problem, UsageError } from '../contracts/index.js'
import { explain } from '../problems.js'
import type { Coverage } from '../runs/run.js'
import { type Counts, countUnits, type Inspection, type Inspector, lockNeedsWriting, needsTidying } from './inspect.js'
import type { Job } from './job.js'
import type { Task } from './tasks.js'

/** What a run would do. Making one writes nothing. */
export interface Plan {
  tasks: Task[]
  /** Of every selected job that could be read. */
  counts: Map<Job, Counts>
  refreshable: number
  /** Files that cannot be read. */
  problems: Problem[]
  /** Files that are left alone. */
  reviews: Problem[]
}

export interface PlanInput {
  inspector: Inspector
  /** All the project's jobs, which memory draws on. */
  jobs: readonly Job[]
  selected: readonly Job[]
  refresh: boolean
  signal: AbortSignal
}

/** Goes one locale at a time, so that only that locale's files are in memory. */
export async function makePlan(input: PlanInput): Promise<Plan> {
  const plan: Plan = { tasks: [], counts: new Map(), refreshable: 0, problems: [], reviews: [] }
  const selected = new Set(input.selected)

  for (const jobs of groupBy(input.jobs, (job) => localeKey(job.locale)).values()) {
    const inspections = await inspectAll(
      input,
      jobs.filter((job) => selected.has(job)),
      plan.problems,
    )

    for (const inspection of inspections) {
      plan.counts.set(inspection.job, countUnits(inspection.units))
      plan.refreshable += sum(inspection.units, ({ decision }) => Number(Boolean(decision.refreshable)))
      if (inspection.reading.doubt) plan.reviews.push(doubtAbout(inspection))
    }

    const sure = inspections.filter(({ reading }) => !reading.doubt)
    const busy = sure.filter(
      (inspection) => needsModel(inspection) || needsTidying(inspection) || lockNeedsWriting(inspection),
    )
    if (busy.length === 0) continue

    const [{ Memory }, { taskOf }] = await Promise.all([import('./memory.js'), import('./tasks.js')])
    const memory = new Memory(input.refresh)
    if (busy.some(needsModel)) {
      assertKnownLocale(sure)
      const others = await inspectAll(
        input,
        jobs.filter((job) => !selected.has(job)),
        [],
      )
      for (const inspection of [...sure, ...others]) memory.learn(inspection)
    }
    for (const inspection of busy) plan.tasks.push(taskOf(inspection, memory))
  }

  return { ...plan, problems: distinct(plan.problems) }
}

/** A file that cannot be read becomes a problem, and the others go on. */
export async function inspectAll(
  { inspector, signal }: Pick<PlanInput, 'inspector' | 'signal'>,
  jobs: readonly Job[],
  problems: Problem[],
): Promise<Inspection[]> {
  const inspections: Inspection[] = []
  let lastPause = performance.now()

  for (const job of jobs) {
    try {
      inspections.push(await inspector.inspect(job))
    } catch (error) {
      const known = explain(error)
      if (!known) throw error
      problems.push({ ...known.toProblem(), file: known.file ?? job.output })
    }

    // Reading is synchronous, and would otherwise keep signals and lease renewals waiting.
    if (performance.now() - lastPause > 100) {
      await new Promise(setImmediate)
      lastPause = performance.now()
    }
    signal.throwIfAborted()
  }
  return inspections
}

/** A broken source is met once for each locale. */
export function distinct(problems: readonly Problem[]): Problem[] {
  return [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()]
}

export function doubtAbout({ job, reading }: Inspection): Problem {
  return {
    code: 'ALIGNMENT_IN_DOUBT',
    message: `Left alone, because it cannot be matched with ${job.source}: ${reading.doubt}`,
    file: job.output,
    hint: 'Give it the structure of its source, or delete it to have it translated afresh.',
  }
}

function needsModel({ units }: Inspection): boolean {
  return units.some(({ decision }) => decision.action === 'translate')
}

/** A locale that nobody has described or translated into is most likely a typing mistake. */
function assertKnownLocale(inspections: readonly Inspection[]): void {
  const job = inspections[0]?.job
  const isInUse = inspections.some(
    ({ job: own, source, target, lock }) =>
      own.hasOverlay || lock.entries.length > 0 || (target && (own.catalog || target !== source)),
  )
  if (!job || isInUse || languageName(job.locale) !== undefined) return

  throw new UsageError('LOCALE_UNKNOWN', `The locale "${job.locale}" is not a known language.`, {
    ...job.declaredAt,
    hint: `Correct it to a code such as de, pt_BR or zh-Hant. If it is right, describe the language in L10N/${job.locale}.md.`,
  })
}

export function coverageOf(counts: ReadonlyMap<Job, Counts>): Coverage[] {
  return [...groupBy(counts, ([job]) => localeKey(job.locale)).values()].map((entries) => {
    const total = (field: keyof Counts): number => sum(entries, ([, own]) => own[field])
    const locale = entries[0]?.[0].locale ?? ''

    return {
      locale,
      units: total('units'),
      translated: total('translated'),
      missing: total('missing'),
      stale: total('stale'),
    }
  })
}
