// What a run can still do when the base has other files than the checkout.
import { isConfigFile } from '../core/config/project-config.js'
import { listSome } from '../core/list-some.js'
import { RECORDS_FOLDER, type Target } from '../project/targets/target.js'
import { describeBase, type Upstream } from './branches.js'
import type { Difference, Repository } from './repository.js'
import { filesOf } from './snapshot.js'
import { originsOf, type SourceContext } from './sources.js'

/** From HEAD to the base, by path in the repository. */
type Drift = ReadonlyMap<string, Difference>

/** The files that the branch has and this checkout lacks, which stand in for those that `extract` would make. */
export async function extractedEarlier(repository: Repository, tree: string, drift: Drift): Promise<Set<string>> {
  const { head, prefix } = repository.facts
  // Settings that this checkout lacks may forbid sending a new file anywhere.
  const hasOtherSettings = [...drift.keys()].some(isConfigFile)
  const added = [...(await repository.diff(head, tree))]
    .filter(([path, { before }]) => !before && path.startsWith(prefix) && !(hasOtherSettings && drift.has(path)))
    .map(([path]) => path.slice(prefix.length))

  return new Set(added.filter((path) => !path.startsWith(`${RECORDS_FOLDER}/`) && !isConfigFile(path)))
}

/** The commands read the code of the checkout's HEAD, which says nothing about a base that has other code. */
export function canExtract(
  { workspace, repository, locate }: SourceContext,
  upstream: Upstream,
  targets: readonly Target[],
  drift: Drift,
): boolean {
  const { prefix } = repository.facts
  const catalogs = new Set(filesOf(targets).map(locate))
  const isCode = (path: string): boolean =>
    path.startsWith(prefix) && !catalogs.has(path) && !path.startsWith(prefix + RECORDS_FOLDER)
  if (![...drift.keys()].some(isCode)) return true

  const base = describeBase(upstream)
  workspace.reporter.warn(
    `\`extract\` was not run, because ${base} has other files than this checkout. Check out ${base}.`,
  )
  return false
}

/** Where the base has another source than HEAD, the base's is translated, unless it is a recording or needs HEAD's commands. */
export function matchingBase(
  { workspace, locate }: SourceContext,
  upstream: Upstream,
  targets: readonly Target[],
  drift: Drift,
): Target[] {
  const differs = (target: Target): boolean =>
    target.source !== target.output && drift.has(locate(originsOf(target)[0] as string))
  const needsTree = (target: Target): boolean => Boolean(target.recording ?? target.policy.validation)
  const say = (own: readonly Target[], consequence: string): void => {
    const names = [...new Set(own.map((target) => target.recording ?? target.source))]
    if (names.length > 0)
      workspace.reporter.warn(
        `${describeBase(upstream)} differs from this checkout in ${listSome(names)}. ${consequence}`,
      )
  }

  const different = targets.filter(differs)
  say(
    different.filter((target) => !needsTree(target)),
    'The branch is translated from that version.',
  )
  say(different.filter(needsTree), 'Check it out to have them translated.')

  return targets.filter((target) => !differs(target) || !needsTree(target))
}
