// Opens a project for one review operation, with what earlier ones in this process have found.
import { localeKey } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import type { Registry } from '../../core/registry.js'
import { silentReporter } from '../../core/reporter.js'
import { type Selection, selectionSchema } from '../../core/run/run.js'
import type { Workspace } from '../../core/workspace.js'
import { openWorkingTree, type Prepared } from '../../project/prepare.js'
import { selectTargets } from '../../project/targets/find-targets.js'
import type { Target } from '../../project/targets/target.js'
import { undoAbandonedCandidates } from '../../project/validation/undo.js'
import { prepareRun } from '../prepare-run.js'
import type { UnitPlace } from './schemas.js'
import { FileHashes } from './tables/file-hashes.js'
import { KnownTargets } from './tables/known-targets.js'
import { familyOf, IndexStore, UnitIndex } from './tables/unit-index.js'

export interface ReviewScope extends Pick<Selection, 'paths' | 'locales' | 'publish'> {
  /** The targets of these units, in place of paths and locales. One that names no target is passed over. */
  units?: readonly UnitPlace[]
  /** With `units`: those of the same sources in every locale too. */
  withOtherLocales?: boolean
}

export interface ReviewedProject extends Prepared {
  index: UnitIndex
}

interface Remembered {
  known: KnownTargets
  workingTree: IndexStore
  branch: IndexStore
}

/** By a workspace's registry, which it shares with those that it makes for single calls. */
const remembered = new WeakMap<Registry, Remembered>()

export async function openReview(
  workspace: Workspace,
  scope: ReviewScope,
  { readOnly }: { readOnly: boolean },
): Promise<ReviewedProject> {
  const { root, signal } = workspace
  const { known, workingTree, branch } = getOrCreate(remembered, await workspace.registry(), () => ({
    known: new KnownTargets(root),
    workingTree: new IndexStore(new FileHashes(root)),
    branch: new IndexStore(),
  }))
  const selection = selectionSchema.parse(scope.units ? { publish: scope.publish } : scope)

  if (scope.publish) {
    // Only what is named has to be committed, and is read from the branch.
    const named = scope.units ? targetsNamed((await known.find(workspace)).targets, scope) : []
    const narrowed = named.length > 0 ? { paths: [...new Set(named.map(({ output }) => output))] } : {}
    const prepared = await prepareRun(workspace, { ...selection, ...narrowed }, { readOnly, extracts: false, signal })
    const selected = scope.units ? targetsNamed(prepared.selected, scope) : prepared.selected

    return { ...prepared, selected, index: new UnitIndex(branch, prepared, signal) }
  }

  undoAbandonedCandidates(workspace)
  const { targets, notCheckedOut } = await known.find(workspace)
  const chosen = scope.units ? targetsNamed(targets, scope) : selectTargets(targets, selection)
  const selected = chosen.filter((target) => !notCheckedOut.has(target))
  const prepared = await openWorkingTree(workspace, { targets, selected, selection })

  return { ...prepared, index: new UnitIndex(workingTree, prepared, signal) }
}

/** Reads every target, so that a service answers a reviewer's first search as quickly as the next. */
export async function prepareForReview(workspace: Workspace): Promise<void> {
  const scope = { paths: [], locales: [], publish: false }
  const { selected, index } = await openReview(workspace.withSignal(workspace.signal, silentReporter), scope, { readOnly: true })

  for (const target of selected) await index.tableOf(target)
}

export function isUnitOf({ output, locale }: Target, unit: UnitPlace): boolean {
  return output === unit.file && localeKey(locale) === localeKey(unit.locale)
}

function targetsNamed(targets: readonly Target[], { units = [], withOtherLocales }: ReviewScope): Target[] {
  const files = new Set(units.map(({ file }) => file))
  const named = targets.filter(
    (target) =>
      (target.recording && files.has(target.source)) ||
      (files.has(target.output) && units.some((unit) => isUnitOf(target, unit))),
  )
  const families = new Set(named.map(familyOf))

  return withOtherLocales ? targets.filter((target) => families.has(familyOf(target))) : named
}
