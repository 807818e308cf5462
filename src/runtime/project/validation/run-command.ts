import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { WITHOUT_HOOK_VARIABLES } from '../../core/files/listing.js'
import { type CommandOptions, type CommandResult, runProjectCommand } from '../../core/process/project-command.js'
import type { Workspace } from '../../core/workspace.js'

interface Options extends Omit<CommandOptions, 'cwd' | 'secrets'> {
  /** The project's root, or the folder that stands for it in a private worktree. */
  root: string
  /** The folder of the document that declares the command. */
  directory: string
}

/** Runs an `extract` or `validation` command. Its output names the project's own paths, wherever it has run. */
export async function runCommand(
  workspace: Workspace,
  command: readonly string[],
  { root, directory, ...options }: Options,
): Promise<CommandResult> {
  const cwd = join(root, directory)
  // A private worktree lacks the folder of a document that is not committed.
  mkdirSync(cwd, { recursive: true })

  const variables = { ...(root !== workspace.root && WITHOUT_HOOK_VARIABLES), ...options.variables }
  const result = await runProjectCommand(command, { ...options, cwd, variables, secrets: await workspace.secrets() })

  return { ...result, output: result.output.replaceAll(root, workspace.root) }
}
