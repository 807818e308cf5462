// For cron: resumes whatever is due, of every kind, then cleans up.
import * as z from 'zod'
import { ExitCode } from '../contracts/index.js'
import { defineOperation } from '../operation.js'
import { problemSchema, toProblem } from '../problems.js'
import { continueDueRuns } from '../runs/continuations.js'
import { runResultSchema } from '../runs/result.js'
import { resumeTranscription } from '../transcription/resume.js'
import { jobSchema } from '../transcription/views.js'
import { undoAbandonedCandidates } from '../translation/undo.js'
import type { Workspace } from '../workspace.js'
import { cleanedSchema, cleanUp } from './clean-up.js'

const recoverySchema = z.object({
  runs: z.array(runResultSchema),
  /** Transcription jobs that were taken up, as they ended. */
  jobs: z.array(jobSchema),
  cleaned: cleanedSchema,
  problems: z.array(problemSchema),
  exitCode: z.number(),
})

export type Recovery = z.output<typeof recoverySchema>

export const recover = defineOperation({
  name: 'recover',
  description: 'Resumes the work that is due, then deletes what has expired',
  writes: true,
  input: z.object({ resume: z.boolean().default(true) }),
  result: recoverySchema,

  async run(workspace, { resume }) {
    const recovery: Recovery = {
      runs: [],
      jobs: [],
      cleaned: { checkpoints: 0, pacingRecords: 0 },
      problems: [],
      exitCode: ExitCode.done,
    }
    undoAbandonedCandidates(workspace)
    if (!workspace.hasStores()) return recovery

    if (resume) await resumeAll(workspace, recovery)
    workspace.signal.throwIfAborted()
    recovery.cleaned = await cleanUp(workspace)

    const exits = [
      ...recovery.runs.map(({ exitCode }) => exitCode),
      ...recovery.jobs.map(({ reason }) => reason?.exit ?? ExitCode.done),
      recovery.problems.length > 0 ? ExitCode.failed : ExitCode.done,
    ]
    return { ...recovery, exitCode: exits.find((exit) => exit !== ExitCode.done) ?? ExitCode.done }
  },
})

/** One kind of work that fails does not hold up the others. */
async function resumeAll(workspace: Workspace, recovery: Recovery): Promise<void> {
  const steps = [
    async () => {
      recovery.jobs = (await resumeTranscription(workspace)).jobs
    },
    async () => {
      recovery.runs = await continueDueRuns(workspace, { download: false })
    },
  ]

  for (const step of steps) {
    workspace.signal.throwIfAborted()
    await step().catch((error) => recovery.problems.push(toProblem(error)))
  }
}
