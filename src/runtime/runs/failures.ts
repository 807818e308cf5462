// Which failures of earlier runs still stand. These are pure functions of the stored runs.
import * as z from 'zod'
import { localeKey } from '../contracts/index.js'
import { problemSchema } from '../core/problems.js'
import { type Run, type RunProblem, runProblemSchema, runStatusSchema } from '../core/run/run.js'
import { covers, isActive } from './chain.js'

export const failuresSchema = z.object({
  ending: z
    .object({ runId: z.string(), status: runStatusSchema, reason: problemSchema })
    .optional()
    .describe('Set when the latest run ended early, and nothing continues it'),
  failures: z.array(runProblemSchema.extend({ runId: z.string() })),
})

type Failures = z.output<typeof failuresSchema>

/** `runs` are newest first. */
export function failuresIn(runs: readonly Run[]): Failures {
  const failures: Failures['failures'] = []
  const tried = new Set<string>()
  const finished: Run[] = []

  for (const run of runs) {
    if (!run.summary || finished.some((later) => covers(later.selection, run.selection))) continue

    const { problems, files } = run.summary
    const stands = ({ output, locale }: RunProblem): boolean =>
      // A problem of no one target may have been cured by any run since.
      output && locale ? !tried.has(keyOf(output, locale)) : finished.length === 0

    for (const problem of problems) if (stands(problem)) failures.push({ ...problem, runId: run.id })
    for (const { output, locale, outcome } of files) if (outcome !== 'pending') tried.add(keyOf(output, locale))
    if (!run.reason && !isActive(run) && run.status !== 'cancelled') finished.push(run)
  }
  return { ending: endingOf(runs[0]), failures }
}

function endingOf(latest: Run | undefined): Failures['ending'] {
  if (!latest?.reason || isActive(latest) || latest.status === 'cancelled') return undefined

  const { id: runId, status, reason } = latest
  return { runId, status, reason }
}

function keyOf(output: string, locale: string): string {
  return JSON.stringify([output, localeKey(locale)])
}
