// A project to export from, and what a translator does to the file.
import { parse } from 'csv-parse/sync'
import { stringify } from 'csv-stringify/sync'
import { perform } from '../../../../src/runtime/core/operation.js'
import { exportUnits, importUnits } from '../../../../src/runtime/runs/exchange/operations.js'
import { listUnits } from '../../../../src/runtime/runs/review/operations.js'
import type { Project } from '../../../support/project.js'

export function exchangeWith(project: Project) {
  const workspace = project.workspace()

  return {
    exported: async (format: 'csv' | 'xliff', input = {}) =>
      (await perform(workspace, exportUnits, { format, ...input })).content,
    imported: (file: string | Buffer, input = {}) =>
      perform(workspace, importUnits, { base64: Buffer.from(file).toString('base64'), name: 'back', ...input }),
    units: async () =>
      Object.fromEntries((await perform(workspace, listUnits, {})).units.map((unit) => [unit.key, unit])),
  }
}

export const APPROVED = 'Approved (✓)'

export function recordsOf(csv: string) {
  return parse<Record<string, string>>(csv, { bom: true, columns: true })
}

/** Changes the rows of each key, in their order. A text is typed into the Translation cell. */
export function filledIn(csv: string, changes: Record<string, (string | Record<string, string>)[]>) {
  const left = structuredClone(changes)
  const records = recordsOf(csv).map((record) => {
    const change = left[record.Key!]?.shift()
    return { ...record, ...(typeof change === 'string' ? { Translation: change } : change) }
  })

  return stringify(records, { header: true, bom: true })
}
