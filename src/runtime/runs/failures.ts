// Which failures of earlier runs still stand. These are pure functions of the stored runs.
import * as z from 'zod'
import { localeKey } from '../contracts/index.js'
import { isConfigFile } from '../core/config/project-config.js'
import { problemSchema } from '../core/problems.js'
import { type Run, type RunProblem, runProblemSchema, type Summary } from '../core/run/run.js'
import { covers, isActive } from './chain.js'

const ofRunSchema = z.object({ runId: z.string(), publish: z.boolean() })

export const failuresSchema = z.object({
  ending: ofRunSchema
    .extend({ reason: problemSchema })
    .optional()
    .describe('Set when the latest run ended early, and nothing continues it'),
  failures: z.array(runProblemSchema.extend(ofRunSchema.shape)),
})

type Failures = z.output<typeof failuresSchema>

/** `runs` are newest first. */
export function failuresIn(runs: readonly Run[]): Failures {
  const failures: Failures['failures'] = []
  const tried = new Set<string>()
  const finished: Run[] = []
  let isLatest = true

  for (const run of runs) {
    const { id: runId, summary, selection } = run
    if (!summary || finished.some((later) => covers(later.selection, selection))) continue

    const { publish } = selection
    const keyOf = (output: string, locale: string): string => JSON.stringify([publish, output, localeKey(locale)])

    for (const problem of problemsOfWork(summary)) {
      const { output, locale } = problem
      // A problem of no one target may have been cured by any run since.
      if (output && locale ? !tried.has(keyOf(output, locale)) : isLatest) failures.push({ ...problem, runId, publish })
    }

    for (const { output, locale, outcome } of summary.files) if (outcome !== 'pending') tried.add(keyOf(output, locale))
    if (!run.reason && (run.status === 'completed' || run.status === 'failed')) finished.push(run)
    isLatest = false
  }
  return { ending: endingOf(runs[0]), failures }
}

/** Without the files that the run could not read: `status` tells whether they can be read now. */
function problemsOfWork({ problems, files }: Summary): RunProblem[] {
  const outputs = new Set(files.map(({ output }) => output))
  return problems.filter(({ output, file }) => output || !file || outputs.has(file) || isConfigFile(file))
}

function endingOf(latest: Run | undefined): Failures['ending'] {
  if (!latest?.reason || isActive(latest) || latest.status === 'cancelled') return undefined

  return { runId: latest.id, publish: latest.selection.publish, reason: latest.reason }
}
