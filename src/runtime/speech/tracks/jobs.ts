// A job holds its session's lease and runs passes. Its row stays as the record of what it did.
import { randomBytes } from 'node:crypto'
import { and, desc, eq, inArray, sql } from 'drizzle-orm'
import { type Problem, UsageError } from '../../contracts/index.js'
import { livenessOf, thisProcess } from '../../core/process/owner.js'
import type { Database } from '../../core/store/sqlite/database.js'
import { finderBy } from '../../core/store/sqlite/prepared.js'
import { type JobStatus, translationJobs } from './tables.js'

export type TranslationJob = typeof translationJobs.$inferSelect

const LIVE: JobStatus[] = ['queued', 'running']

/** Whoever holds it runs the session's passes, manual or automatic. */
export function passLease(sessionId: string): string {
  return `translation:${sessionId}`
}

export function newJobId(): string {
  return `trn_${randomBytes(8).toString('hex')}`
}

export function createJob(
  database: Database,
  job: Pick<TranslationJob, 'id' | 'sessionId' | 'kind' | 'status' | 'createdAt'>,
): TranslationJob {
  return database
    .insert(translationJobs)
    .values({ ...job, owner: thisProcess() })
    .returning()
    .get()
}

export const findJob = finderBy(translationJobs, translationJobs.id)

export function requireJob(database: Database, sessionId: string, id: string): TranslationJob {
  const job = findJob(database, id)
  if (job?.sessionId === sessionId) return job

  throw new UsageError('JOB_NOT_FOUND', `The session has no translation job "${id}".`, {
    hint: '`dragoman sessions show --jobs` lists them.',
  })
}

/** Newest first. */
export function recentJobs(database: Database, sessionId: string, limit: number): TranslationJob[] {
  return database
    .select()
    .from(translationJobs)
    .where(eq(translationJobs.sessionId, sessionId))
    .orderBy(desc(translationJobs.sequence))
    .limit(limit)
    .all()
}

export function liveJobs(database: Database, sessionId: string): TranslationJob[] {
  return database
    .select()
    .from(translationJobs)
    .where(and(eq(translationJobs.sessionId, sessionId), inArray(translationJobs.status, LIVE)))
    .all()
}

export function isLive({ status }: TranslationJob): boolean {
  return LIVE.includes(status)
}

/** A process that was killed could not say so. */
export function statusOf(job: TranslationJob): JobStatus {
  return isLive(job) && livenessOf(job.owner) === 'dead' ? 'interrupted' : job.status
}

export function updateJob(
  database: Database,
  id: string,
  values: Partial<Pick<TranslationJob, 'status' | 'language' | 'model' | 'waiting'>>,
): void {
  database.update(translationJobs).set(values).where(eq(translationJobs.id, id)).run()
}

export function addToJob(
  database: Database,
  id: string,
  counter: 'passes' | 'translated' | 'rejected',
  amount: number,
): void {
  database
    .update(translationJobs)
    .set({ [counter]: sql`${translationJobs[counter]} + ${amount}` })
    .where(eq(translationJobs.id, id))
    .run()
}

/** A job that has ended keeps its result. */
export function endJob(database: Database, id: string, status: JobStatus, now: number, error?: Problem): void {
  database
    .update(translationJobs)
    .set({ status, error, finishedAt: now })
    .where(and(eq(translationJobs.id, id), inArray(translationJobs.status, LIVE)))
    .run()
}

/** For the new holder of a session's lease: a job that still counts as running has lost its process or its lease. */
export function endAbandonedJobs(database: Database, sessionId: string, now: number): void {
  for (const job of liveJobs(database, sessionId)) {
    if (statusOf(job) !== 'queued') endJob(database, job.id, 'interrupted', now)
  }
}
