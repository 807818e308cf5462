// Performs a recorded run: takes its locales, executes its plan, and records how it ended.
import { setMaxListeners } from 'node:events'
import { DragomanError, ExitCode, ProviderError } from '../contracts/index.js'
import { fingerprint } from '../core/digest.js'
import { explain, toProblem } from '../core/problems.js'
import { warningOf } from '../core/redacted-problem.js'
import { type RunResult, resultOf } from '../core/run/result.js'
import type { Run, Selection } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import { channelsAsked } from '../project/channels.js'
import type { Destination } from '../project/delivery/destination.js'
import { type Execution, execute } from '../project/execute.js'
import { makePlan } from '../project/planning/plan.js'
import { workloadsOf } from '../project/planning/slices.js'
import { summaryOf } from '../project/summary.js'
import { checkAccess } from './access.js'
import { ACTIVE_STATUSES } from './chain.js'
import { Claims } from './claims.js'
import { type Ending, type OwnedRun, RunHistory } from './history.js'
import { publishOnce } from './part-publishing.js'
import { ProgressRecorder } from './progress-recorder.js'
import { type PlannedRun, planRun, type RunOptions } from './translate.js'

const CANCELLATION_POLL_MS = 500

export async function startRun(workspace: Workspace, planned: PlannedRun, options: RunOptions): Promise<RunResult> {
  // A missing key is a mistake in the command, not a run for the history.
  await checkAccess(workspace, channelsAsked(workloadsOf(planned.plan), planned.channels))

  const history = await RunHistory.open(workspace)
  const owned = await history.begin(planned.prepared.selection)

  if (history.stores.remote && owned.run.selection.publish)
    await (await import('./fleet/distribute.js')).offerContinuations(workspace, history, owned.run)
  return performRun(workspace, history, owned, options, planned)
}

/** Records a run and lets it go on in the background. If the project has an active run, that is returned instead. */
export async function launchRun(workspace: Workspace, selection: Selection): Promise<{ run: Run; isNew: boolean }> {
  const history = await RunHistory.open(workspace)
  await using _turn = await history.leases.acquire(fingerprint(history.scope, 'launch'), workspace)

  await history.markDeadRuns()
  const [active] = await history.list({ statuses: ACTIVE_STATUSES, limit: 1 })
  if (active) return { run: active, isNew: false }

  const owned = await history.begin(selection)
  workspace.keepOpenFor(
    performRun(workspace, history, owned, { download: true, continueAfterStop: true }).catch((error) =>
      workspace.reporter.warn(warningOf(workspace, error)),
    ),
  )
  return { run: owned.run, isNew: true }
}

/** Undefined when someone else has started the continuation, or a later run wins over it. */
export async function continueRun(
  workspace: Workspace,
  scheduled: Run,
  options: RunOptions,
): Promise<RunResult | undefined> {
  const history = await RunHistory.open(workspace)
  const owned = await history.claim(scheduled)

  return owned && performRun(workspace, history, owned, options)
}

export async function performRun(
  outer: Workspace,
  history: RunHistory,
  owned: OwnedRun,
  options: RunOptions,
  given?: PlannedRun,
): Promise<RunResult> {
  const { run, lease } = owned
  const startedAt = given?.startedAt ?? performance.now()
  const recorder = new ProgressRecorder(history, owned)
  const workspace = outer.withSignal(outer.signal, recorder.listeningTo(outer.reporter))
  const cancellation = watchForCancellation(history, run)
  const signal = AbortSignal.any([workspace.signal, lease.signal, cancellation.signal])
  setMaxListeners(0, signal)

  const claims = new Claims(workspace, history, signal, run)
  let planned = given
  let finish: Destination['finish'] | undefined
  let execution: Execution

  try {
    planned ??= await planRun(workspace, run.selection, signal, options)
    const { destination, selection } = planned.prepared
    recorder.selection = selection
    finish = history.parent
      ? publishOnce(destination, claims, history, run.id)
      : (summary) => destination.finish(summary)
    destination.guard?.(() => lease.confirm())

    execution = await claimAndExecute(workspace, planned, claims, {
      signal,
      fence: lease,
      download: options.download,
      onStart(progress) {
        recorder.progress = progress
      },
    })
  } catch (error) {
    execution = { summary: summaryOf(planned?.plan), failures: [error] }
  }

  const { summary, failures } = execution
  planned?.findings.save()

  try {
    summary.publication = await finish?.(summary).catch((error) => void failures.push(error))
    summary.durationMs = Math.round(performance.now() - startedAt)

    const failure = signal.aborted ? signal.reason : (failures.find(isOutage) ?? failures[0])
    // The first of several stands as the reason, and the others must not go unmentioned.
    for (const other of signal.aborted ? [] : failures) if (other !== failure) summary.problems.push(toProblem(other))

    const result = resultOf(summary)
    const ending = failure === undefined ? { status: result.status } : endingFor(failure, options)
    const ended = await history.end(owned, { ...ending, summary, selection: recorder.selection })
    if (failure !== undefined && !explain(failure)) throw failure

    return { ...result, ...(await outcomeOf(history, ended, explain(failure)?.exit ?? result.exitCode)) }
  } finally {
    recorder.stop()
    cancellation.stop()
    await claims.release()
    await lease.release()
  }
}

