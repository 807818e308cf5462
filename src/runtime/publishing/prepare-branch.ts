// Prepares a run that publishes: reads the branch, follows its base, and checks that the sources match.

import { DragomanError } from '../contracts/index.js'
import { listSome } from '../core/list-some.js'
import type { Selection } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import { ARCHIVE_FOLDER } from '../project/locks/archive.js'
import { Inspector } from '../project/planning/inspect.js'
import { type Prepared, type PrepareOptions, startDiscovery } from '../project/prepare.js'
import { selectTargets } from '../project/targets/find-targets.js'
import { withNeighbours } from '../project/targets/neighbours.js'
import { LOCKS_FOLDER, type Target } from '../project/targets/target.js'
import { BranchDestination } from './branch-destination.js'
import { findUpstream } from './branches.js'
import { canExtract, extractedEarlier, matchingBase } from './drift.js'
import { fetchTips } from './follow.js'
import { type Locator, locatorFor } from './locator.js'
import { TreeMerger } from './merge-trees.js'
import { assertNoPseudoModel } from './pseudo.js'
import { Publisher } from './publisher.js'
import { Repository } from './repository.js'
import { filesOf, Snapshot } from './snapshot.js'
import { assertCommitted, assertUnfiltered, usersUncommittedPaths } from './sources.js'
import { PrivateWorktree } from './worktree/private-worktree.js'

export async function prepareBranch(
  workspace: Workspace,
  selection: Selection,
  options: PrepareOptions,
): Promise<Prepared> {
  const { readOnly, offline, signal } = options
  const discovery = await startDiscovery(workspace, selection, options)
  const { providers } = await workspace.registry()
  const repository = await Repository.open(workspace)
  const locate = locatorFor(workspace.root, repository.facts.prefix)
  // This one reads nothing itself: merges hand it their files.
  const inspector = new Inspector({ read: () => undefined, readDeletedLock: () => undefined }, providers)
  const context = { workspace, repository, inspector, locate }

  const worktree = new PrivateWorktree(repository, locate)
  const uncommitted = offline ? new Set<string>() : await usersUncommittedPaths(context)
  const check = async (all: Target[], extracted: ReadonlySet<string>): Promise<void> => {
    const own = selectTargets(all, selection)
    assertNoPseudoModel(own, inspector)
    await Promise.all([assertCommitted(context, own, uncommitted, extracted), assertUnfiltered(context, own)])
  }
  let targets = await discovery.findTargets({ quietly: discovery.extracts })
  if (!discovery.extracts && !offline) await check(targets, new Set())

  const upstream = await findUpstream(workspace, repository, selection.branches, { offline })
  const tips = await fetchTips(repository, upstream)
  const drift = await repository.diff(repository.facts.head, tips.base)
  signal.throwIfAborted()

  let isDelivering = false
  const merger = new TreeMerger({
    ...context,
    isExtracted: (path) => discovery.extracts && targets.some(({ source }) => locate(source) === path),
    validate: async (target, merged, previous) => {
      if (readOnly || !target.policy.validation) return []
      // The run may be validating a candidate at the same path, so the merge waits for the run's end.
      if (isDelivering) throw new DragomanError('MERGE_POSTPONED', 'The merge waits for the run to end.')

      const { validateMerged } = await import('./validate-merge.js')
      return validateMerged({ workspace, commandFolder: worktree, signal }, target, merged, previous)
    },
  })
  merger.learn(targets)

  const subjectFor = (paths: readonly string[]): string => subjectOf(targets, locate, new Set(paths))
  const publisher = await Publisher.open({ workspace, repository, upstream, merger, subjectFor }, tips)

  if (discovery.extracts && !readOnly && options.extracts !== false && canExtract(context, upstream, targets, drift)) {
    const { extractOnto } = await import('./extraction.js')
    const elsewhere = await extractedEarlier(repository, publisher.tree, drift)
    const known = elsewhere.size > 0 ? await discovery.findTargets({ quietly: true, elsewhere }) : targets
    const extraction = await extractOnto({ ...context, publisher, discovery, worktree, signal }, known)
    // The worktree knows nothing of a source that the user has yet to commit.
    await check([...targets, ...extraction.targets], new Set([...elsewhere, ...extraction.touched]))
    targets = extraction.targets.filter(({ recording }) => !recording || !elsewhere.has(recording))
  } else if (discovery.extracts) {
    const elsewhere = await extractedEarlier(repository, publisher.tree, drift)
    const found = await discovery.findTargets({ quietly: readOnly, elsewhere })
    // A recording is read from the working tree.
    targets = found.filter(({ recording }) => !recording || !elsewhere.has(recording))
    if (!readOnly) await check(targets, elsewhere)
  }

  const snapshot = await Snapshot.of(repository, locate, publisher.tree)
  const isOnBranch = (target: Target): boolean => snapshot.has(target.recording ?? target.source)
  targets = withNeighbours(targets, () => snapshot.list(LOCKS_FOLDER))
  merger.learn(targets)

  const onBranch = targets.filter(isOnBranch)
  const selected = matchingBase(context, upstream, selectTargets(targets, selection), drift).filter(isOnBranch)
  await snapshot.expect([...filesRead(onBranch, selected), ...snapshot.list(ARCHIVE_FOLDER)])

  worktree.follow(publisher.tree, targets)

  const setDelivering = (value: boolean): void => {
    isDelivering = value
  }
  const destination = new BranchDestination(
    { ...context, upstream, publisher, worktree, targets: onBranch, selected, setDelivering },
    snapshot,
  )
  const { remote, branch, base } = upstream

  return {
    targets: onBranch,
    selected,
    destination,
    commandFolder: worktree,
    inspector: new Inspector(destination, providers, selection.refresh),
    selection: { ...selection, branches: { remote, branch, base } },
  }
}

/** A run looks for reusable text in all the files of its locales, and in what their former sources have left behind. */
function filesRead(targets: readonly Target[], selected: readonly Target[]): string[] {
  const locales = new Set(selected.map(({ neighbours }) => neighbours))
  const strays = [...locales].flatMap((own) => [...own.strayLocks(), ...filesOf(own.leftBehind())])

  return [...filesOf(targets.filter(({ neighbours }) => locales.has(neighbours))), ...strays]
}

/** Only locales are named: a path could hold words that a forge acts on. */
function subjectOf(targets: readonly Target[], locate: Locator, paths: ReadonlySet<string>): string {
  const locales = new Set(targets.filter(({ lock }) => paths.has(locate(lock))).map(({ locale }) => locale))
  return locales.size > 0 ? `Update translations: ${listSome([...locales].sort())}` : 'Update the catalogs'
}
