import * as z from 'zod'
import { defineOperation } from '../core/operation.js'
import { selectionSchema } from '../core/run/run.js'
import { statusOf, surveySchema } from '../project/survey.js'
import { findKnownBranch } from '../publishing/known-branch.js'
import { prepareRun } from './prepare-run.js'

const statusSchema = surveySchema.extend({
  branch: z
    .object({ name: z.string(), commit: z.string() })
    .optional()
    .describe('The translation branch, if this clone knows of one. `publish` gives its status'),
})

export type ProjectStatus = z.output<typeof statusSchema>

export const projectStatus = defineOperation({
  name: 'project.status',
  description:
    'Coverage by locale and by file, and the translations that are broken. With `publish`, of the translation branch as last fetched or pushed',
  writes: false,
  input: selectionSchema.pick({ paths: true, locales: true, model: true, publish: true }),
  result: statusSchema,

  async run(workspace, selection) {
    const options = { readOnly: true, offline: true, signal: workspace.signal }
    const prepared = await prepareRun(workspace, { ...selection, refresh: false }, options)

    return { ...(await statusOf(workspace, prepared)), branch: await findKnownBranch(workspace) }
  },
})
