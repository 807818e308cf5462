// For cron: resumes whatever is due, of every kind, then cleans up.
import * as z from 'zod'
import { ExitCode } from '../contracts/index.js'
import { defineOperation } from '../core/operation.js'
import { problemSchema, toProblem } from '../core/problems.js'
import { runResultSchema } from '../core/run/result.js'
import type { Workspace } from '../core/workspace.js'
import { undoAbandonedCandidates } from '../project/validation/undo.js'
import { retryPushes } from '../publishing/unpushed.js'
import { continueDueRuns } from '../runs/continuations.js'
import { resumeSessions } from '../speech/tracks/resume.js'
import { translationJobSchema } from '../speech/tracks/views.js'
import { resumeTranscription } from '../speech/transcription/jobs/resume.js'
import { jobSchema } from '../speech/transcription/operations/views.js'
import { cleanedSchema, cleanUp } from './clean-up.js'

const resumedSchema = z.object({
  runs: z.array(runResultSchema).describe('Continuations, and pushes that had been refused'),
  jobs: z.array(jobSchema).describe('Transcription jobs, as they ended'),
  translations: z.array(translationJobSchema).describe('Automatic translation of sessions'),
  problems: z.array(problemSchema),
})
const recoverySchema = resumedSchema.extend({ cleaned: cleanedSchema, exitCode: z.number() })

type Resumed = z.output<typeof resumedSchema>
export type Recovery = z.output<typeof recoverySchema>

export const recover = defineOperation({
  name: 'recover',
  description: 'Resumes the work that is due, then deletes what has expired',
  writes: true,
  input: z.object({ resume: z.boolean().default(true) }),
  result: recoverySchema,

  async run(workspace, { resume }) {
    const resumed: Resumed = { runs: [], jobs: [], translations: [], problems: [] }
    undoAbandonedCandidates(workspace)
    if (resume) await resumeAll(workspace, resumed)

    return { ...resumed, cleaned: await cleanUp(workspace), exitCode: exitCodeOf(resumed) }
  },
})

/** One kind of work that fails does not hold up the others. */
async function resumeAll(workspace: Workspace, resumed: Resumed): Promise<void> {
  const steps = [
    async () => resumed.runs.push(...(await continueDueRuns(workspace, { download: false }))),
    async () => resumed.runs.push(...(await retryPushes(workspace))),
    async () => resumed.jobs.push(...(await resumeTranscription(workspace))),
    async () => {
      const { jobs, problems } = await resumeSessions(workspace)
      resumed.translations = jobs
      resumed.problems.push(...problems)
    },
  ]

  for (const step of steps) {
    await step().catch((error) => resumed.problems.push(toProblem(error)))
    workspace.signal.throwIfAborted()
  }
}

function exitCodeOf({ runs, jobs, translations, problems }: Resumed): number {
  const hasFailed = problems.length > 0 || translations.some(({ error }) => error)
  const exits = [
    ...runs.map(({ exitCode }) => exitCode),
    ...jobs.map(({ reason }) => reason?.exit),
    hasFailed && ExitCode.failed,
  ]

  return exits.find(Boolean) || ExitCode.done
}
