import { type DragomanError, ExitCode } from '../contracts/index.js'
import { getOrCreate } from '../core/collections.js'
import type { StoredHoldup } from '../core/holdups.js'
import { redactedProblem } from '../core/redacted-problem.js'
import type { RunResult } from '../core/run/result.js'
import type { Run } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import { summaryOf } from '../project/summary.js'
import { isActive, untilDueMs } from './chain.js'
import { RunHistory } from './history.js'
import type { RunOptions } from './translate.js'

const POLL_MS = 1000
const LOOK_AGAIN_MS = 60_000

/** A service asks every second. This is when it next looks at each run that it could not start. */
const putOff = new WeakMap<Workspace, Map<string, number>>()

async function start(workspace: Workspace, scheduled: Run, options: RunOptions): Promise<RunResult | undefined> {
  return (await import('./perform-run.js')).continueRun(workspace, scheduled, options)
}

/** Starts the continuations that are due, oldest first, after finding the runs whose process died. */
export async function continueDueRuns(workspace: Workspace, options: RunOptions): Promise<RunResult[]> {
  if (!workspace.hasStores()) return []

  const history = await RunHistory.open(workspace)
  const results: RunResult[] = []
  await history.markDeadRuns()

  const now = await history.stores.now()
  for (const scheduled of (await history.list({ statuses: ['scheduled'] })).reverse()) {
    if (workspace.signal.aborted || untilDueMs(scheduled, now) > 0) continue
    if ((putOff.get(workspace)?.get(scheduled.id) ?? 0) > now) continue

    const obstacle = await (await import('./readiness.js')).findObstacle(workspace, scheduled.selection)
    if (obstacle) {
      getOrCreate(putOff, workspace, () => new Map()).set(scheduled.id, now + LOOK_AGAIN_MS)
      await history.holdBack(scheduled, waitBehind(workspace, obstacle))
    }

    const result = obstacle ? notStarted(scheduled, obstacle) : await start(workspace, scheduled, options)
    if (result) results.push(result)
  }
  return results
}

/** It has no time: the run starts when a process looks at it that has what this one lacks. */
function waitBehind(workspace: Workspace, obstacle: DragomanError): StoredHoldup {
  const { hint = '', ...problem } = redactedProblem(workspace, obstacle)
  return { ...problem, hint: `${hint} \`dragoman recover\` or a new \`dragoman serve\` then continues the run.`.trim() }
}

function notStarted({ id, status, dueAt }: Run, obstacle: DragomanError): RunResult {
  const continuation = { id, dueAt: dueAt as string }

  return {
    ...summaryOf(),
    status,
    runId: id,
    reason: obstacle.toProblem(),
    continuation,
    exitCode: obstacle.exit,
  }
}

/** Sits through a chain's delays, and returns the result of its last run, whichever process made that. */
export async function waitOutChain(workspace: Workspace, first: RunResult): Promise<RunResult> {
  const history = await RunHistory.open(workspace)
  let result = first

  while (result.continuation && result.exitCode === ExitCode.unavailable) {
    const { id, dueAt } = result.continuation
    workspace.reporter.info(`Waiting until ${dueAt} to go on: ${result.reason?.message}`)
    result = await follow(workspace, history, id, result)
  }
  return result
}

async function follow(workspace: Workspace, history: RunHistory, id: string, before: RunResult): Promise<RunResult> {
  for (;;) {
    await history.markDeadRuns()
    const run = await history.get(id)
    const waitMs = untilDueMs(run, await history.stores.now())

    if (run.status === 'scheduled' && waitMs <= 0) {
      const result = await start(workspace, run, { download: true })
      if (result) return result
    } else if (!isActive(run)) {
      return resultOfOthers(history, run, before)
    }
    await workspace.clock.sleep(waitMs > 0 ? Math.min(waitMs, POLL_MS) : POLL_MS, workspace.signal)
  }
}

/** The run was cancelled, superseded, or carried out by another process. */
export async function resultOfOthers(
  history: RunHistory,
  { id, status, reason, summary, nextId }: Run,
  before: RunResult,
): Promise<RunResult> {
  const next = nextId ? await history.get(nextId) : undefined
  const continuation = next?.dueAt ? { id: next.id, dueAt: next.dueAt } : undefined
  const exitCode = continuation ? ExitCode.unavailable : status === 'completed' ? ExitCode.done : ExitCode.failed
  const fallback =
    status === 'completed'
      ? undefined
      : { code: `RUN_${status.toUpperCase()}`, message: `Run ${id} ended as ${status}.` }

  return { ...before, ...summary, status, runId: id, reason: reason ?? fallback, continuation, exitCode }
}
