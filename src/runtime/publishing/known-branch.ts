// What this clone knows of a branch without asking its remote. `status` loads it, so it needs no git library.
import type { Environment } from '../contracts/index.js'
import { digest } from '../core/digest.js'
import { isInGit, queryGit } from '../core/files/listing.js'
import type { Workspace } from '../core/workspace.js'

export const DEFAULT_BRANCHES = { remote: 'origin', branch: 'l10n/translations' }

/** Where to run git. */
interface Clone {
  directory: string
  env: Environment
}

/** Where Dragoman keeps the tip that it last fetched or pushed. */
export function fetchedRef(remote: string, branch: string): string {
  return `refs/dragoman/fetched/${digest(`${remote} ${branch}`)}`
}

/** The later of what git and Dragoman have last seen of a remote's branch. */
export function lastSeenTip(clone: Clone, remote: string, branch: string): string | undefined {
  const [one, other] = tipsOf(clone, [`refs/remotes/${remote}/${branch}`, fetchedRef(remote, branch)])
  if (!one || !other || one === other) return one

  // Two commits may be of the same second.
  return ask(clone, ['merge-base', one, other]).trim() === one ? other : one
}

/** The translation branch, if this clone has seen it. The commit changes whenever the branch is seen to move. */
export async function findKnownBranch(workspace: Workspace): Promise<{ name: string; commit: string } | undefined> {
  const { root } = workspace
  if (!isInGit(root)) return undefined

  const clone = { directory: root, env: (await workspace.secrets()).childEnvironment }
  const { remote = DEFAULT_BRANCHES.remote, branch = DEFAULT_BRANCHES.branch } = workspace.settings().publish ?? {}
  const hasRemote = ask(clone, ['remote']).split('\n').includes(remote)
  const commit = hasRemote ? lastSeenTip(clone, remote, branch) : tipsOf(clone, [`refs/heads/${branch}`])[0]

  return commit === undefined ? undefined : { name: branch, commit }
}

/** The newest first. A pattern also matches the refs below it, which are other branches. */
function tipsOf(clone: Clone, refs: readonly string[]): string[] {
  const listing = ask(clone, ['for-each-ref', '--sort=-committerdate', '--format=%(objectname) %(refname)', ...refs])

  return listing.split('\n').flatMap((line) => {
    const [commit = '', ref = ''] = line.split(' ')
    return refs.includes(ref) ? [commit] : []
  })
}

/** Empty if git has no answer. */
function ask({ directory, env }: Clone, args: readonly string[]): string {
  return queryGit(directory, env, args)?.toString() ?? ''
}
