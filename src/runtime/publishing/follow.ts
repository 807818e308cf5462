// Decides what new commits stand on: the base, the branch, or a merge of the two.
import { DragomanError, type Problem, UsageError } from '../contracts/index.js'
import { baseCommit, describeBase, type Upstream } from './branches.js'
import type { TreeMerger } from './merge-trees.js'
import type { Repository } from './repository.js'
import { BASE_TRAILER } from './unpushed.js'

export interface Foundation {
  /** The branch's commit at the host, which a push may replace. */
  tip: string | undefined
  base: string
  /** The base with everything that the branch adds to it. */
  tree: string
  /** With two parents, or one that has another tree, a commit that follows the base comes first. */
  parents: string[]
  /** The branch has something that the base lacks. */
  isAhead: boolean
  /** The branch cannot be merged as it stands, so it is worth a push even with no new translation. */
  isUrgent: boolean
  reviews: Problem[]
}

/** Ends a commit message, so that a later run can tell what the branch was built on. */
export function baseTrailer({ base, branch }: Upstream, commit: string): string {
  return base === branch ? '' : `\n${BASE_TRAILER}: ${commit}${base ? ` ${base}` : ''}\n`
}

export interface Tips {
  tip: string | undefined
  base: string
}

export async function fetchTips(repository: Repository, upstream: Upstream): Promise<Tips> {
  const { host, branch, base } = upstream
  const tips = await host.fetch(base === undefined ? [branch] : [branch, base])

  return { tip: tips.get(branch), base: await baseCommit(repository, upstream, base && tips.get(base)) }
}

export async function follow(
  repository: Repository,
  upstream: Upstream,
  merger: TreeMerger,
  { tip, base }: Tips,
): Promise<Foundation> {
  const tree = await repository.treeOf(base)
  const afresh = { tip, base, tree, parents: [base], isAhead: false, isUrgent: false, reviews: [] }
  if (tip === undefined) return afresh

  const fork = await findFork(repository, upstream, tip, base)
  if (fork === tip) return afresh

  const recorded = await recordedBase(repository, tip, base)
  // The commit that the branch was built on has been rewritten away: only the branch's own changes may be kept.
  const isRewritten =
    recorded !== undefined &&
    fork !== base &&
    fork !== recorded.commit &&
    (await repository.has(recorded.commit)) &&
    (fork === undefined || (await repository.mergeBase(fork, recorded.commit)) === fork)
  const ancestor = isRewritten ? recorded.commit : fork
  if (ancestor === undefined) {
    throw new DragomanError(
      'BRANCH_UNRELATED',
      `${upstream.branch} shares no history with ${describeBase(upstream)}.`,
      {
        hint: 'Delete the branch, or set publish.branch in L10N.md to another name.',
      },
    )
  }

  const merged =
    ancestor === base
      ? { tree: await repository.treeOf(tip), overlapped: false, reviews: [] }
      : await merger.merge({
          ancestor,
          ours: tree,
          theirs: tip,
          ranges: [`${ancestor}..${base}`, `${ancestor}..${tip}`],
          oursName: describeBase(upstream),
        })
  // Squashed or rebased onto the base.
  if (merged.tree === tree && merged.reviews.length === 0) return afresh

  await assertSameBase(upstream, recorded?.name)
  return {
    ...afresh,
    tree: merged.tree,
    parents: isRewritten ? [base] : fork === base ? [tip] : [tip, base],
    isAhead: true,
    isUrgent: isRewritten || merged.overlapped,
    reviews: merged.reviews,
  }
}

/** A shallow clone can show an older common commit, by way of a merged branch, and hide the true one. */
async function findFork(
  repository: Repository,
  { host }: Upstream,
  tip: string,
  base: string,
): Promise<string | undefined> {
  for (;;) {
    const fork = await repository.mergeBase(tip, base)
    if (fork === tip || fork === base) return fork
    if (fork !== undefined && (await repository.hasAllSince(fork, [tip, base]))) return fork
    if (!(await host.deepen())) return fork
  }
}

async function recordedBase(
  { git }: Repository,
  tip: string,
  base: string,
): Promise<{ commit: string; name: string | undefined } | undefined> {
  const message = await git.text([
    'log',
    '-1',
    '--first-parent',
    `--grep=^${BASE_TRAILER}: `,
    '--format=%B',
    `${base}..${tip}`,
  ])
  const [, commit, name] = new RegExp(`^${BASE_TRAILER}: ([0-9a-f]{40,64})(?: (\\S+))?$`, 'm').exec(message) ?? []

  return commit === undefined ? undefined : { commit, name }
}

/** Following a second base would bring all its commits into the first one's pull request. */
async function assertSameBase({ host, branch, base }: Upstream, earlier: string | undefined): Promise<void> {
  if (earlier === undefined || earlier === base || !(await host.fetch([earlier])).has(earlier)) return

  throw new UsageError(
    'BRANCH_HAS_OTHER_BASE',
    `${branch} holds translations for ${earlier}, not for ${base ?? 'HEAD'}.`,
    {
      hint: `Run from ${earlier}, merge or delete the branch, or give this base its own publish.branch in L10N.md.`,
    },
  )
}
