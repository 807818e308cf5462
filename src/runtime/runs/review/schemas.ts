// What the review operations take and give.
import * as z from 'zod'
import { problemSchema } from '../../core/problems.js'
import { publicationSchema, selectionSchema } from '../../core/run/run.js'
import { UNIT_STATES } from '../../project/planning/tally.js'

const textSchema = z.union([z.string(), z.array(z.string())]).describe('A plural message has one for each form')
const versionSchema = z.string().optional().describe("The unit's version as listed. One that has moved on is refused")
const offlineSchema = z.boolean().default(false).describe('With `publish`: the branch as last fetched or pushed')
const earlierSchema = z.object({ source: textSchema.optional(), translation: textSchema })

export const placeSchema = z.object({ file: z.string().describe('The output'), locale: z.string(), key: z.string() })

export const unitFilterSchema = selectionSchema.pick({ paths: true, locales: true, publish: true }).extend({
  keys: z.array(z.string()).default([]).describe('Keys, in which * stands for anything, or their ids in a lockfile'),
  states: z.array(z.enum(UNIT_STATES)).default([]),
  search: z.string().optional().describe('Text in the key, source, translation or note, in either case'),
})

export const unitViewSchema = placeSchema.extend({
  line: z.number().optional(),
  sourceFile: z.string(),
  sourceLocale: z.string(),
  source: textSchema,
  variables: z
    .array(z.string())
    .describe('The variables and markup that a translation repeats, as the source spells them'),
  translation: textSchema.optional(),
  plurals: z
    .array(z.object({ label: z.string(), numbers: z.string().optional(), source: z.string() }))
    .optional()
    .describe('For a plural message: the forms that the locale needs'),
  state: z.enum(UNIT_STATES),
  flag: z.string().optional().describe('Why it is flagged, as a code'),
  reason: z.string().optional().describe('The same in words'),
  error: z
    .object({ message: z.string(), waived: z.boolean().describe('An approval keeps `check` from reporting it') })
    .optional()
    .describe("Why a person's text would break the program"),
  author: z.string().optional().describe('"person", "copy" or the name of a model'),
  note: z.string().optional(),
  earlier: earlierSchema.optional().describe("The person's text that `review restore` would put back"),
  version: z.string().describe('Changes with the source, the note and the translation'),
})

export const listInputSchema = unitFilterSchema.extend({
  order: z.enum(['state', 'file']).default('state').describe('Flagged ones first, or as the files have them'),
  offline: offlineSchema,
  offset: z.int().nonnegative().default(0),
  limit: z.int().positive().optional(),
  around: placeSchema
    .optional()
    .describe('With a limit: the unit to have in the middle. The offset counts if it is not listed'),
  keep: z
    .array(placeSchema)
    .max(1000)
    .default([])
    .describe('Units to list although their key, state or text does not match'),
})

export const unitListSchema = z.object({
  units: z.array(unitViewSchema),
  offset: z.number(),
  total: z.number().describe('How many match, whatever the limit'),
  counts: z.record(z.enum(UNIT_STATES), z.number()).describe('How many match the filter without its states'),
  problems: z.array(problemSchema),
})

export const choicesSchema = z.object({
  locales: z.array(z.string()),
  files: z.array(z.string()).describe('The sources, and the catalogs that are filled in place'),
  branch: z.string().optional().describe('The translation branch, if there is one'),
})

export const showInputSchema = placeSchema.extend({ publish: selectionSchema.shape.publish, offline: offlineSchema })

export const unitDetailsSchema = z.object({
  unit: unitViewSchema,
  sourceLocale: z.string(),
  sourceLine: z.number().optional(),
  context: z.string().optional(),
  maxLength: z.number().optional(),
  variables: z.array(z.string()).describe('The variables and markup that a translation repeats'),
  findings: z.array(z.object({ code: z.string(), message: z.string(), severity: z.enum(['error', 'warning']) })),
  earlier: earlierSchema.optional().describe("A person's text that it had before, or the source that it was made from"),
  similar: z.array(z.object({ source: z.string(), translation: z.string() })),
  otherLocales: z.array(unitViewSchema),
})

const unitRefSchema = placeSchema.extend({ version: versionSchema })

export const actionInputSchema = unitFilterSchema.extend({
  version: versionSchema,
  units: z.array(unitRefSchema).optional().describe('These units, in place of a filter'),
})

export const unapproveInputSchema = actionInputSchema.extend({
  units: z
    .array(
      unitRefSchema.extend({
        flag: z
          .string()
          .regex(/^[a-z-]+$/)
          .optional()
          .describe('The flag that it had before it was approved'),
      }),
    )
    .optional()
    .describe('These units, in place of a filter'),
})

export const redoInputSchema = actionInputSchema.extend({
  note: z.string().max(2000).optional().describe('What the model should do differently'),
  wait: z.boolean().default(true).describe('If false, a provider that is down or busy is not waited for'),
})

export const editInputSchema = unitFilterSchema.extend({
  text: textSchema.optional().describe('For the one unit that the filter matches; one for each form of a plural'),
  version: versionSchema,
  edits: z
    .array(
      unitRefSchema.extend({
        text: textSchema,
        source: textSchema.optional().describe('What the text translates. It is refused if the source differs'),
      }),
    )
    .optional()
    .describe('Any number of edits, in place of a filter and a text'),
  dryRun: z.boolean().default(false),
})

const refusalSchema = problemSchema.extend({
  ...placeSchema.shape,
  text: textSchema.optional().describe('The text that was not written'),
  current: unitViewSchema.optional(),
})

export const changesSchema = z.object({ problems: z.array(problemSchema), publication: publicationSchema.optional() })

export const reviewResultSchema = changesSchema.extend({
  units: z.array(unitViewSchema).describe('Those that were changed, as they now are'),
  refused: z.array(refusalSchema).describe('Those that could not be. Each is among the problems too'),
})

export type UnitText = z.output<typeof textSchema>
export type UnitPlace = z.output<typeof placeSchema>
export type UnitFilter = z.output<typeof unitFilterSchema>
export type UnitView = z.output<typeof unitViewSchema>
export type ListInput = z.output<typeof listInputSchema>
export type UnitList = z.output<typeof unitListSchema>
export type ReviewChoices = z.output<typeof choicesSchema>
export type ShowInput = z.output<typeof showInputSchema>
export type UnitDetails = z.output<typeof unitDetailsSchema>
export type UnitRef = z.output<typeof unitRefSchema>
export type ActionInput = z.output<typeof actionInputSchema>
export type UnapproveInput = z.output<typeof unapproveInputSchema>
export type RedoInput = z.output<typeof redoInputSchema>
export type EditInput = z.output<typeof editInputSchema>
export type RefusedUnit = z.output<typeof refusalSchema>
export type ReviewResult = z.output<typeof reviewResultSchema>
