// `status` and `check`: where the translations stand, with no provider.
import * as z from 'zod'
import { chunked } from '../collections.js'
import type { Problem } from '../contracts/index.js'
import { defineOperation } from '../operation.js'
import { problemSchema } from '../problems.js'
import { coverageSchema, selectionSchema } from '../runs/run.js'
import { findBrokenVariables } from '../translator/checks/stored-text.js'
import type { Workspace } from '../workspace.js'
import { type Counts, countUnits, type Inspection } from './inspect.js'
import { type Job, unitsFile } from './job.js'
import { coverageOf, distinct, doubtAbout, inspectAll } from './plan.js'
import { prepare } from './prepare.js'

const surveyInput = selectionSchema.pick({ paths: true, locales: true, model: true })

const surveySchema = z.object({
  coverage: z.array(coverageSchema),
  files: z.array(coverageSchema.extend({ source: z.string(), output: z.string(), broken: z.number() })),
  /** Made by another model or under other guidance. */
  refreshable: z.number(),
  problems: z.array(problemSchema),
})

export type Survey = z.output<typeof surveySchema>

const FILES_AT_ONCE = 64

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
    const result = await survey(workspace, selection, async (inspection) => [
      ...(allowMissing ? [] : pendingProblems(inspection)),
      ...(validation ? await validationProblems(workspace, inspection) : []),
    ])
    return { ...result, passed: result.problems.length === 0 }
  },
})

async function survey(
  workspace: Workspace,
  given: z.output<typeof surveyInput>,
  further: (inspection: Inspection) => Promise<Problem[]>,
): Promise<Survey> {
  const { signal } = workspace
  const { inspector, selected } = await prepare(
    workspace,
    { ...given, refresh: false, publish: false },
    { readOnly: true, signal },
  )
  const counts = new Map<Job, Counts>()
  const result: Omit<Survey, 'coverage'> = { files: [], refreshable: 0, problems: [] }

  for (const jobs of chunked(selected, FILES_AT_ONCE)) {
    for (const inspection of await inspectAll({ inspector, signal }, jobs, result.problems)) {
      const { job, units } = inspection
      const own = countUnits(units)
      const broken = brokenProblems(inspection)

      counts.set(job, own)
      result.files.push({
        source: job.recording ?? job.source,
        output: job.output,
        locale: job.locale,
        ...own,
        broken: broken.length,
      })
      result.refreshable += units.filter(({ decision }) => decision.refreshable).length
      for (const problem of [...broken, ...(await further(inspection))]) result.problems.push(problem)
    }
  }
  return { coverage: coverageOf(counts), ...result, problems: distinct(result.problems) }
}

function brokenProblems({ job, units }: Inspection): Problem[] {
  return units.flatMap(({ unit, decision }) => {
    const { translation } = unit
    // A model's text passed stricter checks, and a stale one is reported as such.
    const isPersons = decision.state !== 'stale' && decision.entries[0]?.author.kind === 'person' && !unit.verbatim
    const reason =
      isPersons && translation && !translation.draft ? findBrokenVariables(unit, translation.forms) : undefined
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

async function validationProblems(workspace: Workspace, { job, target }: Inspection): Promise<Problem[]> {
  if (!target || !job.policy.validation) return []

  const { describeFailure, runValidation } = await import('./validate.js')
  const failure = await runValidation(workspace, job, workspace.signal)
  return failure ? [describeFailure(job, failure)] : []
}
