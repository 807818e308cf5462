// How jobs come to be. Each function is one transaction, or a part of its caller's.

import { DragomanError, UsageError } from '../../../contracts/index.js'
import { glossaryTerms } from '../../../core/config/glossary.js'
import { type Database, transact } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { newId } from '../../transcripts/ids.js'
import { jobs } from '../../transcripts/job-tables.js'
import { chunkFolderOf, type Recording, requireRecording } from '../../transcripts/recordings.js'
import { choose, type Preference, preferenceOf, type RequestedEngine } from '../engine/choice.js'
import { chooseThreads } from '../engine/threads.js'
import {
  finishedRanges,
  isLastRange,
  jobsOf,
  newestRawVersionId,
  nextTicket,
  requireJob,
  supersedeUnfinished,
  type TranscriptionJob,
  unfinishedJob,
  updateJob,
} from './rows.js'

export interface JobRequest extends RequestedEngine {
  threads?: number
  /** Lets `serve` or `recover` download the job's model. */
  download?: boolean
}

/** All that a new job needs from outside the database, gathered before its transaction. */
export interface JobSpec extends Preference {
  threads: number
  vocabulary: string[]
  download?: boolean
}

type Placement = Pick<TranscriptionJob, 'kind' | 'generation' | 'firstChunk' | 'endChunk'> & { donorId?: string }

export async function orderOf(workspace: Workspace, request: JobRequest): Promise<JobSpec> {
  const { model, language, threads, download } = request

  return {
    ...(await preferenceOf(workspace, { model, language })),
    threads: threads ?? chooseThreads(),
    vocabulary: await glossaryTerms(workspace),
    download,
  }
}

/** The job for a recording's next range: the first, or an appended one. A null `endChunk` leaves it open. */
export function addRange(
  workspace: Workspace,
  database: Database,
  recording: Recording,
  order: JobSpec,
  range: Pick<Placement, 'endChunk' | 'donorId'>,
): TranscriptionJob {
  return transact(database, () => {
    assertComplete(database, recording.id)
    const last = finishedRanges(database, recording.id).at(-1)
    const placement = { ...range, generation: 1, firstChunk: last?.endChunk ?? 0 }

    return insertJob(workspace, database, recording.id, order, { ...placement, kind: last ? 'append' : 'first' }, last)
  })
}

/** A new generation of a job's range. The older ones stay, and so does their text until this one is complete. */
export function restartJob(workspace: Workspace, database: Database, jobId: string, order: JobSpec): TranscriptionJob {
  const recording = requireRecording(database, requireJob(database, jobId).recordingId)
  const listedEnd = chunkFolderOf(workspace, recording).end

  return transact(database, () => {
    const { firstChunk, kind } = requireJob(database, jobId)
    const generations = jobsOf(database, recording.id).filter((job) => job.firstChunk === firstChunk)
    const newest = generations.at(-1) as TranscriptionJob
    if (newest.id !== jobId && isUnderWayAs(newest, order)) return newest
    if (unfinishedJob(database, recording.id)?.firstChunk !== firstChunk) assertComplete(database, recording.id)

    // The last range takes in the chunks as they are now. An import's length is known, and must not shrink.
    const isLast = isLastRange(database, newest)
    const follows = isLast && recording.kind !== 'import' && newest.endChunk !== null && listedEnd > firstChunk
    const standing = finishedRanges(database, recording.id).find((job) => job.firstChunk === firstChunk)
    const endChunk = follows ? listedEnd : (isLast ? newest : (standing ?? newest)).endChunk
    // If only some chunks were at fault, the results for the others are reused.
    const donorId = newest.reason?.code.startsWith('CHUNK_') ? newest.id : undefined

    const placement = { kind, generation: newest.generation + 1, firstChunk, endChunk, donorId }
    return insertJob(workspace, database, recording.id, order, placement, newest)
  })
}

/** A request that comes twice must not throw away what the first has begun. */
function isUnderWayAs({ status, settings }: TranscriptionJob, order: JobSpec): boolean {
  const { model, language } = choose(order, settings)
  return (status === 'queued' || status === 'running') && model === settings.model && language === settings.language
}

/** Gives an open job its end. */
export function sealJob(workspace: Workspace, database: Database, jobId: string, endChunk: number): TranscriptionJob {
  return transact(database, () => {
    const job = requireJob(database, jobId)
    if (job.endChunk === endChunk) return job

    if (job.endChunk !== null || endChunk < job.firstChunk) {
      const range =
        job.endChunk === null ? `begins at chunk ${job.firstChunk}` : `is sealed before chunk ${job.endChunk}`
      throw new DragomanError('SEAL_CONFLICT', `The job ${range}, so it cannot end before chunk ${endChunk}.`, {
        hint: `If chunks were added or removed, \`dragoman jobs restart ${job.id}\` takes them as they are now.`,
      })
    }
    const status = job.status === 'waiting' ? 'queued' : job.status
    return updateJob(database, job.id, { endChunk, status }, workspace.clock.now())
  })
}

export function assertComplete(database: Database, recordingId: string): void {
  const job = unfinishedJob(database, recordingId)
  if (!job) return

  throw new UsageError('RECORDING_UNFINISHED', `The recording still has an unfinished job, ${job.id}.`, {
    hint: `Finish it first, with \`dragoman jobs retry ${job.id}\`.`,
  })
}

function insertJob(
  workspace: Workspace,
  database: Database,
  recordingId: string,
  order: JobSpec,
  placement: Placement,
  predecessor: TranscriptionJob | undefined,
): TranscriptionJob {
  const now = workspace.clock.now()
  const settings = { ...choose(order, predecessor?.settings), vocabulary: order.vocabulary }
  supersedeUnfinished(database, recordingId, now)

  return database
    .insert(jobs)
    .values({
      ...placement,
      id: newId('job'),
      recordingId,
      sessionId: requireRecording(database, recordingId).sessionId,
      stage: 'transcribing',
      status: 'queued',
      ticket: nextTicket(database),
      settings,
      threads: order.threads,
      mayDownload: order.download,
      language: settings.language,
      headVersionId: newestRawVersionId(database, recordingId),
      createdAt: now,
      updatedAt: now,
    })
    .returning()
    .get()
}
