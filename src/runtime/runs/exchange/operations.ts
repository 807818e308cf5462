import * as z from 'zod'
import { defineOperation } from '../../core/operation.js'
import { problemSchema } from '../../core/problems.js'
import { publicationSchema } from '../../core/run/run.js'
import { unitFilterSchema } from '../review/schemas.js'

export const EXCHANGE_FORMATS = ['xliff', 'csv'] as const

const exportInputSchema = unitFilterSchema.extend({
  format: z.enum(EXCHANGE_FORMATS).default('xliff'),
  delimiter: z.enum([',', ';']).default(',').describe('Between the cells of CSV'),
})
const exportResultSchema = z.object({
  content: z.string().describe('To be saved as UTF-8, as it is'),
  name: z.string().describe('A name for the file'),
  mediaType: z.string(),
  units: z.number(),
  locales: z.array(z.string()),
  problems: z.array(problemSchema),
})

const importInputSchema = unitFilterSchema.extend({
  content: z.string().optional().describe("The file's text"),
  base64: z.base64().optional().describe("The file's bytes, in place of `content`"),
  name: z.string().optional().describe("The file's name, for messages"),
  overwrite: z.boolean().default(false).describe("Takes the file's translation where the project's has changed too"),
})
const refusalSchema = problemSchema.extend({
  locale: z.string().optional(),
  key: z.string().optional(),
  inFile: z.array(z.string()).optional().describe('The source or the translation in question, by form'),
  inProject: z.array(z.string()).optional(),
})
const importResultSchema = z.object({
  edited: z.number(),
  approved: z.number(),
  unchanged: z.number(),
  skipped: z.number().describe('Units that the filter leaves out'),
  refused: z.array(refusalSchema),
  outdated: z.array(refusalSchema).describe('Their source has changed too, but the translator had left them alone'),
  problems: z.array(problemSchema).describe('Other than those of single units'),
  publication: publicationSchema.optional(),
})

export const exportUnits = defineOperation({
  name: 'review.export',
  description: 'Units as XLIFF or CSV, for an outside translator',
  writes: false,
  input: exportInputSchema,
  result: exportResultSchema,
  run: async (workspace, input) => (await import('./export.js')).exportFile(workspace, input),
})

export const importUnits = defineOperation({
  name: 'review.import',
  description: "Takes a translator's corrections and approvals from an exported file",
  writes: true,
  input: importInputSchema,
  result: importResultSchema,
  run: async (workspace, input) => (await import('./import.js')).importFile(workspace, input),
})

export type ExchangeFormat = (typeof EXCHANGE_FORMATS)[number]
export type ExportInput = z.output<typeof exportInputSchema>
export type ExportResult = z.output<typeof exportResultSchema>
export type ImportInput = z.output<typeof importInputSchema>
export type ImportResult = z.output<typeof importResultSchema>
export type ImportRefusal = z.output<typeof refusalSchema>

export const exchangeOperations = [exportUnits, importUnits]
