// Everything that comes before planning: configuration, the `extract` commands, the jobs and their destination.
import { join } from 'node:path'
import { loadProjectConfig, type ProjectConfig } from '../config/project-config.js'
import { DragomanError } from '../contracts/index.js'
import type { Selection } from '../runs/run.js'
import type { Workspace } from '../workspace.js'
import type { Destination } from './destination.js'
import { Inspector } from './inspect.js'
import type { Job } from './job.js'
import { findJobs, selectJobs } from './jobs.js'
import { undoAbandonedCandidates } from './undo.js'
import { workingTree } from './working-tree.js'

export interface Prepared {
  jobs: Job[]
  selected: Job[]
  destination: Destination
  inspector: Inspector
  /** As given, plus what a continuation must inherit. */
  selection: Selection
}

export interface PrepareOptions {
  /** Runs none of the project's commands, and changes nothing. */
  readOnly: boolean
  signal: AbortSignal
}

const EXTRACT_TIMEOUT_MS = 3_600_000

export async function prepare(
  workspace: Workspace,
  selection: Selection,
  { readOnly, signal }: PrepareOptions,
): Promise<Prepared> {
  undoAbandonedCandidates(workspace)
  let config = await loadProjectConfig(workspace)
  if (!readOnly && (await runExtract(workspace, config, signal))) config = await loadProjectConfig(workspace)

  const jobs = await findJobs(workspace, config, selection.model)
  const destination = workingTree(workspace.root, (await workspace.secrets()).childEnvironment)
  const inspector = new Inspector(destination, (await workspace.registry()).providers, selection.refresh)

  return { jobs, selected: selectJobs(jobs, selection), destination, inspector, selection }
}

/** Returns whether there was any command to run. */
async function runExtract(workspace: Workspace, { levels }: ProjectConfig, signal: AbortSignal): Promise<boolean> {
  const steps = [...levels.values()].flatMap(({ document }) =>
    (document.settings.extract ?? []).map((command) => ({ document, command })),
  )

  for (const { document, command } of steps) {
    const { runProjectCommand } = await import('../process/project-command.js')
    const cwd = join(workspace.root, document.directory)
    const { outcome, output } = await runProjectCommand(command, {
      cwd,
      secrets: await workspace.secrets(),
      timeoutMs: EXTRACT_TIMEOUT_MS,
      signal,
    })
    if (outcome === 'passed') continue

    const what = { failed: 'failed', timed_out: 'timed out', not_started: 'cannot start' }[outcome]
    throw new DragomanError('EXTRACT_FAILED', `\`${command.join(' ')}\` ${what}${output ? `:\n${output}` : '.'}`, {
      file: document.path,
      line: document.lineOf('extract'),
      hint: 'Make the command work from that folder, or remove `extract`.',
    })
  }
  return steps.length > 0
}
