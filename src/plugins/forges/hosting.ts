// Matches a remote with a server. Servers are named by the environment or built in, and never by a repository's
// files, so a token goes only where its owner meant it to.
import { type Environment, type Forge, splitRemote } from '../../runtime/contracts/index.js'
import type { ForgeDialect } from './pull-requests.js'

export interface Server {
  /** Both without a slash at the end. */
  web: string
  api: string
  token: string | undefined
  /** The repository that a CI job is running for. */
  repository?: string
}

export interface Hosting extends Server {
  /** Such as `owner/name`. */
  repository: string
}

/** An address from a variable, which may be a bare host name. */
export function addressIn(value: string | undefined): string | undefined {
  const text = value?.trim() ?? ''
  const address = text.includes('://') ? text : `https://${text}`
  if (!URL.canParse(address)) return undefined

  const { origin, pathname } = new URL(address)
  return origin + pathname.replace(/(?<!\/)\/+$/, '')
}

export function firstOf(...values: (string | undefined)[]): string | undefined {
  return values.map((value) => value?.trim()).find(Boolean)
}

/** Gitea and Forgejo set GitHub's variables too. */
export function isGiteaActions(env: Environment): boolean {
  return Boolean(env.GITEA_ACTIONS || env.FORGEJO_ACTIONS)
}

export function findHosting(remoteUrl: string, servers: readonly (Server | undefined)[]): Hosting | undefined {
  const remote = splitRemote(remoteUrl)
  const known = servers.filter((server) => server !== undefined)

  for (const server of known) {
    const { hostname, pathname } = new URL(server.web)
    if (!remote || ![hostname, `ssh.${hostname}`, `altssh.${hostname}`].includes(remote.host)) continue

    // A server may live in a subfolder, which its SSH addresses leave out.
    const folder = `${pathname.slice(1)}/`
    return { ...server, repository: remote.path.startsWith(folder) ? remote.path.slice(folder.length) : remote.path }
  }

  // A runner may clone from a mirror on its disk, or by an internal name.
  const inCi = known.find(({ repository }) => repository && (!remote || remote.path === repository))
  return inCi?.repository ? { ...inCi, repository: inCi.repository } : undefined
}

/** Keeps the slashes of a branch's or a repository's name. */
export function inPath(name: string): string {
  return name.split('/').map(encodeURIComponent).join('/')
}

export function forgeOf(
  { web, api, token }: Hosting,
  env: Environment,
  parts: { compareUrl: Forge['compareUrl']; gitUser: string; dialect: ForgeDialect },
): Forge {
  const { compareUrl, gitUser, dialect } = parts
  if (!token) return { compareUrl }

  return {
    compareUrl,
    gitCredentials: { origin: new URL(web).origin, username: gitUser, password: token },
    keepOpen: async (draft, signal) =>
      (await import('./pull-requests.js')).keepOpen({ api, token, env, signal }, dialect, draft),
  }
}
