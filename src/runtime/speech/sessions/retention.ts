import { and, eq, gt, gte, inArray, lt, notExists, or, type SQL, sql } from 'drizzle-orm'
import { type Database, transact } from '../../core/store/sqlite/database.js'
import type { Workspace } from '../../core/workspace.js'
import { PAGE_ROWS } from '../tracks/automation/records.js'
import { automations, sessionSettings, translationJobs } from '../tracks/tables.js'
import { jobs } from '../transcripts/job-tables.js'
import { recordings, sessions } from '../transcripts/tables.js'
import { deleteSessionRows, purgeDiscardedAudio } from './deletion.js'

const DAY_MS = 24 * 3600 * 1000
const JOB_HISTORY_MS = 30 * DAY_MS

export interface Retained {
  /** The names of the sessions that were deleted. */
  deleted: string[]
}

/** Deletes the sessions that have not changed for their `retention_days`, and the history of old translation jobs. */
export async function applyRetention(workspace: Workspace): Promise<Retained> {
  if (!workspace.hasDatabase()) return { deleted: [] }

  const database = await workspace.database()
  const now = workspace.clock.now()
  const expired = isExpired(database, now, workspace.settings().sessions?.retention_days)
  const select = (condition: SQL): { id: string }[] =>
    database
      .select({ id: sessions.id })
      .from(sessions)
      .leftJoin(sessionSettings, eq(sessionSettings.sessionId, sessions.id))
      .where(and(expired, condition))
      .orderBy(sessions.id)
      .limit(PAGE_ROWS)
      .all()

  const deleted: string[] = []
  for (let after: string | undefined = ''; after !== undefined; ) {
    const page = select(gt(sessions.id, after))
    after = page[PAGE_ROWS - 1]?.id

    for (const { id } of page) {
      // Asked again under the write lock, since a turn may have arrived meanwhile.
      transact(
        database,
        () => select(eq(sessions.id, id)).length > 0 && deleted.push(deleteSessionRows(database, id).name),
      )
    }
  }

  forgetOldJobs(database, now)
  if (deleted.length > 0) await purgeDiscardedAudio(workspace)
  return { deleted }
}

/** A session whose recording is being transcribed, or was within the period, is in use even if it has no new turn. */
function isExpired(database: Database, now: number, defaultDays: number | undefined): SQL | undefined {
  const days = sql`nullif(coalesce(${sessionSettings.settings} ->> 'retention_days', ${defaultDays ?? null}), 'forever')`
  const cutOff = sql`${now} - ${days} * ${DAY_MS}`

  const recentWork = database
    .select({ id: jobs.id })
    .from(recordings)
    .innerJoin(jobs, eq(jobs.recordingId, recordings.id))
    .where(
      and(
        eq(recordings.sessionId, sessions.id),
        or(inArray(jobs.status, ['queued', 'running']), gte(jobs.updatedAt, cutOff)),
      ),
    )

  return and(lt(sessions.updatedAt, cutOff), notExists(recentWork))
}

function forgetOldJobs(database: Database, now: number): void {
  const asLatest = database
    .select({ id: automations.jobId })
    .from(automations)
    .where(and(eq(automations.sessionId, translationJobs.sessionId), eq(automations.jobId, translationJobs.id)))

  database
    .delete(translationJobs)
    .where(and(lt(translationJobs.finishedAt, now - JOB_HISTORY_MS), notExists(asLatest)))
    .run()
}
