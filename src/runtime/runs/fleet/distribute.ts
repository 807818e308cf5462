// Hands a run to workers.
import { groupBy, sum } from '../../core/collections.js'
import { explain } from '../../core/problems.js'
import { type RunResult, resultOf } from '../../core/run/result.js'
import type { Coverage, Run, Selection, Summary } from '../../core/run/run.js'
import type { Workspace } from '../../core/workspace.js'
import { coverageOf, type Plan } from '../../project/planning/plan.js'
import type { Counts } from '../../project/planning/tally.js'
import { fileOutcomeOf } from '../../project/summary.js'
import { isoTime, newRunId } from '../chain.js'
import { resultOfOthers } from '../continuations.js'
import { RunHistory } from '../history.js'
import { finishPlanning, planRun } from '../translate.js'
import { dispatch } from './dispatch.js'
import { divide } from './division.js'
import { type Origin, originOf } from './origin.js'
import { assertFleet, closeBoss, type Order, openBoss, RepositoryQueue } from './queue.js'

/** Adding up the parts reads them all, while a look at the run itself reads one row. */
const PROGRESS_MS = { least: 250, most: 2000 }
const LOOKS_A_PAUSE = 8
const NO_WORKER_MS = 10_000

/** Returns once the work is queued, or with `wait` once it has ended. */
export async function distribute(
  workspace: Workspace,
  selection: Selection,
  { wait }: { wait?: boolean },
): Promise<RunResult> {
  assertFleet(workspace, '--distribute')
  const [history, origin] = await Promise.all([RunHistory.open(workspace), originOf(workspace)])

  const planned = await planRun(workspace, selection, workspace.signal, { download: true, plansAll: true })
  const summary = await finishPlanning(planned)
  if (planned.plan.tasks.length === 0) return resultOf(summary)

  const queued = await withQueue(workspace, history, origin, async (queue) => {
    await queue.create()
    const { run, lease } = await history.begin(planned.prepared.selection)
    const order = orderFor(history, origin, run)

    try {
      // In this order, a process that dies at any point leaves a run that workers carry on with.
      await queue.watch(order)
      const divided = await storeParts(history, run, planned.plan, summary)
      await history.stores.runs.update(history.scope, { run: divided, from: ['running'], fence: lease })
      await dispatch(history, queue, order)
      return divided
    } finally {
      await lease.release()
    }
  })

  const result = { ...resultOf(summary), ...queued.summary, status: queued.status, runId: queued.id }
  if (!wait) return { ...result, queued: queued.parts?.length }

  workspace.reporter.info(`Run ${queued.id} is queued for workers. It goes on if you stop waiting.`)
  return resultOfOthers(history, await untilEnded(workspace, history, queued.id, origin), result)
}

/** Lets the repository's workers, if it has any, continue an ordinary run. Otherwise that is left to `recover`. */
export async function offerContinuations(workspace: Workspace, history: RunHistory, run: Run): Promise<void> {
  try {
    const origin = await originOf(workspace, run.selection.branches)
    await withQueue(workspace, history, origin, (queue) => queue.watch(orderFor(history, origin, run)))
  } catch (error) {
    // The run itself needs no worker.
    if (!explain(error)) throw error
  }
}

function orderFor({ scope }: RunHistory, { commit, folder }: Origin, { id }: Run): Order {
  return { project: scope.project, runId: id, commit, folder }
}

async function withQueue<Result>(
  workspace: Workspace,
  { scope }: RunHistory,
  { repository }: Origin,
  use: (queue: RepositoryQueue) => Promise<Result>,
): Promise<Result> {
  const boss = await openBoss(workspace, 'client')
  return use(new RepositoryQueue(boss, scope.account, repository)).finally(() => closeBoss(boss))
}

/** Returns the run as it is with its parts. */
async function storeParts(history: RunHistory, run: Run, plan: Plan, summary: Summary): Promise<Run> {
  const { stores, scope } = history.partsOf(run.id)
  const { maxTokens } = run.selection
  const groups = divide(plan.tasks)
  const total = sum(groups, ({ size }) => size)
  const createdAt = isoTime(await stores.now())
  const parts: NonNullable<Run['parts']> = []
  const ids = new Map(groups.map((group) => [group, newRunId()]))

  for (const [{ tasks, size, after }, id] of ids) {
    const counts = new Map(tasks.map(({ target }) => [target, plan.counts.get(target) as Counts]))
    const before = coverageOf(counts)[0] as Coverage
    const selection = {
      ...run.selection,
      paths: tasks.map(({ target }) => target.output),
      locales: [before.locale],
      maxTokens: maxTokens && Math.max(1, Math.floor((maxTokens * size) / total)),
    }

    await stores.runs.insert(scope, {
      id,
      status: 'scheduled',
      selection,
      continuation: 0,
      createdAt,
      dueAt: createdAt,
    })
    parts.push({ id, before, after: after && ids.get(after) })
  }

  const pending = plan.tasks.map((task) => fileOutcomeOf(task, { outcome: 'pending', translated: 0, repairs: 0 }))
  return { ...run, parts, summary: { ...summary, files: [...summary.files, ...pending] } }
}

async function untilEnded(workspace: Workspace, history: RunHistory, id: string, origin: Origin): Promise<Run> {
  const { clock, reporter, signal } = workspace
  const since = clock.now()
  let isNoted = false

  for (;;) {
    const run = await history.current(id)
    for (const [label, files] of groupBy(run.summary?.files ?? [], ({ locale }) => locale)) {
      const done = sum(files, ({ translated }) => translated)
      reporter.progress({ label, done, total: done + sum(files, ({ pending }) => pending) })
    }
    if (run.status !== 'running') return run

    const waitedMs = clock.now() - since
    if (!isNoted && waitedMs > NO_WORKER_MS) {
      isNoted = true
      if (!(await history.partsOf(id).list()).some(({ startedAt }) => startedAt))
        reporter.warn(`No worker has taken any of it yet. Is \`dragoman worker\` running for ${origin.repository}?`)
    }

    const pauseMs = Math.min(PROGRESS_MS.most, PROGRESS_MS.least + waitedMs / 100)
    for (let looks = 0; looks < LOOKS_A_PAUSE && (await history.get(id)).status === 'running'; looks++)
      await clock.sleep(pauseMs / LOOKS_A_PAUSE, signal)
  }
}
