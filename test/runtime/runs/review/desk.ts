// A translated project with one long-lived workspace, as a service has.
import type * as z from 'zod'
import { type Operation, perform } from '../../../../src/runtime/core/operation.js'
import * as operations from '../../../../src/runtime/runs/review/operations.js'
import { adopted } from '../../project/team.js'

export async function reviewing(files: Record<string, string | object>, settings: object = {}) {
  const team = await adopted(files, settings)
  const workspace = team.project.workspace()
  const caller =
    <Input extends z.ZodObject, Result extends z.ZodType>(operation: Operation<Input, Result>) =>
    (input = {} as z.input<Input>) =>
      perform(workspace, operation, input)
  const list = caller(operations.listUnits)

  return {
    ...team,
    list,
    show: caller(operations.showUnit),
    approve: caller(operations.approveUnits),
    unapprove: caller(operations.unapproveUnits),
    edit: caller(operations.editUnits),
    redo: caller(operations.redoUnits),
    restore: caller(operations.restoreUnits),

    /** The first listed unit that holds this text, as an action names it. */
    async find(search: string) {
      const [{ file, locale, key, version }] = (await list({ search })).units
      return { file, locale, key, version }
    },
  }
}

/** The lines that only the first text has, and those that only the second has. */
export function changedLines(before: string, after: string) {
  const [old, now] = [before.split('\n'), after.split('\n')]
  return [old.filter((line) => !now.includes(line)), now.filter((line) => !old.includes(line))]
}
