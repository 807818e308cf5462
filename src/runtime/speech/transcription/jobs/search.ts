import { basename } from 'node:path'
import { desc, eq, sql } from 'drizzle-orm'
import type { Database } from '../../../core/store/sqlite/database.js'
import { jobs } from '../../transcripts/job-tables.js'
import { requireSession } from '../../transcripts/sessions.js'
import { recordings, sessions } from '../../transcripts/tables.js'
import type { TranscriptionJob } from './rows.js'

export interface JobQuery {
  session?: string
  /** Each of its words must occur. */
  search?: string
}

/** Newest first. The words are compared here, since SQLite ignores case only in ASCII. */
export function searchJobs(
  database: Database,
  { session, search = '' }: JobQuery,
): Pick<TranscriptionJob, 'id' | 'status'>[] {
  const words = folded(search).split(/\s+/).filter(Boolean)
  const rows = database
    .select({
      id: jobs.id,
      status: jobs.status,
      model: sql<string>`${jobs.settings} ->> 'model'`,
      source: recordings.source,
      name: sessions.name,
      title: sessions.title,
    })
    .from(jobs)
    .innerJoin(recordings, eq(recordings.id, jobs.recordingId))
    .innerJoin(sessions, eq(sessions.id, recordings.sessionId))
    .where(session === undefined ? undefined : eq(sessions.id, requireSession(database, session).id))
    .orderBy(desc(jobs.sequence))
    .all()
  if (words.length === 0) return rows

  return rows.filter(({ id, model, source, name, title }) => {
    const text = folded([id, model, basename(source), name, title].join(' '))
    return words.every((word) => text.includes(word))
  })
}

function folded(text: string): string {
  return text.normalize().toLowerCase()
}
