import type * as z from 'zod'
import { UsageError } from '../contracts/index.js'
import type { Workspace } from './workspace.js'

/** One thing that a user can ask for. The CLI, the HTTP API, MCP and the browser all go through these. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Result extends z.ZodType = z.ZodType> {
  /** Such as `runs.list`. */
  name: string
  description: string
  /** False when it only reads. */
  writes: boolean
  input: Input
  result: Result
  run(workspace: Workspace, input: z.output<Input>): Promise<z.output<Result>>
}

export function defineOperation<Input extends z.ZodObject, Result extends z.ZodType>(
  operation: Operation<Input, Result>,
): Operation<Input, Result> {
  return operation
}

/** Checks the input, then runs the operation. */
export async function perform<Input extends z.ZodObject, Result extends z.ZodType>(
  workspace: Workspace,
  operation: Operation<Input, Result>,
  input: z.input<Input>,
): Promise<z.output<Result>> {
  return operation.run(workspace, parseInput(operation, input))
}

export function parseInput<Input extends z.ZodObject>(operation: { input: Input }, input: unknown): z.output<Input> {
  const parsed = operation.input.safeParse(input)
  if (parsed.success) return parsed.data

  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  )
  throw new UsageError('INPUT_INVALID', faults.slice(0, 5).join('\n'))
}

export type ResultOf<Of extends { result: z.ZodType }> = z.output<Of['result']>
