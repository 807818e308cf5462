// What `eval` is asked, and what it answers.
import * as z from 'zod'
import { problemSchema } from '../../core/problems.js'
import { selectionSchema, summarySchema } from '../../core/run/run.js'

export const evaluationInputSchema = selectionSchema.pick({ paths: true, locales: true, maxTokens: true }).extend({
  models: z.array(z.string()).default([]).describe('The others are compared with the first; none for the configured'),
  sample: z.int().positive().default(100).describe('How many translations to hide in each locale'),
  seed: z.int().default(1),
  newLocale: z.boolean().default(false).describe("Show the model none of the locale's translations"),
})

const intervalSchema = z
  .object({ value: z.number(), low: z.number(), high: z.number() })
  .describe('With its 95% confidence interval')

const scoredUnitSchema = z.object({
  file: z.string(),
  key: z.string(),
  source: z.string().describe('Plural forms have a line each'),
  reference: z.string().describe("The person's translation"),
  translation: z.string().describe('Empty when no reply passed the checks'),
  chrf: z.number(),
})

const scoreSchema = z.object({
  model: z.string(),
  locale: z.string(),
  chrf: intervalSchema,
  exact: z.number(),
  rejected: z.number().describe('Replies for one string that the checks did not accept'),
  failed: z.number().describe('Units for which no reply was accepted'),
  usage: summarySchema.shape.usage,
  durationMs: z.number(),
  units: z.array(scoredUnitSchema),
})

const differenceSchema = z.object({
  model: z.string(),
  baseline: z.string().describe('The first model'),
  locale: z.string(),
  units: z.number(),
  chrf: intervalSchema,
})

export const evaluationSchema = z.object({
  scores: z.array(scoreSchema),
  differences: z.array(differenceSchema),
  problems: z.array(problemSchema),
  reason: problemSchema.optional().describe('Why it ended early'),
  exitCode: z.number(),
})

export type EvaluationInput = z.output<typeof evaluationInputSchema>
export type Evaluation = z.output<typeof evaluationSchema>
export type Interval = z.output<typeof intervalSchema>
export type ScoredUnit = z.output<typeof scoredUnitSchema>
export type ModelScore = z.output<typeof scoreSchema>
export type ModelDifference = z.output<typeof differenceSchema>
