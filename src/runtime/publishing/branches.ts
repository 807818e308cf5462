// Works out which branch a run publishes to, on which remote, and which base it follows.
import { type Forge, UsageError } from '../contracts/index.js'
import type { Selection } from '../core/run/run.js'
import { CONFIG_FILE, type Workspace } from '../core/workspace.js'
import { branchInCi, detectForge } from './forges.js'
import { asGitFailure } from './git.js'
import { DEFAULT_BRANCHES } from './known-branch.js'
import { type BranchHost, LocalHost, Remote, RemoteAsLastSeen } from './remote.js'
import type { Repository } from './repository.js'

export type Branches = NonNullable<Selection['branches']>

export interface Upstream extends Branches {
  host: BranchHost
  hasRemote: boolean
  forge: Forge | undefined
  /** The base is checked out, so its unpushed commits go out with the branch. */
  headIsBase: boolean
}

/** `inherited` are the branches of the run that this one continues. */
export async function findUpstream(
  workspace: Workspace,
  repository: Repository,
  inherited?: Branches,
  { offline }: { offline?: boolean } = {},
): Promise<Upstream> {
  const { git, facts } = repository
  const configured = workspace.settings().publish ?? {}
  const { remote = DEFAULT_BRANCHES.remote, branch = DEFAULT_BRANCHES.branch, base: named } = inherited ?? configured
  const invalid = (message: string, hint: string): UsageError =>
    new UsageError('CONFIG_INVALID', message, {
      file: CONFIG_FILE,
      line: workspace.rootDocument()?.lineOf('publish'),
      hint,
    })

  for (const name of named === undefined ? [branch] : [branch, named]) {
    if ((await git.text(['check-ref-format', '--branch', name]).catch(asGitFailure)) !== name)
      throw invalid(`"${name}" is not a valid branch name.`, 'Use a name such as l10n/translations.')
  }

  const remotes = [...facts.config.keys()].flatMap((key) => /^remote\.([^-].*)\.url$/.exec(key)?.[1] ?? [])
  const hasRemote = remotes.includes(remote)
  if (!hasRemote && (remotes.length > 0 || remote !== DEFAULT_BRANCHES.remote)) {
    const choices = remotes.length > 0 ? `Set publish.remote to one of: ${remotes.join(', ')}.` : 'Add it with git.'
    throw invalid(`There is no remote "${remote}".`, choices)
  }

  const url = hasRemote ? await git.text(['remote', 'get-url', remote]) : undefined
  // `insteadOf` may turn a forge's address into a mirror's, or an alias into a forge's, so both forms are tried.
  const addresses = url ? [facts.config.get(`remote.${remote}.url`) ?? url, url] : []
  const forge = await detectForge(workspace, addresses)
  const openRemote = (address: string): BranchHost =>
    offline ? new RemoteAsLastSeen(repository, remote) : new Remote(repository, remote, address, forge)
  const host = url ? openRemote(url) : new LocalHost(repository)
  if (host instanceof LocalHost && !offline) await host.assertFree(branch)

  const { currentBranch, head } = facts
  const inCi = await branchInCi(workspace)
  const base = named ?? currentBranch ?? inCi ?? (await host.branchesFor(head)).find((name) => name !== branch)
  const isOnBase = currentBranch ? base === currentBranch : !inCi && named === undefined

  return { remote, branch, base, host, hasRemote, forge, headIsBase: isOnBase && base !== branch }
}

/** The commit that the branch must be built on, given the base's tip at the host. */
export async function baseCommit(repository: Repository, upstream: Upstream, tip: string | undefined): Promise<string> {
  const { head } = repository.facts
  if (tip) return upstream.headIsBase && (await repository.mergeBase(head, tip)) === tip ? head : tip
  if (upstream.headIsBase) return head

  throw new UsageError('BASE_MISSING', `There is no branch ${describeBase(upstream)} to build on.`, {
    hint: 'Push it, or correct publish.base in L10N.md.',
  })
}

export function describeBase({ remote, base, hasRemote }: Upstream): string {
  return base === undefined ? 'HEAD' : hasRemote ? `${remote}/${base}` : base
}
