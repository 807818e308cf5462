// Everything that comes before planning: configuration, the `extract` commands, the targets and their destination.
import { join } from 'node:path'
import { DragomanError } from '../contracts/index.js'
import { type Level, loadProjectConfig } from '../core/config/project-config.js'
import type { Selection } from '../core/run/run.js'
import { Workspace } from '../core/workspace.js'
import type { Destination } from './delivery/destination.js'
import { workingTree } from './delivery/working-tree.js'
import { Inspector } from './planning/inspect.js'
import { findTargets, selectTargets } from './targets/find-targets.js'
import type { Target } from './targets/target.js'
import { undoAbandonedCandidates } from './validation/undo.js'

export interface Prepared {
  targets: Target[]
  selected: Target[]
  destination: Destination
  inspector: Inspector
  /** As given, plus what a continuation must inherit. */
  selection: Selection
}

export interface PrepareOptions {
  /** Runs none of the project's commands, and changes nothing. */
  readOnly: boolean
  /** False leaves out the `extract` commands alone. */
  extracts?: boolean
  /** Warns of what leaving the commands out may hide. */
  isEstimate?: boolean
  signal: AbortSignal
}

/** Finds a project's targets, before or after its `extract` commands. */
export interface Discovery {
  /** Whether there are any such commands. */
  extracts: boolean
  extract(): Promise<void>
  /** `quietly` is for a first look, when the commands have yet to make the files that a rule matches. */
  findTargets(options?: { quietly: boolean; elsewhere?: ReadonlySet<string> }): Promise<Target[]>
}

const EXTRACT_TIMEOUT_MS = 3_600_000

export async function prepareWorkingTree(
  workspace: Workspace,
  selection: Selection,
  options: PrepareOptions,
): Promise<Prepared> {
  const discovery = await startDiscovery(workspace, selection, options)
  if (!options.readOnly && options.extracts !== false) await discovery.extract()
  const targets = await discovery.findTargets()
  const destination = workingTree(workspace.root, (await workspace.secrets()).childEnvironment)
  const inspector = new Inspector(destination, (await workspace.registry()).providers, selection.refresh)

  return { targets, selected: selectTargets(targets, selection), destination, inspector, selection }
}

export async function startDiscovery(
  workspace: Workspace,
  { model }: Selection,
  { isEstimate, signal }: PrepareOptions,
): Promise<Discovery> {
  undoAbandonedCandidates(workspace)
  let config = await loadProjectConfig(workspace)
  const steps = [...config.levels.values()].flatMap(({ document }) =>
    (document.settings.extract ?? []).map((command) => ({ document, command })),
  )

  if (isEstimate && steps.length > 0)
    workspace.reporter.warn('`extract` is not run, so new messages in the code are not counted.')

  return {
    extracts: steps.length > 0,

    async extract() {
      await runExtract(workspace, steps, signal)
      if (steps.length > 0) config = await loadProjectConfig(workspace)
    },

    findTargets: async (options) =>
      findTargets(options?.quietly ? await quietly(workspace) : workspace, config, model, options?.elsewhere),
  }
}

/** The same project, for a look at its files whose warnings another look will give. */
export async function quietly(workspace: Workspace): Promise<Workspace> {
  const { cwd, env, signal } = workspace
  return new Workspace({ cwd, env, signal, plugins: [await workspace.registry()] })
}

async function runExtract(
  workspace: Workspace,
  steps: readonly { document: Level['document']; command: string[] }[],
  signal: AbortSignal,
): Promise<void> {
  for (const { document, command } of steps) {
    const { runProjectCommand } = await import('../core/process/project-command.js')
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
}
