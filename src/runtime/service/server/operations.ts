// The operations that the HTTP API and MCP offer.

import { resolve } from 'node:path'
import * as z from 'zod'
import { projectPath, resolveInside } from '../../core/files/inside.js'
import { type Operation, parseInput } from '../../core/operation.js'
import type { Workspace } from '../../core/workspace.js'
import { checkProject } from '../../project/survey.js'
import { estimateRun } from '../../runs/estimate.js'
import { evaluationOperations } from '../../runs/evaluation/operations.js'
import { runOperations, startLastingTranslation } from '../../runs/operations.js'
import { reviewOperations } from '../../runs/review/operations.js'
import { projectStatus } from '../../runs/status.js'
import { sessionOperations } from '../../speech/sessions/operations.js'
import { namesFolder, resolveEngine } from '../../speech/transcription/engine/choice.js'
import { transcriptionChoices } from '../../speech/transcription/operations/choices.js'
import { jobOperations } from '../../speech/transcription/operations/jobs.js'
import { recordingOperations } from '../../speech/transcription/operations/recordings.js'
import { listModels } from '../../translator/models/operations.js'

export const remoteOperations: readonly Operation[] = [
  projectStatus,
  checkProject,
  estimateRun,
  ...runOperations,
  ...evaluationOperations,
  ...reviewOperations,
  ...jobOperations,
  transcriptionChoices,
  ...recordingOperations,
  ...sessionOperations,
  listModels,
].map(refusingUnknownInput)

/** A run that `serve` has to stop goes on at its next start. One whose MCP call is cancelled does not. */
export const servedOperations: readonly Operation[] = remoteOperations.map((operation) =>
  operation.name === startLastingTranslation.name ? refusingUnknownInput(startLastingTranslation) : operation,
)

/**
 * An unknown field is refused, like a mistyped flag. If `dryRun` were ignored, the call would do far more than was
 * meant.
 */
function refusingUnknownInput(operation: Operation): Operation {
  return { ...operation, input: operation.input.strict() }
}

/** Whoever has the token may work on this project, but not on the rest of the machine. Paths start at its root. */
export async function performRemotely(workspace: Workspace, operation: Operation, input: unknown): Promise<unknown> {
  const { root } = workspace
  const parsed = parseInput(operation, input)
  const inside = (path: string): string => pathInside(root, path)

  if (typeof parsed.path === 'string') parsed.path = resolve(root, inside(parsed.path))
  if (Array.isArray(parsed.paths)) parsed.paths = parsed.paths.map(inside)
  if (typeof parsed.model === 'string' && operation.name.startsWith('jobs.')) {
    parsed.model = await modelInside(workspace, parsed.model)
  }
  return operation.run(workspace, parsed)
}

/** Refuses a transcription model whose folder is outside the project. */
export async function modelInside(workspace: Workspace, model: string): Promise<string> {
  const { root } = workspace
  const engine = await resolveEngine(workspace, model)

  return namesFolder(engine) ? `${engine.name}/${resolve(root, pathInside(root, engine.model))}` : model
}

function pathInside(root: string, path: string): string {
  const relative = projectPath(root, resolve(root, path))
  resolveInside(root, relative)
  return relative
}

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...jsonSchema } = z.toJSONSchema(schema, { io, unrepresentable: 'any' })
  return jsonSchema
}
