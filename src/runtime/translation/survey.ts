// `status` and `check`: where the translations stand, with no provider.
import * as z from 'zod'
import type { Problem } from '../contracts/index.js'
import { letOthersRun } from '../event-loop.js'
import { defineOperation } from '../operation.js'
import { problemSchema } from '../problems.js'
import { coverageSchema, selectionSchema } from '../runs/run.js'
import { findBrokenVariables } from '../translator/checks/stored-text.js'
import type { Workspace } from '../workspace.js'
import { FindingsCache } from './findings-cache.js'
import { type Counts, filesOf, type Inspection, type Tally, tallyOf } from './inspect.js'
import { type Job, unitsFile } from './job.js'
import { coverageOf, distinct, doubtAbout, inspectAll } from './plan.js'
import { prepare } from './prepare.js'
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

/** What one job's files say. */
interface Findings {
  tally: Tally
  broken: Problem[]
  pending: Problem[]
  targetExists: boolean
}

export const projectStatus = defineOperation({
  name: 'project.status',
  description: 'Coverage by locale and by file, and the translations that are broken',
  writes: false,
  input: surveyInput,
  result: surveySchema,
  run: (workspace, selection) => survey(workspace, selection, async () => []),
})

export const checkProject = defineOperation({
  name: 'project.check',
  description: 'Lists every missing, stale or broken translation, and runs the validation commands',
  writes: false,
  input: surveyInput.extend({ allowMissing: z.boolean().default(false), validation: z.boolean().default(true) }),
  result: surveySchema.extend({ passed: z.boolean() }),

  async run(workspace, { allowMissing, validation, ...selection }) {
    const result = await survey(workspace, selection, async (job, { pending, targetExists }) => [
      ...(allowMissing ? [] : pending),
      ...(validation && targetExists ? await validationProblems(workspace, job) : []),
    ])
    return { ...result, passed: result.problems.length === 0 }
  },
})

async function survey(
  workspace: Workspace,
  given: z.output<typeof surveyInput>,
  further: (job: Job, findings: Findings) => Promise<Problem[]>,
): Promise<Survey> {
  const { signal } = workspace
  const { inspector, destination, selected } = await prepare(
    workspace,
    { ...given, refresh: false, publish: false },
    { readOnly: true, signal },
  )
  const cache = new FindingsCache<Findings>(workspace, 'survey')
  const transcripts = await transcriptStates(workspace, destination, selected)
  const counts = new Map<Job, Counts>()
  const result: Omit<Survey, 'coverage'> = { files: [], refreshable: 0, problems: [] }

  const examine = async (job: Job): Promise<Findings | undefined> => {
    const [inspection] = await inspectAll({ inspector, signal }, [job], result.problems)
    if (!inspection) return undefined

    const { units, target } = inspection
    const findings = {
      tally: tallyOf(units),
      broken: brokenProblems(inspection),
      pending: pendingProblems(inspection),
      targetExists: target !== undefined,
    }
    cache.set(job, filesOf(inspection), findings)
    return findings
  }

  for (const job of selected) {
    const findings = untranscribed(transcripts.get(job.source)) ?? cache.get(job, destination) ?? (await examine(job))
    if (!findings) continue

    const { refreshable, ...own } = findings.tally
    counts.set(job, own)
    result.files.push({
      source: job.recording ?? job.source,
      output: job.output,
      locale: job.locale,
      ...own,
      broken: findings.broken.length,
    })
    result.refreshable += refreshable
    for (const problem of [...findings.broken, ...(await further(job, findings))]) result.problems.push(problem)
    await letOthersRun()
  }

  cache.save()
  return { coverage: coverageOf(counts), ...result, problems: distinct(result.problems) }
}

/** A recording that still has to be transcribed counts as one missing unit. */
function untranscribed(state: TranscriptState | undefined): Findings | undefined {
  if (!state || state.kept) return undefined

  const problem = {
    code: 'TRANSCRIPT_MISSING',
    message: 'This recording has no current subtitles.',
    file: state.recording,
    hint: 'Run `dragoman translate`.',
  }
  return {
    tally: { units: 1, translated: 0, missing: 1, stale: 0, refreshable: 0 },
    broken: [],
    pending: [problem],
    targetExists: false,
  }
}

function brokenProblems({ job, units }: Inspection): Problem[] {
  return units.flatMap(({ unit, decision }) => {
    const { translation } = unit
    // A stale one is reported as such.
    const isCurrent = decision.state !== 'stale' && !unit.verbatim && translation && !translation.draft
    const reason = isCurrent ? findBrokenVariables(unit, translation.forms) : undefined
    const hint = 'Correct it, or delete it to have it translated again.'

    return reason
      ? [
          {
            code: 'TRANSLATION_BROKEN',
            message: `This translation is broken: ${reason}.`,
            file: job.output,
            line: translation?.line,
            hint,
          },
        ]
      : []
  })
}

function pendingProblems(inspection: Inspection): Problem[] {
  const { job, units, target, reading } = inspection
  if (reading.doubt) return [doubtAbout(inspection)]

  return (['missing', 'stale'] as const).flatMap((state) => {
    const pending = units.filter(
      ({ unit, decision }) => decision.state === state && (state === 'stale' || !unit.verbatim),
    )
    const first = pending[0]?.unit
    if (!first) return []

    const line = first.translation?.line
    const place = line ? { file: job.output, line } : { file: unitsFile(job, target !== undefined), line: first.line }
    const message = `${pending.length} ${job.locale} ${pending.length === 1 ? 'translation is' : 'translations are'} ${state} in ${job.output}.`

    return [{ ...place, code: `TRANSLATION_${state.toUpperCase()}`, message, hint: 'Run `dragoman translate`.' }]
  })
}

async function validationProblems(workspace: Workspace, job: Job): Promise<Problem[]> {
  if (!job.policy.validation) return []

  const { describeFailure, runValidation } = await import('./validate.js')
  const failure = await runValidation(workspace, job, workspace.signal)
  return failure ? [describeFailure(job, failure)] : []
}
