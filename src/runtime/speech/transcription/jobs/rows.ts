import { and, count, desc, eq, max, notInArray, sql } from 'drizzle-orm'
import { UsageError } from '../../../contracts/index.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import { finderBy, given, prepared } from '../../../core/store/sqlite/prepared.js'
import { chunks, jobs } from '../../transcripts/job-tables.js'
import { versions } from '../../transcripts/tables.js'

export type TranscriptionJob = typeof jobs.$inferSelect
export type ManifestEntry = typeof chunks.$inferSelect

export function jobLease(jobId: string): string {
  return `job:${jobId}`
}

export const findJob = finderBy(jobs, jobs.id)

export function requireJob(database: Database, id: string): TranscriptionJob {
  const job = findJob(database, id)
  if (job) return job

  throw new UsageError('JOB_NOT_FOUND', `There is no job "${id}".`, {
    hint: '`dragoman jobs list` shows the jobs of this folder. Deleting a recording deletes its jobs.',
  })
}

export function updateJob(
  database: Database,
  id: string,
  values: Partial<TranscriptionJob>,
  now: number,
): TranscriptionJob {
  return database
    .update(jobs)
    .set({ ...values, updatedAt: now })
    .where(eq(jobs.id, id))
    .returning()
    .get()
}

/** Whether nothing can take the job further. */
export function isOver({ status }: TranscriptionJob): boolean {
  return status === 'complete' || status === 'superseded'
}

/** Whether the job goes on only if a person says so. */
export function isHeld({ status }: TranscriptionJob): boolean {
  return status === 'paused' || status === 'cancelled'
}

const jobsByRange = prepared((database) =>
  database
    .select()
    .from(jobs)
    .where(eq(jobs.recordingId, given('recordingId')))
    .orderBy(jobs.firstChunk, jobs.generation),
)

/** A recording's jobs, by range and then by generation. */
export function jobsOf(database: Database, recordingId: string): TranscriptionJob[] {
  return jobsByRange(database).all({ recordingId })
}

/** The jobs that a recording's transcript comes from: each range's newest complete one. */
export function finishedRanges(database: Database, recordingId: string): TranscriptionJob[] {
  const complete = jobsOf(database, recordingId).filter(({ status }) => status === 'complete')
  return [...new Map(complete.map((job) => [job.firstChunk, job])).values()]
}

/** A recording has at most one. A cancelled job does not count if an earlier generation has done its range. */
export function unfinishedJob(database: Database, recordingId: string): TranscriptionJob | undefined {
  const all = jobsOf(database, recordingId)
  const isDone = (job: TranscriptionJob): boolean =>
    all.some(({ status, firstChunk }) => status === 'complete' && firstChunk === job.firstChunk)

  return all.find((job) => !isOver(job) && !(job.status === 'cancelled' && isDone(job)))
}

/** The job that stands for a recording: its unfinished one, or else that of its last range. */
export function currentJob(database: Database, recordingId: string): TranscriptionJob | undefined {
  return unfinishedJob(database, recordingId) ?? finishedRanges(database, recordingId).at(-1)
}

/** Whether no later range follows the job's. */
export function isLastRange(database: Database, job: TranscriptionJob): boolean {
  return jobsOf(database, job.recordingId).every(({ firstChunk }) => firstChunk <= job.firstChunk)
}

/** Takes a recording's unfinished jobs out of play, and keeps their results. */
export function supersedeUnfinished(database: Database, recordingId: string, now: number): void {
  database
    .update(jobs)
    .set({ status: 'superseded', attemptId: null, updatedAt: now })
    .where(and(eq(jobs.recordingId, recordingId), notInArray(jobs.status, ['complete', 'superseded'])))
    .run()
}

/** The place at the back of the queue. */
export function nextTicket(database: Database): number {
  const last = database.select({ ticket: max(jobs.ticket) }).from(jobs)
  return (last.get()?.ticket ?? 0) + 1
}

export function newestRawVersionId(database: Database, recordingId: string): number | null {
  const newest = database
    .select({ id: versions.id })
    .from(versions)
    .where(and(eq(versions.recordingId, recordingId), eq(versions.kind, 'raw')))
    .orderBy(desc(versions.id))
    .limit(1)

  return newest.get()?.id ?? null
}

export interface ChunkTally {
  done: number
  total: number
  samples: number
  workMs: number
}

const tallyOfManifest = prepared((database) =>
  database
    .select({
      done: count(chunks.text),
      total: count(),
      samples: sql<number>`total(${chunks.samples})`,
      workMs: sql<number>`total(${chunks.workMs})`,
    })
    .from(chunks)
    .where(eq(chunks.jobId, given('id'))),
)

/** Progress is counted from the manifest and its results. There is no cursor that could disagree with them. */
export function tallyOf(database: Database, job: TranscriptionJob): ChunkTally {
  const counted = tallyOfManifest(database).get({ id: job.id }) as ChunkTally
  return job.endChunk === null ? counted : { ...counted, total: job.endChunk - job.firstChunk }
}
