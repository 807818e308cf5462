// `status` and `check`: where the translations stand, with no provider.
import * as z from 'zod'
import type { Problem } from '../contracts/index.js'
import { letOthersRun } from '../core/event-loop.js'
import { defineOperation } from '../core/operation.js'
import { problemSchema } from '../core/problems.js'
import { coverageSchema, selectionSchema } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import { findIgnoredLocks } from './locks/ignored-locks.js'
import { findingsOf } from './planning/findings.js'
import { evidenceOf, type Findings, FindingsCache } from './planning/findings-cache.js'
import { coverageOf, distinct, inspectAll } from './planning/plan.js'
import { type Counts, NO_UNITS } from './planning/tally.js'
import { prepareWorkingTree } from './prepare.js'
import type { Target } from './targets/target.js'
import { type TranscriptState, transcriptStates } from './transcript-state.js'

const surveyInput = selectionSchema.pick({ paths: true, locales: true, model: true })

const surveySchema = z.object({
  coverage: z.array(coverageSchema),
  files: z.array(coverageSchema.extend({ source: z.string(), output: z.string(), broken: z.number() })),
  /** Made by another model or under other guidance. */
  refreshable: z.number(),
  problems: z.array(problemSchema),
})

export type Survey = z.output<typeof surveySchema>

const NOTHING_TO_CHECK: Problem = {
  code: 'NOTHING_TO_CHECK',
  message: 'No rule matches a file, so nothing was checked.',
  file: 'L10N.md',
  hint: 'Correct `sources` or `catalogs`, and `targets`.',
}

export const projectStatus = defineOperation({
  name: 'project.status',
  description: 'Coverage by locale and by file, and the translations that are broken',
  writes: false,
  input: surveyInput,
  result: surveySchema,
  run: (workspace, selection) => survey(workspace, selection, () => []),
})

export const checkProject = defineOperation({
  name: 'project.check',
  description: 'Lists every missing, stale or broken translation, and runs the validation commands',
  writes: false,
  input: surveyInput.extend({ allowMissing: z.boolean().default(false), validation: z.boolean().default(true) }),
  result: surveySchema.extend({ passed: z.boolean() }),

  async run(workspace, { allowMissing, validation, ...selection }) {
    const written: Target[] = []
    const found = await survey(workspace, selection, (target, { problems, outputExists }) => {
      if (outputExists) written.push(target)
      return allowMissing ? [] : problems.pending
    })

    const toValidate = written.filter(({ policy }) => validation && policy.validation)
    const rejected =
      toValidate.length > 0
        ? await (await import('./validation/validate-all.js')).validateAll(workspace, toValidate)
        : []
    const ignored = await findIgnoredLocks(workspace, written)
    const problems = [...found.problems, ...rejected, ...(ignored ? [ignored] : [])]
    if (found.files.length + problems.length === 0) problems.push(NOTHING_TO_CHECK)

    return { ...found, problems, passed: problems.length === 0 }
  },
})

async function survey(
  workspace: Workspace,
  given: z.output<typeof surveyInput>,
  further: (target: Target, findings: Required<Findings>) => Problem[],
): Promise<Survey> {
  const { signal } = workspace
  const prepared = await prepareWorkingTree(
    workspace,
    { ...given, refresh: false, publish: false },
    { readOnly: true, signal },
  )
  const { inspector, destination, selected } = prepared
  const cache = new FindingsCache(workspace, prepared)
  const transcripts = await transcriptStates(workspace, destination, selected)
  const counts = new Map<Target, Counts>()
  const result: Omit<Survey, 'coverage'> = { files: [], refreshable: 0, problems: [] }

  const examine = async (target: Target): Promise<Required<Findings> | undefined> => {
    const known = cache.get(target)
    if (known?.problems) return { ...known, problems: known.problems }

    const [inspection] = await inspectAll({ inspector, signal }, [target], result.problems)
    if (!inspection) return undefined

    const findings = findingsOf(inspection)
    cache.set(target, evidenceOf(inspection), findings)
    return findings
  }

  for (const target of selected) {
    const findings = untranscribed(transcripts.get(target.source)) ?? (await examine(target))
    if (!findings) continue

    const { refreshable, ...own } = findings.tally
    const { broken } = findings.problems
    counts.set(target, own)
    result.files.push({
      source: target.recording ?? target.source,
      output: target.output,
      locale: target.locale,
      ...own,
      broken: broken.length,
    })
    result.refreshable += refreshable
    for (const problem of [...broken, ...further(target, findings)]) result.problems.push(problem)
    await letOthersRun()
  }

  cache.save()
  return { coverage: coverageOf(counts), ...result, problems: distinct(result.problems) }
}

/** A recording that still has to be transcribed counts as one missing unit. */
function untranscribed(state: TranscriptState | undefined): Required<Findings> | undefined {
  if (!state || state.kept) return undefined

  const problem = {
    code: 'TRANSCRIPT_MISSING',
    message: 'This recording has no current subtitles.',
    file: state.recording,
    hint: 'Run `dragoman translate`.',
  }
  return {
    tally: { ...NO_UNITS, units: 1, missing: 1 },
    isSettled: false,
    outputExists: false,
    problems: { broken: [], pending: [problem] },
  }
}
