import * as z from 'zod'
import { defineOperation } from '../../../core/operation.js'
import { embeddedModels } from '../../../translator/models/operations.js'
import { isServer, preferenceOf } from '../engine/choice.js'
import { LARGEST_UPLOAD } from './upload.js'

export const transcriptionChoices = defineOperation({
  name: 'jobs.choices',
  description: 'Says what a new job uses unless it is told otherwise, and which models are at hand',
  writes: false,
  input: z.object({}),
  result: z.object({
    model: z.string(),
    language: z.string().nullable().describe('Null for detection'),
    models: z.array(z.object({ id: z.string(), missingBytes: z.number().describe('What is left to download') })),
    largestUpload: z.number().describe('In bytes'),
  }),

  async run(workspace) {
    const { model, language = null } = (await preferenceOf(workspace, {})).configured
    const embedded = await embeddedModels(workspace, 'transcription')
    const usable = (await workspace.registry()).transcription
      .filter((entry) => !isServer(entry) || workspace.env[entry.keyVariable ?? ''])
      .map(({ example }) => example)

    const ids = new Set([...embedded.map(({ id }) => id), ...usable, model])
    const models = Array.from(ids, (id) => ({
      id,
      missingBytes: embedded.find((known) => known.id === id)?.missingBytes ?? 0,
    }))

    return { model, language, models, largestUpload: LARGEST_UPLOAD }
  },
})
