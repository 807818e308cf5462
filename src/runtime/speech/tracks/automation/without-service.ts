import type { Database } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { passLease } from '../jobs.js'
import { viewAutomation } from '../views.js'
import { type AutomaticOptions, runAutomaticJob } from './job.js'
import { readAutomation } from './records.js'
import { isDue } from './state.js'
import { unpauseWhereFixed } from './unpause.js'
import { failureWarning } from './warning.js'

/** A single turn needs no progress bar. */
const FEWEST_WITH_PROGRESS = 9

/** A command's own job. It waits for a pass that is under way, which may have begun before the command's commit. */
export async function translateWithoutService(
  workspace: Workspace,
  database: Database,
  sessionId: string,
  options: AutomaticOptions,
): Promise<void> {
  const { clock, reporter } = workspace
  await unpauseWhereFixed(workspace, database, sessionId)
  const automation = readAutomation(database, sessionId)

  if (automation && isDue(automation, clock.now())) {
    const onProgress = (done: number, total: number): void => {
      if (total >= FEWEST_WITH_PROGRESS) reporter.progress({ label: 'Translating', done, total })
    }

    const lease = await workspace.leases.acquire(passLease(sessionId), { clock, signal: options.signal })
    const job = await runAutomaticJob(workspace, sessionId, lease, { ...options, onProgress })
    options.signal.throwIfAborted()

    if (job?.rejected) {
      reporter.warn(
        `No translation passed the checks for ${job.rejected} of the turns. \`dragoman sessions show\` says why.`,
      )
    }
  }

  const after = readAutomation(database, sessionId)
  if (after?.error) reporter.warn(failureWarning(sessionId, viewAutomation(after), after.error))
}
