import { type Database, transact } from '../../core/store/sqlite/database.js'
import { readAutomation, transition } from './automation/records.js'
import { cancelled, isOwned, isRetryOf } from './automation/state.js'
import { endJob, isLive, liveJobs, requireJob, statusOf } from './jobs.js'

/**
 * Cancels one job with the work that it still owns, or, without `jobId`, whatever the session has under way.
 * A job that has ended keeps its result. Returns whether there was anything to cancel.
 */
export function cancelTranslation(
  database: Database,
  sessionId: string,
  jobId: string | undefined,
  now: number,
): boolean {
  return transact(database, () => {
    const named = jobId === undefined ? undefined : requireJob(database, sessionId, jobId)
    const live = named ? [named].filter(isLive) : liveJobs(database, sessionId)
    const automation = readAutomation(database, sessionId)

    const ownsWork =
      automation !== undefined &&
      isOwned(automation) &&
      (!named || isRetryOf(automation, named.id) || (automation.jobId === named.id && isLive(named)))

    for (const job of live) endJob(database, job.id, statusOf(job) === 'interrupted' ? 'interrupted' : 'cancelled', now)
    if (ownsWork) transition(database, sessionId, cancelled)
    return ownsWork || live.length > 0
  })
}
