// Opens a project for one review operation, with what earlier ones in this process have found.
import { localeKey } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import { queryGit } from '../../core/files/listing.js'
import type { Registry } from '../../core/registry.js'
import { type Selection, selectionSchema } from '../../core/run/run.js'
import type { Workspace } from '../../core/workspace.js'
import { openWorkingTree, type Prepared } from '../../project/prepare.js'
import { selectTargets } from '../../project/targets/find-targets.js'
import { familyOf, type Target } from '../../project/targets/target.js'
import { undoAbandonedCandidates } from '../../project/validation/undo.js'
import { prepareRun } from '../prepare-run.js'
import { keyHolders } from './key-holders.js'
import type { UnitPlace } from './schemas.js'
import { FileHashes } from './tables/file-hashes.js'
import { type FoundTargets, KnownTargets } from './tables/known-targets.js'
import { IndexStore, UnitIndex } from './tables/unit-index.js'

export interface ReviewScope extends Pick<Selection, 'paths' | 'locales' | 'publish'> {
  /** The targets of these units, in place of paths and locales. One that names no target is passed over. */
  units?: readonly UnitPlace[]
  /** Without `units` and `keep`: targets that are known to have none of these are left out. */
  keys?: readonly string[]
  keep?: readonly UnitPlace[]
  /** With `units`: those of the same sources in every locale too. */
  withOtherLocales?: boolean
  /** For reading the branch as it was last fetched or pushed. */
  offline?: boolean
}

export interface ReviewedProject extends Prepared {
  index: UnitIndex
}

interface Remembered {
  known: KnownTargets
  workingTree: IndexStore
  branch: IndexStore
  lastSeen?: { found: FoundTargets; refs: string; prepared: Prepared }
}

/** By a workspace's registry, which it shares with those that it makes for single calls. */
const remembered = new WeakMap<Registry, Remembered>()

export async function openReview(
  workspace: Workspace,
  scope: ReviewScope,
  { readOnly }: { readOnly: boolean },
): Promise<ReviewedProject> {
  const { root, signal } = workspace
  const memory = getOrCreate(remembered, await workspace.registry(), () => ({
    known: new KnownTargets(root),
    workingTree: new IndexStore(new FileHashes(root)),
    branch: new IndexStore(),
  }))

  const prepared = !scope.publish
    ? await inWorkingTree(workspace, memory, scope)
    : scope.offline && readOnly
      ? await onBranchAsLastSeen(workspace, memory, scope)
      : await onBranch(workspace, memory, scope, readOnly)

  return { ...prepared, index: new UnitIndex(scope.publish ? memory.branch : memory.workingTree, prepared, signal) }
}

async function inWorkingTree(workspace: Workspace, memory: Remembered, scope: ReviewScope): Promise<Prepared> {
  undoAbandonedCandidates(workspace)
  const { targets, notCheckedOut } = await memory.known.find(workspace)
  const selected = targetsIn(targets, scope).filter((target) => !notCheckedOut.has(target))
  const prepared = await openWorkingTree(workspace, { targets, selected, selection: selectionSchema.parse(scope) })

  // Where the tables are at hand, they are searched faster than the lockfiles.
  const searchesLocks = memory.workingTree.entries.size === 0 && !scope.units && !scope.keep?.length
  return searchesLocks ? { ...prepared, selected: keyHolders(workspace, prepared, scope.keys ?? []) } : prepared
}

async function onBranch(
  workspace: Workspace,
  { known }: Remembered,
  scope: ReviewScope,
  readOnly: boolean,
): Promise<Prepared> {
  const options = { readOnly, extracts: false, signal: workspace.signal }
  if (!scope.units) return prepareRun(workspace, selectionSchema.parse(scope), options)

  // Only what is named has to be committed, and is read from the branch.
  const paths = targetsIn((await known.find(workspace)).targets, scope).map(({ output }) => output)
  const prepared = await prepareRun(workspace, selectionSchema.parse({ paths, publish: true }), options)

  return { ...prepared, selected: targetsIn(prepared.selected, scope) }
}

/** Reading a branch takes many calls to git, so what they gave is kept until a ref moves or the targets change. */
async function onBranchAsLastSeen(workspace: Workspace, memory: Remembered, scope: ReviewScope): Promise<Prepared> {
  const { root, signal } = workspace
  const found = await memory.known.find(workspace)
  const refs = String(queryGit(root, (await workspace.secrets()).childEnvironment, ['show-ref', '--head']))
  let { lastSeen } = memory

  if (lastSeen?.found !== found || lastSeen.refs !== refs) {
    const options = { readOnly: true, offline: true, signal }
    lastSeen = { found, refs, prepared: await prepareRun(workspace, selectionSchema.parse({ publish: true }), options) }
    memory.lastSeen = lastSeen
  }

  const { prepared } = lastSeen
  const wanted = new Set(targetsIn([...found.targets, ...prepared.targets], scope))
  return { ...prepared, selected: prepared.selected.filter((target) => wanted.has(target)) }
}

/** Reads every target, so that a service answers a reviewer's first search as quickly as the next. */
export async function prepareForReview(workspace: Workspace): Promise<void> {
  const scope = { paths: [], locales: [], publish: false }
  const { selected, index } = await openReview(workspace, scope, { readOnly: true })

  for (const target of selected) await index.tableOf(target)
}

export function isUnitOf({ output, locale }: Target, unit: UnitPlace): boolean {
  return output === unit.file && localeKey(locale) === localeKey(unit.locale)
}

function targetsIn(targets: readonly Target[], scope: ReviewScope): Target[] {
  const { units, withOtherLocales } = scope
  if (!units) return selectTargets(targets, scope)

  const files = new Set(units.map(({ file }) => file))
  const named = targets.filter(
    (target) =>
      (target.recording && files.has(target.source)) ||
      (files.has(target.output) && units.some((unit) => isUnitOf(target, unit))),
  )
  const families = new Set(named.map(familyOf))

  return withOtherLocales ? targets.filter((target) => families.has(familyOf(target))) : named
}
