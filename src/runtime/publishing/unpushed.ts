import { isInGit, queryGit } from '../core/files/listing.js'
import { type RunResult, resultOf } from '../core/run/result.js'
import { selectionSchema } from '../core/run/run.js'
import type { Workspace } from '../core/workspace.js'
import { DEFAULT_BRANCHES } from './known-branch.js'

export const UNPUSHED_REFS = 'refs/dragoman/unpushed'
export const BASE_TRAILER = 'Dragoman-Base'

/** The bases of the commits that earlier runs could not push. Undefined stands for a detached HEAD. */
export async function unpushedBases(workspace: Workspace): Promise<Set<string | undefined>> {
  const { root } = workspace
  if (!isInGit(root) || !workspace.rootDocument()) return new Set()

  const format = `--format=%(objectname)%(trailers:key=${BASE_TRAILER},valueonly,separator=%x20)`
  const { childEnvironment } = await workspace.secrets()
  const listing = queryGit(root, childEnvironment, ['for-each-ref', format, UNPUSHED_REFS])?.toString() ?? ''
  return new Set(
    listing
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split(' ')[1]),
  )
}

/** Pushes the commits that earlier runs could not, and translates nothing. It is cheap when there are none. */
export async function retryPushes(workspace: Workspace): Promise<RunResult[]> {
  const { signal } = workspace
  const results: RunResult[] = []

  for (const base of await unpushedBases(workspace)) {
    const { prepareBranch } = await import('./prepare-branch.js')
    const { summaryOf } = await import('../project/summary.js')
    const branches = { ...DEFAULT_BRANCHES, ...workspace.settings().publish, base }

    const selection = selectionSchema.parse({ publish: true, branches })
    const { destination } = await prepareBranch(workspace, selection, { readOnly: false, signal })
    const summary = summaryOf()
    summary.publication = await destination.finish(summary)
    if (summary.publication?.commits) results.push(resultOf(summary))
  }
  return results
}
