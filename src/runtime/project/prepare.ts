// Everything that comes before planning: configuration, the `extract` commands, the targets and their destination.
import { DragomanError } from '../contracts/index.js'
import { isConfigFile, type Level, loadProjectConfig, type ProjectConfig } from '../core/config/project-config.js'
import type { Selection } from '../core/run/run.js'
import { Workspace } from '../core/workspace.js'
import type { Destination } from './delivery/destination.js'
import { workingTree } from './delivery/working-tree.js'
import { takeLocksBackIn } from './locks/ignored-locks.js'
import { Inspector } from './planning/inspect.js'
import { findTargets, selectTargets } from './targets/find-targets.js'
import { checkedOutTargets } from './targets/not-checked-out.js'
import type { Target } from './targets/target.js'
import type { CommandFolder } from './validation/command-folder.js'
import { placedCandidates, undoAbandonedCandidates, withoutCandidates } from './validation/undo.js'
import { workingTreeFolder } from './validation/working-tree-folder.js'

export interface Prepared {
  targets: Target[]
  selected: Target[]
  destination: Destination
  commandFolder: CommandFolder
  inspector: Inspector
  /** As given, plus what a continuation must inherit. */
  selection: Selection
}

export interface PrepareOptions {
  /** Runs none of the project's commands, and changes nothing. */
  readOnly: boolean
  /** With `readOnly`: reads the branch as it was last fetched or pushed, whatever is uncommitted, and contacts no host. */
  offline?: boolean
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
  /** `root` is the project's, or stands for it. */
  extract(root: string): Promise<void>
  findTargets(options?: FindOptions): Promise<Target[]>
  config(): ProjectConfig
}

interface FindOptions {
  /** For a first look, when the commands have yet to make the files that a rule matches. */
  quietly?: boolean
  /** In place of the working tree's files. */
  files?: string[]
  /** Files that count though the working tree may lack them. */
  elsewhere?: ReadonlySet<string>
  /** Told of each file whose text has a say, such as a manifest. */
  onRead?(path: string): void
}

const EXTRACT_TIMEOUT_MS = 3_600_000

export async function prepareWorkingTree(
  workspace: Workspace,
  selection: Selection,
  options: PrepareOptions,
): Promise<Prepared> {
  const discovery = await startDiscovery(workspace, selection, options)
  const commandFolder = workingTreeFolder(workspace)
  if (discovery.extracts && !options.readOnly && options.extracts !== false)
    await commandFolder.use(options.signal, ({ root }) => discovery.extract(root))

  const targets = await discovery.findTargets()
  const selected = await checkedOutTargets(workspace, selectTargets(targets, selection))
  if (!options.readOnly) await takeLocksBackIn(workspace, selected)

  return openWorkingTree(workspace, { targets, selected, selection }, commandFolder)
}

/** For targets that have been found already. */
export async function openWorkingTree(
  workspace: Workspace,
  { targets, selected, selection }: Pick<Prepared, 'targets' | 'selected' | 'selection'>,
  commandFolder = workingTreeFolder(workspace),
): Promise<Prepared> {
  const onDisk = workingTree(workspace.root, (await workspace.secrets()).childEnvironment)
  const validates = targets.some(({ policy }) => policy.validation)
  const destination = validates ? { ...onDisk, read: withoutCandidates(workspace, onDisk.read) } : onDisk
  const inspector = new Inspector(destination, (await workspace.registry()).providers, selection.refresh)

  return { targets, selected, destination, commandFolder, inspector, selection }
}

export async function startDiscovery(
  workspace: Workspace,
  { model }: Selection,
  { isEstimate, signal }: PrepareOptions,
): Promise<Discovery> {
  undoAbandonedCandidates(workspace)
  let config = await loadConfig(workspace)
  const steps = [...config.levels.values()].flatMap(({ document }) =>
    (document.settings.extract ?? []).map((command) => ({ document, command })),
  )

  if (isEstimate && steps.length > 0)
    workspace.reporter.warn('`extract` is not run, so new messages in the code are not counted.')

  return {
    extracts: steps.length > 0,
    config: () => config,

    async extract(root) {
      await runExtract(workspace, root, steps, signal)
      if (root === workspace.root) config = await loadConfig(workspace)
    },

    async findTargets(options = {}) {
      const files = options.files?.filter((path) => !isConfigFile(path)) ?? config.files
      const looking = options.quietly ? await quietly(workspace) : workspace
      return findTargets(looking, { ...config, files, onRead: options.onRead }, model, options.elsewhere)
    },
  }
}

/** A new file that another run is still validating is not yet one of the project's. */
async function loadConfig(workspace: Workspace): Promise<ProjectConfig> {
  const placedBefore = placedCandidates(workspace)
  const config = await loadProjectConfig(workspace)
  const placed = [...placedBefore, ...placedCandidates(workspace)]
  const newPaths = new Set(placed.flatMap(({ path, isNew }) => (isNew ? [path] : [])))

  return { ...config, files: config.files.filter((path) => !newPaths.has(path)) }
}

/** The same project, for a look at its files whose warnings another look will give. */
export async function quietly(workspace: Workspace): Promise<Workspace> {
  const { cwd, env, signal } = workspace
  return new Workspace({ cwd, env, signal, plugins: [await workspace.registry()] })
}

async function runExtract(
  workspace: Workspace,
  root: string,
  steps: readonly { document: Level['document']; command: string[] }[],
  signal: AbortSignal,
): Promise<void> {
  for (const { document, command } of steps) {
    const { runCommand } = await import('./validation/run-command.js')
    const { outcome, output } = await runCommand(workspace, command, {
      root,
      directory: document.directory,
      timeoutMs: EXTRACT_TIMEOUT_MS,
      signal,
    })
    if (outcome === 'passed') continue

    const what = { failed: 'failed', timed_out: 'timed out', not_started: 'cannot start' }[outcome]
    const said = output ? `:\n${output}` : '.'
    const rule =
      root === workspace.root ? '' : ' With --publish, it sees only files that are committed, or that git ignores.'

    throw new DragomanError('EXTRACT_FAILED', `\`${command.join(' ')}\` ${what}${said}`, {
      file: document.path,
      line: document.lineOf('extract'),
      hint: `Make the command work from that folder, or remove \`extract\`.${rule}`,
    })
  }
}
