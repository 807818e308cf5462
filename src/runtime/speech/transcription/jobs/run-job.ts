// Takes one job as far as it can go. A failure pauses the job and is returned with it; an interruption is thrown.

import { ExitCode } from '../../../contracts/index.js'
import type { Lease } from '../../../core/lease.js'
import { explain, toProblem } from '../../../core/problems.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import type { Reason } from '../../transcripts/job-tables.js'
import { chunkFolderOf, requireRecording } from '../../transcripts/recordings.js'
import type { Preference } from '../engine/choice.js'
import { keepingEngine } from '../engine/engine.js'
import { restoreChunks } from '../stages/broken-chunks.js'
import { incorporate, polish, publish } from '../stages/finishing.js'
import { afterCompletion } from '../stages/follow-up.js'
import { recheck } from '../stages/manifest.js'
import { transcribeChunks } from '../stages/transcribing.js'
import { Attempt, StaleAttempt } from './attempt.js'
import { applyPreference, mayTakeUp, requeue, type Trigger, wasInterrupted } from './claim.js'
import { whileAwake } from './keep-awake.js'
import { JobProgress } from './progress.js'
import { holdReserve, spendReserve } from './reserve.js'
import { isHeld, isOver, jobLease, requireJob, type TranscriptionJob, tallyOf } from './rows.js'

export interface JobOptions {
  trigger: Trigger
  /** The workspace's by default. */
  signal?: AbortSignal
  /** The model and language that are asked for now. Without it, the job keeps its own. */
  preference?: Preference
  /** Stays with an open job until it is sealed. */
  live?: boolean
}

const JOIN_POLL_MS = 100

/** A job that has a live owner is left to it, and its outcome is awaited. */
export async function runJob(workspace: Workspace, jobId: string, options: JobOptions): Promise<TranscriptionJob> {
  const database = await workspace.database()
  const signal = options.signal ?? workspace.signal
  const progress = new JobProgress(
    workspace.reporter,
    requireRecording(database, requireJob(database, jobId).recordingId),
  )

  for (let hasJoined = false; ; ) {
    const job = requireJob(database, jobId)
    // If the owner that this call waited for has failed, that is this call's outcome too, and it does not try again.
    if (!mayTakeUp(job, options.trigger) || (hasJoined && isHeld(job))) return job

    const outcome = await runJobIfFree(workspace, jobId, options)
    if (outcome) return outcome

    if (!hasJoined && !isHeld(job)) workspace.reporter.info(`${job.id} is already running. Waiting for it.`)
    hasJoined ||= !isHeld(job)
    const { done, total } = tallyOf(database, job)
    progress.show(done, total)
    await workspace.clock.sleep(JOIN_POLL_MS, signal)
  }
}

/** Undefined when the job has another owner. */
export async function runJobIfFree(
  workspace: Workspace,
  jobId: string,
  options: JobOptions,
): Promise<TranscriptionJob | undefined> {
  const database = await workspace.database()
  const signal = options.signal ?? workspace.signal
  signal.throwIfAborted()

  const lease = await workspace.leases.tryAcquire(jobLease(jobId))
  if (!lease) return undefined

  let outcome: TranscriptionJob
  try {
    const found = requireJob(database, jobId)
    const claimed = requeue(workspace, database, jobId, options.trigger, lease.token)
    if (claimed.attemptId !== lease.token) return claimed

    const counts = options.trigger === 'recovery' && wasInterrupted(found)
    outcome = await own(workspace, database, claimed, lease, { ...options, signal, counts })
  } catch (error) {
    // This process was frozen for a while, and another has the job now.
    if (error instanceof StaleAttempt || explain(error)?.code === 'LEASE_LOST') return undefined
    throw error
  } finally {
    await lease.release()
  }

  const download = options.trigger !== 'recovery'
  if (outcome.status === 'complete') await afterCompletion(workspace, outcome, { signal, download })
  return outcome
}

interface Ownership extends JobOptions {
  signal: AbortSignal
  /** Whether this counts as an automatic resumption. Only one is allowed until the job makes progress again. */
  counts: boolean
}

