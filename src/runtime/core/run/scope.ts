import { hostname } from 'node:os'
import { resolve } from 'node:path'
import { type Environment, splitRemote, withoutGitSuffix } from '../../contracts/index.js'
import { fingerprint } from '../digest.js'
import { queryGit } from '../files/listing.js'
import type { Scope } from '../store/stores.js'
import type { Workspace } from '../workspace.js'

const scopes = new WeakMap<Workspace, Scope>()

/** The account and the project that this workspace's runs and checkpoints belong to. */
export async function scopeOf(workspace: Workspace): Promise<Scope> {
  const { env } = workspace
  const isShared = Boolean(env.DRAGOMAN_STATE_DIR || env.DRAGOMAN_DATABASE_URL)
  const scope = scopes.get(workspace) ?? {
    account: accountOf(env),
    // A project's own database stays valid when its folder moves or its remote changes.
    project: isShared ? await identifyProject(workspace) : 'own',
  }

  scopes.set(workspace, scope)
  return scope
}

export function accountOf(env: Environment): string {
  return env.DRAGOMAN_ACCOUNT || 'default'
}

/** By its remote and its folder in the repository, so that every clone is the same project. */
async function identifyProject(workspace: Workspace): Promise<string> {
  const { root } = workspace
  const { childEnvironment } = await workspace.secrets()
  const git = (...args: string[]): string => queryGit(root, childEnvironment, args)?.toString().trim() ?? ''
  const url = git('config', '--get', `remote.${workspace.settings().publish?.remote ?? 'origin'}.url`)
  if (url === '') return fingerprint(hostname(), root)

  return fingerprint(canonicalRemote(url, git('rev-parse', '--show-toplevel')), git('rev-parse', '--show-prefix'))
}

/** The same for a repository's HTTPS and SSH addresses, and without credentials. */
export function canonicalRemote(url: string, relativeTo: string): string {
  const hosted = splitRemote(url)
  return hosted
    ? `${hosted.host}/${hosted.path}`.toLowerCase()
    : withoutGitSuffix(resolve(relativeTo, url.replace(/^file:\/\//, '')))
}
