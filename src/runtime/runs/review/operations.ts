import * as z from 'zod'
import { defineOperation } from '../../core/operation.js'
import { selectionSchema } from '../../core/run/run.js'
import { exchangeOperations } from '../exchange/operations.js'
import {
  actionInputSchema,
  changesSchema,
  choicesSchema,
  editInputSchema,
  listInputSchema,
  redoInputSchema,
  reviewResultSchema,
  showInputSchema,
  unapproveInputSchema,
  unitDetailsSchema,
  unitListSchema,
} from './schemas.js'

export const listUnits = defineOperation({
  name: 'review.list',
  description: 'Units with their source, translation, state, reason and author; flagged ones first',
  writes: false,
  input: listInputSchema,
  result: unitListSchema,
  run: async (workspace, input) => (await import('./list.js')).list(workspace, input),
})

export const reviewChoices = defineOperation({
  name: 'review.choices',
  description: 'The locales and files that a list of units can be narrowed to',
  writes: false,
  input: z.object({}),
  result: choicesSchema,
  run: async (workspace) => (await import('./list.js')).listChoices(workspace),
})

export const showUnit = defineOperation({
  name: 'review.show',
  description: 'One unit with its variables, findings, earlier text, similar translations and other locales',
  writes: false,
  input: showInputSchema,
  result: unitDetailsSchema,
  run: async (workspace, input) => (await import('./show.js')).show(workspace, input),
})

export const approveUnits = defineOperation({
  name: 'review.approve',
  description: "Accepts units as they are. They count as a person's from then on",
  writes: true,
  input: actionInputSchema,
  result: reviewResultSchema,
  run: async (workspace, input) => (await import('./actions.js')).approve(workspace, input),
})

export const unapproveUnits = defineOperation({
  name: 'review.unapprove',
  description: 'Takes an approval back, so that the units await review again. Their text stays',
  writes: true,
  input: unapproveInputSchema,
  result: reviewResultSchema,
  run: async (workspace, input) => (await import('./actions.js')).unapprove(workspace, input),
})

export const editUnits = defineOperation({
  name: 'review.edit',
  description: "Writes a person's translation of one unit, or of many. It is checked as a model's text is",
  writes: true,
  input: editInputSchema,
  result: reviewResultSchema,
  run: async (workspace, input) => (await import('./edit.js')).edit(workspace, input),
})

export const redoUnits = defineOperation({
  name: 'review.redo',
  description: 'Asks the model again, showing it the rejected text and a note',
  writes: true,
  input: redoInputSchema,
  result: reviewResultSchema,
  run: async (workspace, input) => (await import('./redo.js')).redo(workspace, input),
})

export const restoreUnits = defineOperation({
  name: 'review.restore',
  description: "Puts a person's archived text back, as still right for the new source",
  writes: true,
  input: actionInputSchema,
  result: reviewResultSchema,
  run: async (workspace, input) => (await import('./actions.js')).restore(workspace, input),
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

export type PruneInput = z.output<typeof pruneInputSchema>
export type PruneResult = z.output<typeof pruneResultSchema>

export const reviewOperations = [
  listUnits,
  reviewChoices,
  showUnit,
  approveUnits,
  unapproveUnits,
  editUnits,
  redoUnits,
  restoreUnits,
  ...exchangeOperations,
  pruneProject,
]
