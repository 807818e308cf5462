// `status` and `check`: where the translations stand, with no provider.
import * as z from 'zod'
import type { Problem } from '../contracts/index.js'
import { letOthersRun } from '../core/event-loop.js'
import { defineOperation } from '../core/operation.js'
import { problemSchema } from '../core/problems.js'
import { coverageSchema, selectionSchema } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import { baselineLineOf, readBaseline, writeBaseline } from './baseline.js'
import { findOldCatalogs, oldCatalogSchema } from './ecosystems/old-catalogs.js'
import { findIgnoredLocks } from './locks/ignored-locks.js'
import { evidenceOf } from './planning/evidence.js'
import { type Finding, findingsOf } from './planning/findings.js'
import { type Findings, FindingsCache } from './planning/findings-cache.js'
import { coverageOf, distinct, inspectAll } from './planning/plan.js'
import { type Counts, NO_UNITS } from './planning/tally.js'
import { notApproved, unapprovedProblem } from './planning/unapproved.js'
import { type Prepared, prepareWorkingTree } from './prepare.js'
import { loadSyntax } from './syntax/faults.js'
import type { Target } from './targets/target.js'
import { type TranscriptState, transcriptStates } from './transcript-state.js'

const surveyInput = selectionSchema.pick({ paths: true, locales: true, model: true })

/** A fault in a translation has the further fields. */
const findingSchema = problemSchema.extend({
  check: z.string().optional(),
  severity: z.enum(['error', 'warning']).optional(),
  locale: z.string().optional(),
  key: z.string().optional(),
})

const placeSchema = z.object({
  source: z.string(),
  output: z.string(),
  locale: z.string(),
  catalog: z.string().optional().describe('For a catalog that is filled in place: its path with {locale} in it'),
})

export const surveySchema = z.object({
  coverage: z.array(coverageSchema),
  files: z.array(
    coverageSchema.extend({
      ...placeSchema.shape,
      machine: z.number().describe("A model's texts that are neither approved nor flagged"),
      broken: z.number(),
      syntax: z.string().optional(),
    }),
  ),
  unreadable: z
    .array(placeSchema.extend({ file: z.string().optional().describe('The one that a problem names') }))
    .describe('Targets that are in no count, because one of their files cannot be read'),
  leftAlone: z.array(problemSchema).describe('Outputs that no run changes until a person has corrected them'),
  /** Made by another model or under other guidance. */
  refreshable: z.number(),
  outOfDate: z.array(oldCatalogSchema),
  problems: z.array(findingSchema),
  /** Translations that work, but may be wrong. */
  warnings: z.array(findingSchema),
})

export type Survey = z.output<typeof surveySchema>

const NOTHING_TO_CHECK: Problem = {
  code: 'NOTHING_TO_CHECK',
  message: 'No rule matches a file, so nothing was checked.',
  file: 'L10N.md',
  hint: 'Correct `sources` or `catalogs`, and `targets`.',
}

/** Where the translations stand in the working tree or on the branch, whichever has been prepared. */
export async function statusOf(workspace: Workspace, prepared: Prepared): Promise<Survey> {
  const { faults, ...found } = await survey(workspace, prepared, () => [])
  return withFaults(found, faults)
}

export const checkProject = defineOperation({
  name: 'project.check',
  description: 'Lists every missing, stale or broken translation, and runs the validation commands',
  writes: false,
  input: surveyInput.extend({
    allowMissing: z.boolean().default(false),
    requireApproved: z.boolean().default(false).describe('Fails on text that no person has written or accepted'),
    validation: z.boolean().default(true),
    strict: z.boolean().default(false),
  }),
  result: surveySchema.extend({ passed: z.boolean(), baselined: z.number() }),

  async run(workspace, { allowMissing, requireApproved, validation, strict, ...selection }) {
    const written: Target[] = []
    const prepared = await readWorkingTree(workspace, selection)
    const { faults, ...surveyed } = await survey(
      workspace,
      prepared,
      (target, { problems, outputExists }, transcript) => {
        if (outputExists) written.push(target)
        return [
          ...(allowMissing ? [] : problems.pending),
          ...(requireApproved ? awaitingApproval(target, problems, transcript) : []),
        ]
      },
    )

    const toValidate = written.filter(({ policy }) => validation && policy.validation)
    const rejected =
      toValidate.length > 0
        ? await (await import('./validation/validate-all.js')).validateAll(workspace, toValidate)
        : []
    const baseline = readBaseline(workspace.root)
    const fresh = faults.filter((fault) => !baseline.has(baselineLineOf(fault)))
    const found = withFaults(surveyed, fresh)

    const ignored = await findIgnoredLocks(workspace, written)
    const problems = [...found.problems, ...rejected, ...(ignored ? [ignored] : [])]
    if (found.files.length + problems.length === 0) problems.push(NOTHING_TO_CHECK)

    const passed = problems.length === 0 && !(strict && found.warnings.length > 0)
    return { ...found, problems, passed, baselined: faults.length - fresh.length }
  },
})

