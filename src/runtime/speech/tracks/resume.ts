// What `recover` does for sessions.

import * as z from 'zod'
import type { Problem } from '../../contracts/index.js'
import { problemSchema } from '../../core/problems.js'
import { redactedProblem } from '../../core/redacted-problem.js'
import type { Workspace } from '../../core/workspace.js'
import { unpauseWhereFixed } from './automation/unpause.js'
import { Executor } from './controller/executor.js'
import { handOverToService } from './controller/presence.js'
import { type TranslationJobView, translationJobSchema, viewJob } from './views.js'

export const resumedSessionsSchema = z.object({
  jobs: z.array(translationJobSchema).describe('Each job that ran, as it ended. One that failed has an `error`'),
  problems: z.array(problemSchema).describe('What kept a job from running or from recording its end'),
})

export type ResumedSessions = z.output<typeof resumedSessionsSchema>

/** Runs one job for each session whose automatic translation is due or no longer blocked, unless a service does that. */
export async function resumeSessions(workspace: Workspace, { download = false } = {}): Promise<ResumedSessions> {
  const jobs: TranslationJobView[] = []
  const problems: Problem[] = []
  if (!workspace.hasDatabase()) return { jobs, problems }

  const database = await workspace.database()
  if (await handOverToService(workspace, database)) return { jobs, problems }
  await unpauseWhereFixed(workspace, database)

  const executor = new Executor(workspace, database, {
    signal: workspace.signal,
    download,
    onJob: (job) => jobs.push(viewJob(job)),
    onError: (error) => problems.push(redactedProblem(workspace, error)),
  })
  executor.startRound()
  await executor.drained()

  workspace.signal.throwIfAborted()
  return { jobs, problems }
}