async function claimAndExecute(
  workspace: Workspace,
  planned: PlannedRun,
  claims: Claims,
  options: Pick<Parameters<typeof execute>[3], 'signal' | 'fence' | 'download' | 'onStart'>,
): Promise<Execution> {
  const { prepared, channels, findings } = planned
  await claims.take(workloadsOf(planned.plan).map(({ target }) => target))

  if (claims.waited) await prepared.destination.refresh?.()
  const plan = claims.waited
    ? await makePlan({ ...prepared, findings, signal: options.signal, inSlices: true }, planned.plan)
    : planned.plan
  const tasks = plan.tasks.filter(({ target }) => claims.holds(target))
  const laterSlices = plan.laterSlices.map((slice) => slice.filter(({ target }) => claims.holds(target)))
  // A huge run must not hold the messages of its first slice until its end.
  planned.plan = { ...planned.plan, tasks: [] }

  return execute(
    workspace,
    prepared,
    { ...plan, tasks, laterSlices },
    { ...options, channels, findings, exclusively: (targets, work) => claims.exclusively(targets, work) },
  )
}

function isOutage(error: unknown): error is ProviderError {
  return error instanceof ProviderError && error.retryable
}

/** Only a provider's failure earns a continuation. */
function endingFor(failure: unknown, { continueAfterStop }: RunOptions): Omit<Ending, 'selection'> {
  const reason = toProblem(failure)
  if (isOutage(failure)) return { status: 'unavailable', reason, continues: { hintMs: failure.waitMs } }
  if (reason.code === 'INTERRUPTED' && continueAfterStop) return { status: 'interrupted', reason, continues: 'died' }

  return { status: ['INTERRUPTED', 'TOKEN_BUDGET_REACHED'].includes(reason.code) ? 'stopped' : 'failed', reason }
}

async function outcomeOf(
  history: RunHistory,
  { id, status, reason, nextId }: Run,
  exit: number,
): Promise<Pick<RunResult, 'status' | 'runId' | 'reason' | 'continuation' | 'exitCode'>> {
  const dueAt = nextId && (await history.get(nextId)).dueAt
  const continuation = nextId && dueAt ? { id: nextId, dueAt } : undefined
  // 75 promises a continuation.
  const exitCode = exit === ExitCode.unavailable && !continuation ? ExitCode.failed : exit

  return { status, runId: id, reason, continuation, exitCode }
}

function watchForCancellation(history: RunHistory, { id }: Run): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController()
  let isLooking = false

  const look = async (): Promise<void> => {
    // Looks must not pile up while the database is away.
    if (isLooking) return
    isLooking = true
    const { status } = await history.get(id).finally(() => {
      isLooking = false
    })

    if (status !== 'cancelled') return
    controller.abort(
      new DragomanError('RUN_CANCELLED', `Run ${id} was cancelled.`, { hint: 'Finished work is saved.' }),
    )
  }
  // A look that fails is made up for by the next.
  const timer = setInterval(() => look().catch(() => {}), CANCELLATION_POLL_MS).unref()

  return { signal: controller.signal, stop: () => clearInterval(timer) }
}
