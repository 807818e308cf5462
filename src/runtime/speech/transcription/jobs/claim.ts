// Who may take a job up, and what that does to it.
import { DragomanError, ExitCode } from '../../../contracts/index.js'
import { type Database, transact } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import type { Reason } from '../../transcripts/job-tables.js'
import { requireRecording } from '../../transcripts/recordings.js'
import { choose, type Preference } from '../engine/choice.js'
import { setEditsAside } from '../stages/edits.js'
import type { JobSpec } from './create.js'
import {
  finishedRanges,
  isHeld,
  isOver,
  jobLease,
  nextTicket,
  requireJob,
  supersedeUnfinished,
  type TranscriptionJob,
  unfinishedJob,
  updateJob,
} from './rows.js'

/**
 * `person`: `transcribe` or `jobs retry`, which take up any unfinished job and reset its count.
 * `capture`: `record`, which never retries a failure. `recovery`: whatever runs unattended, and downloads nothing.
 */
export type Trigger = 'person' | 'capture' | 'recovery'

export function mayTakeUp(job: TranscriptionJob, trigger: Trigger): boolean {
  return !isOver(job) && (trigger === 'person' || !isHeld(job))
}

/** For a job without a live owner: whether the last one was cut off. */
export function wasInterrupted({ status }: TranscriptionJob): boolean {
  return status === 'running' || status === 'interrupted'
}

/** Puts a job that has no live owner in the queue, or pauses it if it is caught in a loop of crashes. */
export function requeue(
  workspace: Workspace,
  database: Database,
  id: string,
  trigger: Trigger,
  attemptId: string | null,
): TranscriptionJob {
  return transact(database, () => {
    const job = requireJob(database, id)
    if (!mayTakeUp(job, trigger)) return job

    const now = workspace.clock.now()
    const timingIncomplete = job.timingIncomplete || (job.status === 'running' && job.stage === 'transcribing')
    if (trigger === 'recovery' && wasInterrupted(job) && job.recoveries > 0) {
      return updateJob(
        database,
        id,
        { status: 'paused', reason: crashLoop(job), attemptId: null, timingIncomplete },
        now,
      )
    }

    const ticket = job.status === 'queued' ? job.ticket : nextTicket(database)
    const recoveries = trigger === 'person' ? 0 : job.recoveries
    // Retrying is how a person says that they have reviewed the move.
    const { sessionId } = job.reason?.code === 'MEMBERSHIP_CHANGED' ? requireRecording(database, job.recordingId) : job

    const values = { reason: null, waiting: null, attemptId, ticket, recoveries, sessionId, timingIncomplete }
    return updateJob(database, id, { ...values, status: 'queued' }, now)
  })
}

/** A person's request that leaves the work to `serve` or `recover`. A live owner keeps its job. */
export async function queueForLater(
  workspace: Workspace,
  job: TranscriptionJob,
  order?: JobSpec,
): Promise<TranscriptionJob> {
  const database = await workspace.database()
  const hasOwner = await workspace.leases.isHeld(jobLease(job.id))

  return transact(database, () => {
    const latest = requireJob(database, job.id)
    const isOwned = latest.attemptId !== null && (hasOwner || latest.attemptId !== job.attemptId)
    if (isOwned || isOver(latest)) return latest

    if (order) updateJob(database, job.id, applyPreference(latest, order), workspace.clock.now())
    if (order?.download) allowDownload(workspace, database, job.id)
    return requeue(workspace, database, job.id, 'person', null)
  })
}

export function allowDownload(workspace: Workspace, database: Database, id: string): void {
  updateJob(database, id, { mayDownload: true }, workspace.clock.now())
}

export function allowOverwrite(workspace: Workspace, database: Database, id: string): void {
  transact(database, () => {
    const job = requireJob(database, id)
    if (!isOver(job)) setEditsAside(database, job, requireRecording(database, job.recordingId), workspace.clock.now())
  })
}

/** Gives a job the model and language that are now asked for, as long as none of its results depends on them. */
export function applyPreference(job: TranscriptionJob, preference: Preference): Partial<TranscriptionJob> {
  const wanted = choose(preference, job.settings)
  const { model, language } = wanted
  if (job.stage !== 'transcribing') return {}
  if (job.identity === null) return { settings: { ...job.settings, ...wanted }, language: language ?? null }

  const hint = (flags: string): string =>
    `\`dragoman jobs retry ${job.id}\` goes on as it began; \`dragoman jobs restart ${job.id} ${flags}\` starts afresh.`

  if (model !== job.settings.model) {
    const message = `The job began with ${job.settings.model}, not ${model}.`
    throw new DragomanError('MODEL_CHANGED', message, { hint: hint(`--model ${model}`) })
  }
  if (language !== job.settings.language && language !== job.language) {
    const message = `The job began with the language ${job.language ?? 'auto'}, not ${language ?? 'auto'}.`
    throw new DragomanError('DECODER_CHANGED', message, { hint: hint(`--language ${language ?? 'auto'}`) })
  }
  return {}
}

/** A mistyped model, or one without its key, must not outlast the flag that named it. */
export function dropRefusedChoice(
  workspace: Workspace,
  database: Database,
  recordingId: string,
  preference: Preference,
): void {
  transact(database, () => {
    const job = unfinishedJob(database, recordingId)
    if (job?.status !== 'paused' || job.stage !== 'transcribing' || job.identity || job.reason?.exit !== ExitCode.usage)
      return

    const now = workspace.clock.now()
    const ranges = finishedRanges(database, recordingId)
    const settings = { ...job.settings, ...choose(preference, ranges.at(-1)?.settings) }

    if (ranges.some(({ firstChunk }) => firstChunk === job.firstChunk)) supersedeUnfinished(database, recordingId, now)
    else updateJob(database, job.id, { settings, language: settings.language ?? null }, now)
  })
}

function crashLoop({ id }: TranscriptionJob): Reason {
  return {
    code: 'CRASH_LOOP',
    message: 'The job was cut off twice, with no progress in between.',
    hint: `Look for the cause, such as too little memory, then run \`dragoman jobs retry ${id}\`.`,
    exit: ExitCode.failed,
  }
}
