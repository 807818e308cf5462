import * as z from 'zod'
import { ExitCode } from '../../contracts/index.js'
import { problemSchema } from '../problems.js'
import { runStatusSchema, type Summary, summarySchema } from './run.js'

export const runResultSchema = summarySchema.extend({
  status: runStatusSchema,
  /** Left out when there was nothing to do, which is not recorded. */
  runId: z.string().optional(),
  /** Why it ended early. */
  reason: problemSchema.optional(),
  continuation: z.object({ id: z.string(), dueAt: z.iso.datetime() }).optional(),
  /** How many parts were queued for workers, when the command did not wait for them. */
  queued: z.number().optional(),
  exitCode: z.number(),
})

export type RunResult = z.output<typeof runResultSchema>

/** The result of a run that went to its end. */
export function resultOf(summary: Summary): RunResult {
  const failed =
    summary.problems.length > 0 || summary.files.some(({ outcome }) => outcome !== 'written' && outcome !== 'recorded')
  return { status: failed ? 'failed' : 'completed', exitCode: failed ? ExitCode.failed : ExitCode.done, ...summary }
}
