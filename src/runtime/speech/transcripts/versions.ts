import { and, eq } from 'drizzle-orm'
import type { Database } from '../../core/store/sqlite/database.js'
import type { jobs } from './job-tables.js'
import { versions } from './tables.js'

export type Version = typeof versions.$inferSelect

export function addVersion(database: Database, version: typeof versions.$inferInsert): number {
  return database.insert(versions).values(version).returning({ id: versions.id }).get().id
}

/** What a version takes from the job that makes it. */
export function originOf(job: typeof jobs.$inferSelect, createdAt: number): Omit<Version, 'id' | 'kind' | 'segments'> {
  const { id: jobId, recordingId, firstChunk, language, headVersionId: parentId } = job
  return { jobId, recordingId, firstChunk, language, parentId, createdAt }
}

export function versionOfJob(database: Database, jobId: string, kind: Version['kind']): Version | undefined {
  return database
    .select()
    .from(versions)
    .where(and(eq(versions.jobId, jobId), eq(versions.kind, kind)))
    .get()
}

/** Oldest first. */
export function versionsOf(database: Database, recordingId: string): Version[] {
  return database.select().from(versions).where(eq(versions.recordingId, recordingId)).orderBy(versions.id).all()
}