export const recordBaseline = defineOperation({
  name: 'project.baseline',
  description: 'Records the errors and warnings that the translations have now, so that `check` fails only on new ones',
  writes: true,
  input: surveyInput,
  result: z.object({ recorded: z.number() }),

  async run(workspace, selection) {
    const { faults, files, problems } = await survey(workspace, await readWorkingTree(workspace, selection), () => [])
    // A file that cannot be read now keeps its lines.
    const isWhole = selection.paths.length + selection.locales.length + problems.length === 0

    writeBaseline(workspace.root, faults, isWhole ? undefined : files)
    return { recorded: faults.length }
  },
})

type Surveyed = Omit<Survey, 'warnings'>

function withFaults(surveyed: Surveyed, faults: readonly Finding[]): Survey {
  const having = (wanted: Finding['severity']): Survey['problems'] =>
    faults.filter(({ severity }) => severity === wanted).map(({ fingerprint: _, ...finding }) => finding)

  return { ...surveyed, problems: [...having('error'), ...surveyed.problems], warnings: having('warning') }
}

function readWorkingTree(workspace: Workspace, given: z.output<typeof surveyInput>): Promise<Prepared> {
  const { signal } = workspace
  return prepareWorkingTree(workspace, { ...given, refresh: false, publish: false }, { readOnly: true, signal })
}

async function survey(
  workspace: Workspace,
  prepared: Prepared,
  further: (target: Target, findings: Required<Findings>, transcript: TranscriptState | undefined) => Problem[],
): Promise<Surveyed & { faults: Finding[] }> {
  const { signal } = workspace
  const { inspector, destination, selected } = prepared
  const cache = new FindingsCache(workspace, prepared)
  const transcripts = await transcriptStates(workspace, destination, selected)
  const counts = new Map<Target, Counts>()
  const result: Omit<Surveyed, 'coverage' | 'outOfDate'> = {
    files: [],
    unreadable: [],
    leftAlone: [],
    refreshable: 0,
    problems: [],
  }
  const faults: Finding[][] = []

  const examine = async (target: Target): Promise<Required<Findings> | undefined> => {
    const known = cache.get(target)
    if (known?.problems) return { ...known, problems: known.problems }

    const [inspection] = await inspectAll({ inspector, signal }, [target], result.problems)
    if (!inspection) return undefined

    await loadSyntax(inspection)
    const findings = findingsOf(inspection)
    cache.set(target, evidenceOf(inspection, findings), findings)
    return findings
  }

  for (const target of selected) {
    const transcript = transcripts.get(target.source)
    const findings = untranscribed(transcript) ?? (await examine(target))
    const { output, locale, family: catalog } = target
    const place = { source: target.recording ?? target.source, output, locale, catalog }
    if (!findings) {
      result.unreadable.push({ ...place, file: result.problems.at(-1)?.file })
      continue
    }

    const { refreshable, ...own } = findings.tally
    // Every translation of a recording rests on its subtitles.
    if (transcript?.kept?.flag) own.flagged++

    const { faults: found, pending, syntax } = findings.problems
    counts.set(target, own)
    result.files.push({
      ...place,
      ...own,
      broken: found.filter(({ severity }) => severity === 'error').length,
      syntax,
    })
    result.leftAlone.push(...pending.filter(({ code }) => code === 'ALIGNMENT_IN_DOUBT'))
    result.refreshable += refreshable
    faults.push(found)
    for (const problem of further(target, findings, transcript)) result.problems.push(problem)
    await letOthersRun()
  }

  cache.save()
  return {
    coverage: coverageOf(counts),
    outOfDate: findOldCatalogs(prepared.targets, counts, destination),
    ...result,
    problems: distinct(result.problems),
    faults: faults.flat(),
  }
}

function awaitingApproval(
  target: Target,
  { unapproved }: Required<Findings>['problems'],
  transcript: TranscriptState | undefined,
): Problem[] {
  const problems = unapproved ? [unapprovedProblem(target, unapproved)] : []
  if (!transcript?.kept?.flag) return problems

  const place = { file: transcript.recording, locale: target.locale }
  return [...problems, notApproved('Its subtitles are flagged.', place, ['flagged'])]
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
    problems: { faults: [], pending: [problem] },
  }
}
