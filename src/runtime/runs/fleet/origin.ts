// Where a worker will find what a run is to translate.
import { posix } from 'node:path'
import { UsageError } from '../../contracts/index.js'
import { listSome } from '../../core/list-some.js'
import type { Selection } from '../../core/run/run.js'
import { canonicalRemote } from '../../core/run/scope.js'
import type { Workspace } from '../../core/workspace.js'
import { findUpstream } from '../../publishing/branches.js'
import { DEFAULT_BRANCHES } from '../../publishing/known-branch.js'
import { Repository } from '../../publishing/repository.js'
import { uncommittedPaths } from '../../publishing/sources.js'

export interface Origin {
  /** From `canonicalRemote`. */
  repository: string
  commit: string
  folder: string
}

const CONFIGURATION = /(^|\/)L10N(\.md$|\/)/

/** Throws when a worker's clone would not be like this one. */
export async function originOf(workspace: Workspace, branches?: Selection['branches']): Promise<Origin> {
  const repository = await Repository.open(workspace)
  const { git, facts } = repository
  const { remote = DEFAULT_BRANCHES.remote } = branches ?? workspace.settings().publish ?? {}

  const url = facts.config.get(`remote.${remote}.url`)
  if (url === undefined) {
    throw new UsageError('DISTRIBUTE_NEEDS_REMOTE', `There is no remote "${remote}" for workers to fetch from.`, {
      hint: 'Add it with git and push, or leave out --distribute.',
    })
  }

  const { glossary } = workspace.settings()
  const unshared = [...(await uncommittedPaths(repository))].filter(
    (path) => CONFIGURATION.test(path) || (typeof glossary === 'string' && path === posix.join(facts.prefix, glossary)),
  )
  if (unshared.length > 0) {
    throw new UsageError('SETTINGS_NOT_COMMITTED', `Workers would not see the changes to ${listSome(unshared)}.`, {
      hint: 'Commit and push them, or leave out --distribute.',
    })
  }

  if (!(await isPushed(workspace, repository, remote, branches))) {
    throw new UsageError('COMMIT_NOT_PUSHED', `Workers cannot check out this commit, because ${remote} lacks it.`, {
      hint: 'Push it, or leave out --distribute.',
    })
  }
  return { repository: canonicalRemote(url, git.directory), commit: facts.head, folder: facts.prefix }
}

async function isPushed(
  workspace: Workspace,
  repository: Repository,
  remote: string,
  branches: Selection['branches'],
): Promise<boolean> {
  const { head, isShallow, currentBranch } = repository.facts
  if (await repository.git.text(['for-each-ref', '--count=1', `--contains=${head}`, `refs/remotes/${remote}`]))
    return true
  // CI fetches one commit, and keeps nothing that would show where it came from.
  if (isShallow && currentBranch === undefined) return true

  const { host, base } = await findUpstream(workspace, repository, branches)
  const tip = base && (await host.fetch([base])).get(base)
  return Boolean(tip && (await repository.mergeBase(head, tip)) === head)
}
