// An automatic job, from its admission to its last transition. The controller, commands and `recover` all run this.
import type { Lease } from '../../../core/lease.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import { transactUnder } from '../../../core/store/sqlite/leases.js'
import type { Workspace } from '../../../core/workspace.js'
import { requireSession } from '../../transcripts/sessions.js'
import { choose } from '../choice.js'
import { createJob, endAbandonedJobs, endJob, findJob, newJobId, type TranslationJob } from '../jobs.js'
import { type PassOptions, type PassResult, runPass } from '../pass.js'
import { isAutomatic, readOwnSettings } from '../settings.js'
import type { JobStatus } from '../tables.js'
import { failureOf } from './failure.js'
import { readAutomation, transition } from './records.js'
import * as state from './state.js'
import { basisOf, readSurroundings, unpauseWhereFixed } from './unpause.js'

/** After this many passes a job gives up its slot, so that a busy session cannot starve the others. */
const PASSES_A_JOB = 4

export type AutomaticOptions = Pick<
  PassOptions,
  'signal' | 'download' | 'models' | 'onCommit' | 'onRequest' | 'onProgress'
>

interface Admitted {
  workspace: Workspace
  database: Database
  sessionId: string
  jobId: string
  lease: Lease
}

/** Runs a job under the session's lease, and releases that. Undefined when the session turns out not to be due. */
export async function runAutomaticJob(
  workspace: Workspace,
  sessionId: string,
  lease: Lease,
  options: AutomaticOptions,
): Promise<TranslationJob | undefined> {
  const database = await workspace.database()
  const job = { workspace, database, sessionId, jobId: newJobId(), lease }

  try {
    if (options.signal.aborted || !(await admit(job))) return undefined
    await runPasses(job, options)
  } finally {
    await lease.release()
  }

  // The cause of a failure may have been fixed while the last pass ran.
  await unpauseWhereFixed(workspace, database, sessionId)
  return findJob(database, job.jobId)
}

/** One transaction decides, from the record and the defaults as they are now. A cancellation comes wholly before it or after. */
async function admit({ workspace, database, sessionId, jobId, lease }: Admitted): Promise<boolean> {
  const isSpent = (readAutomation(database, sessionId)?.attempts ?? 0) >= state.MAX_ATTEMPTS
  const surroundings = isSpent ? await readSurroundings(workspace).catch(() => undefined) : undefined
  const basis = isSpent
    ? await basisOf(workspace, surroundings && choose(readOwnSettings(database, sessionId), surroundings))
    : null

  return transactUnder(database, lease, () => {
    const now = workspace.clock.now()
    endAbandonedJobs(database, sessionId, now)

    const after = transition(database, sessionId, (before) => {
      if (!before || !state.isDue(before, now)) return before
      if (!isAutomatic(workspace, readOwnSettings(database, sessionId))) return state.disabled(before)
      return state.begun({ ...before, basis }, jobId)
    })
    if (!state.isRunBy(after, jobId)) return false

    createJob(database, { id: jobId, sessionId, kind: 'automatic', status: 'running', createdAt: now })
    return true
  })
}

async function runPasses(job: Admitted, options: AutomaticOptions): Promise<void> {
  const { workspace, database, sessionId, jobId, lease } = job
  const isCancelled = (): boolean =>
    findJob(database, jobId)?.status !== 'running' || !isAutomatic(workspace, readOwnSettings(database, sessionId))
  const isSuperseded = (): boolean => !state.isRunBy(readAutomation(database, sessionId), jobId)

  for (let passes = 1, goesOn = true; goesOn; passes++) {
    // One request attempt: the schedule does the waiting between attempts, which then holds no slot.
    const result = await runPass(workspace, database, {
      ...options,
      sessionId,
      jobId,
      lease,
      isCancelled,
      isSuperseded,
      attempts: 1,
    })
    goesOn = await settle(job, result, passes < PASSES_A_JOB && !options.signal.aborted && !lease.signal.aborted)
  }
}

/** Records how a pass ended, and returns whether the job goes on. The record is changed only if it is still this job's. */
async function settle(job: Admitted, result: PassResult, mayGoOn: boolean): Promise<boolean> {
  const { workspace, database, sessionId, jobId, lease } = job
  const basis = await basisOf(workspace, 'error' in result ? result.choice : undefined)
  const failure = result.ending === 'failed' ? failureOf(workspace, result.error) : undefined
  const now = workspace.clock.now()

  const decide = (running: state.Automation): state.Automation => {
    if (!isAutomatic(workspace, readOwnSettings(database, sessionId))) return state.disabled(running)
    if (failure) return state.failed(running, failure, basis, now)
    if (result.ending === 'interrupted') return state.interrupted(running, basis)

    const isComplete = result.ending === 'done' && result.through === requireSession(database, sessionId).lastChange
    if (isComplete) return state.completed(running)
    return mayGoOn ? state.begun(state.restarted(running), jobId) : state.restarted(running)
  }

  return transactUnder(database, lease, () => {
    const after = transition(database, sessionId, (before) => (state.isRunBy(before, jobId) ? decide(before) : before))
    const isOff = after?.state === 'disabled'
    if (state.isRunBy(after, jobId)) return true

    endJob(database, jobId, statusAfter(result, isOff), now, failure?.error)
    return false
  })
}

function statusAfter({ ending }: PassResult, isOff: boolean): JobStatus {
  if (ending === 'done') return 'completed'
  if (ending === 'failed' || ending === 'interrupted') return ending
  return isOff ? 'cancelled' : 'superseded'
}
