import * as z from 'zod'
import type { Problem } from '../../contracts/index.js'
import { defineOperation, type ResultOf } from '../../core/operation.js'
import { problemSchema } from '../../core/problems.js'
import { publicationSchema, selectionSchema } from '../../core/run/run.js'
import { EarlierTexts } from '../../project/planning/earlier-texts.js'
import { distinct, doubtAbout, inspectAll } from '../../project/planning/plan.js'
import { UNIT_STATES } from '../../project/planning/tally.js'
import { transcriptStates } from '../../project/transcript-state.js'
import { prepareRun } from '../prepare-run.js'
import {
  matcherOf,
  type UnitView,
  unitFilterSchema,
  unitsToReview,
  unitViewSchema,
  viewOf,
  viewOfSubtitles,
} from './units.js'

const changesSchema = z.object({ problems: z.array(problemSchema), publication: publicationSchema.optional() })
const reviewResultSchema = changesSchema.extend({ units: z.array(unitViewSchema).describe('Those that were changed') })

export const listUnits = defineOperation({
  name: 'review.list',
  description: 'Units with their source, translation, state, reason and author; flagged ones first',
  writes: false,
  input: unitFilterSchema.extend({ limit: z.int().positive().optional() }),
  result: z.object({
    units: z.array(unitViewSchema),
    total: z.number().describe('How many match, whatever the limit'),
    problems: z.array(problemSchema),
  }),

  async run(workspace, { limit, ...filter }) {
    const { signal } = workspace
    const { inspector, destination, selected } = await prepareRun(workspace, selectionSchema.parse(filter), {
      readOnly: true,
      signal,
    })
    const matches = matcherOf(filter)
    const earlierTexts = new EarlierTexts(destination)
    const transcripts = await transcriptStates(workspace, destination, selected)
    const units = [...transcripts.values()].flatMap((state) => viewOfSubtitles(state) ?? []).filter(matches)
    const problems: Problem[] = []

    for (const target of selected.filter(({ source, recording }) => !recording || transcripts.get(source)?.kept)) {
      for (const inspection of await inspectAll({ inspector, signal }, [target], problems)) {
        if (inspection.reading.doubt) problems.push(doubtAbout(inspection))

        for (const inspected of inspection.reading.doubt ? [] : unitsToReview(inspection, matches)) {
          const isReplaced = inspected.decision.flag === 'source-changed'
          units.push(viewOf(inspection, inspected, isReplaced ? earlierTexts.of(inspection, inspected) : undefined))
        }
      }
    }

    const rankOf = ({ state }: UnitView): number => UNIT_STATES.indexOf(state)
    units.sort((a, b) => rankOf(a) - rankOf(b))
    return { units: units.slice(0, limit), total: units.length, problems: distinct(problems) }
  },
})

export const approveUnits = defineOperation({
  name: 'review.approve',
  description: "Accepts units as they are. They count as a person's from then on",
  writes: true,
  input: unitFilterSchema,
  result: reviewResultSchema,
  run: async (workspace, filter) => (await import('./actions.js')).approve(workspace, filter),
})

export const restoreUnits = defineOperation({
  name: 'review.restore',
  description: "Puts a person's archived text back, as still right for the new source",
  writes: true,
  input: unitFilterSchema,
  result: reviewResultSchema,
  run: async (workspace, filter) => (await import('./actions.js')).restore(workspace, filter),
})

const pruneInputSchema = selectionSchema.pick({ paths: true, locales: true, publish: true }).extend({
  only: z.enum(['archive', 'extras']).optional().describe('Does one of its two steps'),
  dryRun: z.boolean().default(false),
})
const pruneResultSchema = changesSchema.extend({
  deleted: z.array(z.object({ file: z.string(), texts: z.number() })).describe('The archives that were emptied'),
  archived: z.array(z.object({ file: z.string(), keys: z.array(z.string()) })).describe('By output'),
})

export const pruneProject = defineOperation({
  name: 'project.prune',
  description: 'Empties the archive, then moves into it the translations that only an output has',
  writes: true,
  input: pruneInputSchema,
  result: pruneResultSchema,
  run: async (workspace, input) => (await import('./prune.js')).prune(workspace, input),
})

export type ReviewResult = z.output<typeof reviewResultSchema>
export type PruneInput = z.output<typeof pruneInputSchema>
export type PruneResult = z.output<typeof pruneResultSchema>
export type UnitList = ResultOf<typeof listUnits>

export const reviewOperations = [listUnits, approveUnits, restoreUnits, pruneProject]
