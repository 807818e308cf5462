import * as z from 'zod'
import { storedHoldupSchema } from '../holdups.js'
import { problemSchema } from '../problems.js'

/** What a run was asked to do. A continuation inherits it. */
export const selectionSchema = z.object({
  paths: z.array(z.string()).default([]).describe('Sources, outputs or folders, relative to the project; none for all'),
  locales: z.array(z.string()).default([]),
  model: z.string().optional(),
  refresh: z.boolean().default(false),
  publish: z.boolean().default(false),
  /** The branches in use, fixed when the chain's first run starts. */
  branches: z.object({ remote: z.string(), branch: z.string(), base: z.string().optional() }).optional(),
  maxTokens: z.int().positive().optional(),
})

const fileOutcomeSchema = z.object({
  source: z.string(),
  output: z.string(),
  locale: z.string(),
  /** `partial`: written without the units that failed. `pending`: not reached. `recorded`: only its lockfile changed. */
  outcome: z.enum(['written', 'recorded', 'partial', 'failed', 'pending']),
  translated: z.number(),
  pending: z.number(),
  repairs: z.number(),
})

export const coverageSchema = z.object({
  locale: z.string(),
  units: z.number(),
  translated: z.number(),
  missing: z.number(),
  stale: z.number(),
  flagged: z.number().default(0).describe("Translated, and in need of a person's eye"),
  extra: z.number().default(0).describe('Translations that only the output has'),
})

export const publicationSchema = z.object({
  branch: z.string(),
  commits: z.number(),
  pushed: z.boolean(),
  pullRequest: z.string().optional(),
  /** Where to open a pull request by hand, when there was no token. */
  compareUrl: z.string().optional(),
})

/** The further fields are set where the problem is that of one target. */
export const runProblemSchema = problemSchema.extend({
  output: z.string().optional(),
  locale: z.string().optional(),
  rejected: z
    .array(z.object({ key: z.string(), source: z.string(), text: z.string().optional() }))
    .optional()
    .describe('The first of the messages that were turned down, each with the text that the model gave'),
  rejectedCount: z.number().optional().describe('How many there are in all'),
})

export const summarySchema = z.object({
  /** Only the files that had work. */
  files: z.array(fileOutcomeSchema),
  /** Of the selection, after the run. */
  coverage: z.array(coverageSchema),
  units: z.object({
    translated: z.number(),
    /** From checkpoints, renamed keys and identical units elsewhere. */
    reused: z.number(),
    /** Written by people, and recorded for the first time. */
    adopted: z.number(),
    failed: z.number(),
    /** Made by another model or under other guidance; `--refresh` would redo them. */
    refreshable: z.number(),
  }),
  usage: z.object({
    requests: z.number(),
    strings: z.number(),
    inputTokens: z.number(),
    outputTokens: z.number(),
    /** Billed by providers that do not count tokens. */
    characters: z.number().optional(),
    cost: z.number().optional(),
  }),
  problems: z.array(runProblemSchema),
  /** What needs a person's eye, though nothing failed. */
  reviews: z.array(problemSchema),
  advice: z.array(z.string()),
  publication: publicationSchema.optional(),
  durationMs: z.number(),
})

export const runStatusSchema = z.enum([
  'scheduled',
  'running',
  'completed',
  'failed',
  /** The provider stayed unavailable. */
  'unavailable',
  /** Its process died. */
  'interrupted',
  /** By a signal or a token budget; it is not continued unasked. */
  'stopped',
  'cancelled',
  /** A later run took over its work before it started. */
  'superseded',
])

const unitProgressSchema = z.object({ total: z.number(), translated: z.number(), failed: z.number() })

const runProgressSchema = z.object({
  units: unitProgressSchema.describe('The messages that the model is asked for'),
  locales: z.array(unitProgressSchema.extend({ locale: z.string() })),
  files: z
    .object({ total: z.number(), saved: z.number(), failed: z.number() })
    .describe('A file is saved once it is whole and has been accepted'),
})

export const runSchema = z.object({
  id: z.string(),
  status: runStatusSchema,
  selection: selectionSchema,
  /** The run that this one continues. */
  previousId: z.string().optional(),
  /** The run that continues this one. */
  nextId: z.string().optional(),
  /** Its place in its chain: 0 for the run that was asked for. */
  continuation: z.number(),
  createdAt: z.iso.datetime(),
  dueAt: z.iso.datetime().optional(),
  startedAt: z.iso.datetime().optional(),
  finishedAt: z.iso.datetime().optional(),
  /** Why it ended early. */
  reason: problemSchema.optional(),
  summary: summarySchema.optional(),
  progress: runProgressSchema.optional().describe('While it is running, once it has a plan'),
  waiting: storedHoldupSchema.optional().describe('Why a run that is running or scheduled stands still'),
  /** Set when workers share the run. Each part is a chain of runs, with the coverage that it began from and the part that it waits for. */
  parts: z.array(z.object({ id: z.string(), before: coverageSchema, after: z.string().optional() })).optional(),
})

export type Selection = z.output<typeof selectionSchema>
export type FileOutcome = z.output<typeof fileOutcomeSchema>
export type Coverage = z.output<typeof coverageSchema>
export type Publication = z.output<typeof publicationSchema>
export type Summary = z.output<typeof summarySchema>
export type RunProblem = z.output<typeof runProblemSchema>
export type RunProgress = z.output<typeof runProgressSchema>
export type RunStatus = z.output<typeof runStatusSchema>
export type Run = z.output<typeof runSchema>