async function own(
  workspace: Workspace,
  database: Database,
  job: TranscriptionJob,
  lease: Lease,
  options: Ownership,
): Promise<TranscriptionJob> {
  const attempt = new Attempt(workspace, database, job.id, lease, options.signal)
  holdReserve(workspace)

  try {
    return await whileAwake(workspace, () => keepingEngine(workspace, () => runRestoring(attempt, options)))
  } catch (error) {
    return await settle(attempt, job.id, error, options.signal)
  } finally {
    attempt.end()
  }
}

/** A job that meets a broken chunk goes on if its imported file gives that chunk back. */
async function runRestoring(attempt: Attempt, options: Ownership): Promise<TranscriptionJob> {
  const { workspace, database, signal } = attempt

  try {
    return await runStages(attempt, options)
  } catch (error) {
    if (!explain(error)?.code.startsWith('CHUNK_')) throw error
    if ((await restoreChunks(workspace, database, attempt.current().recording, signal)) === 0) throw error

    return runStages(attempt, { ...options, counts: false })
  }
}

async function runStages(
  attempt: Attempt,
  { trigger, preference, live = false, counts }: Ownership,
): Promise<TranscriptionJob> {
  const { workspace, database, signal } = attempt
  const download = trigger !== 'recovery' || attempt.current().job.mayDownload
  // The model decides whether the job has to wait for a turn, so it is settled first.
  if (preference) attempt.commit('any', (job) => applyPreference(job, preference))

  async function begin(): Promise<void> {
    const { id } = attempt.commit('any', (job) => ({
      status: 'running',
      recoveries: job.recoveries + (counts ? 1 : 0),
    }))
    await recheck(database, id, chunkFolderOf(workspace, attempt.current().recording), signal)
  }

  let { job } = attempt.current()
  if (job.stage === 'transcribing') job = await transcribeChunks(attempt, { download, live, begin })
  else await begin()

  if (job.stage === 'publishing') job = publish(attempt)
  if (job.stage === 'polishing') job = await polish(attempt, download)
  if (job.stage === 'incorporating') job = incorporate(attempt)
  return job
}

/** Records how an attempt ended, and gives the job up. */
async function settle(
  attempt: Attempt,
  jobId: string,
  error: unknown,
  interruption: AbortSignal,
): Promise<TranscriptionJob> {
  const { workspace, database } = attempt
  const reason = interruption.aborted ? null : await reasonOf(workspace, jobId, error)
  const ending = { status: reason ? ('paused' as const) : ('interrupted' as const), reason, attemptId: null }
  const wastedMs = attempt.stopwatch.take()
  if (reason?.code === 'DISK_FULL' || reason?.code === 'STORAGE_FAILED') spendReserve(workspace)

  let job: TranscriptionJob
  try {
    job = attempt.commit('any', ({ failedMs }) => ({ ...ending, failedMs: failedMs + wastedMs }))
  } catch (failure) {
    interruption.throwIfAborted()
    if (explain(failure)?.code === 'LEASE_LOST') throw failure

    // If even this cannot be stored, the job counts as interrupted later. The person still learns why it stopped.
    job = requireJob(database, jobId)
    if (!(failure instanceof StaleAttempt)) job = { ...job, ...ending }
    else if (!isOver(job) && !isHeld(job)) throw failure
  }

  interruption.throwIfAborted()
  return job
}

async function reasonOf(workspace: Workspace, jobId: string, error: unknown): Promise<Reason> {
  const problem = toProblem(error)
  const { redact } = await workspace.secrets()
  // A paused job has no continuation, so an unavailable provider is an ordinary failure here.
  const exit = explain(error)?.exit === ExitCode.usage ? ExitCode.usage : ExitCode.failed

  if (/^CHUNK_(BROKEN|MISSING|CHANGED)$/.test(problem.code)) {
    problem.hint += ` If the sound is lost, \`dragoman jobs retry ${jobId} --skip-broken\` goes on and marks the gap.`
  }

  return { ...problem, message: redact(problem.message), exit }
}
