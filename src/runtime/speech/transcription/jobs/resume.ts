import { inArray } from 'drizzle-orm'
import type { Workspace } from '../../../core/workspace.js'
import { purgeDiscardedAudio } from '../../sessions/deletion.js'
import { jobs, type Status } from '../../transcripts/job-tables.js'
import { keepingEngine } from '../engine/engine.js'
import { type JobView, viewJob } from '../operations/views.js'
import { makeDueTitles } from '../rewriting/titles.js'
import { findJob } from './rows.js'

/** A `running` job is resumed only if its owner has died. */
const RESUMABLE: Status[] = ['queued', 'running', 'interrupted']

/**
 * For `recover` and `serve`: runs the queued and interrupted jobs that have no live owner, oldest first, then makes the
 * titles that are due. Returns each job as it ended. It downloads nothing, and is safe to run twice at once.
 */
export async function resumeTranscription(workspace: Workspace): Promise<JobView[]> {
  if (!workspace.hasDatabase()) return []

  const database = await workspace.database()
  const { signal } = workspace
  const due = inArray(jobs.status, RESUMABLE)
  const resumed: JobView[] = []

  await keepingEngine(workspace, async () => {
    for (const { id } of database.select({ id: jobs.id }).from(jobs).where(due).orderBy(jobs.ticket).all()) {
      const { runJobIfFree } = await import('./run-job.js')
      const before = findJob(database, id)
      // It may have been finished, paused or deleted while the jobs ahead of it ran.
      if (!before || !RESUMABLE.includes(before.status)) continue

      try {
        const job = await runJobIfFree(workspace, id, { trigger: 'recovery', signal })
        if (job) resumed.push(await viewJob(workspace, database, job))
        if (job?.status === 'waiting') await tellOfOpenRecording(workspace, job.recordingId)
      } catch (error) {
        if (signal.aborted || findJob(database, id)) throw error
      }
    }
  })

  await purgeDiscardedAudio(workspace)
  await makeDueTitles(workspace, { signal, download: false })
  return resumed
}

async function tellOfOpenRecording(workspace: Workspace, id: string): Promise<void> {
  const { howToContinue } = await import('../intake/record.js')
  workspace.reporter.warn(`${id} was cut off, and is still open. ${howToContinue(workspace, id)}`)
}
