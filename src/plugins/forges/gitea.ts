// Gitea and Forgejo.
import { DragomanError, type Environment, type ForgePlugin } from '../../runtime/contracts/index.js'
import { listAt, numberAt, textAt } from '../http/json.js'
import { pullRequestOf } from './github.js'
import { addressIn, findHosting, firstOf, forgeOf, inPath, isGiteaActions, type Server } from './hosting.js'
import type { Call, ForgeDialect } from './pull-requests.js'

const PUBLIC = ['https://codeberg.org', 'https://gitea.com']
/** Open pull requests are read to the end; of closed ones, only the latest matter. */
const MOST_PAGES = { open: 200, all: 4 }
const FORBIDDEN = 403

export const gitea: ForgePlugin = {
  detect(remoteUrl, env) {
    const hosting = findHosting(remoteUrl, serversIn(env))
    if (!hosting) return undefined

    const { web, repository } = hosting
    return forgeOf(hosting, env, {
      compareUrl: (head, base) => `${web}/${inPath(repository)}/compare/${inPath(base)}...${inPath(head)}`,
      gitUser: 'oauth2',
      dialect: dialectFor(repository),
    })
  },
}

function serversIn(env: Environment): (Server | undefined)[] {
  const inCi = isGiteaActions(env)
  const api = inCi ? addressIn(env.GITHUB_API_URL) : undefined
  const named = firstOf(
    env.FORGEJO_URL,
    env.GITEA_URL,
    inCi ? env.GITHUB_SERVER_URL : undefined,
    api?.replace(/\/api\/v1$/, ''),
  )
  const web = addressIn(named)
  const token = firstOf(env.FORGEJO_TOKEN, env.GITEA_TOKEN, inCi ? env.GITHUB_TOKEN : undefined)

  return [
    web === undefined
      ? undefined
      : { web, api: api ?? `${web}/api/v1`, token, repository: inCi ? env.GITHUB_REPOSITORY : undefined },
    ...PUBLIC.map((address) => ({ web: address, api: `${address}/api/v1`, token: web ? undefined : token })),
  ]
}

/** A server may cap the size of a page, so only an empty one is the end. */
async function* pages(call: Call, path: string, most: number): AsyncGenerator<unknown[]> {
  for (let page = 1; page <= most; page++) {
    const items = listAt(await call('GET', `${path}limit=50&page=${page}`))
    if (items.length === 0) return
    yield items
  }
}

function dialectFor(repository: string): ForgeDialect {
  const root = `/repos/${inPath(repository)}`

  async function labelIds(call: Call, names: readonly string[]): Promise<number[]> {
    const ids: number[] = []
    for await (const labels of names.length > 0 ? pages(call, `${root}/labels?`, MOST_PAGES.open) : []) {
      const wanted = labels.filter((label) => names.includes(textAt(label, 'name') ?? ''))
      ids.push(...wanted.flatMap((label) => numberAt(label, 'id') ?? []))
    }
    return ids
  }

  return {
    permissionHint: 'The token needs the `write:repository` scope, and `read:issue` for labels.',

    async find(call, { head, base }, state) {
      // A fork may have a branch of the same name.
      const isOurs = (json: unknown): boolean =>
        textAt(json, 'head', 'ref') === head &&
        textAt(json, 'base', 'ref') === base &&
        numberAt(json, 'head', 'repo_id') === numberAt(json, 'base', 'repo_id')

      for await (const page of pages(call, `${root}/pulls?state=${state}&sort=recentupdate&`, MOST_PAGES[state])) {
        if (page.some(isOurs)) return page.filter(isOurs).map(pullRequestOf)
      }
      return []
    },

    async create(call, { title, head, base, labels }, body) {
      // Labels have a scope of their own, and the pull request matters more than they do.
      const ids = await labelIds(call, labels).catch((error: unknown) => {
        if (!(error instanceof DragomanError && error.cause === FORBIDDEN)) throw error
      })
      const created = pullRequestOf(await call('POST', `${root}/pulls`, { title, head, base, body, labels: ids ?? [] }))
      if (ids) return created

      throw new DragomanError('PULL_REQUEST_FAILED', `${created.url} is open, but the token may not read the labels.`, {
        hint: 'Give the token the `read:issue` scope, or remove `publish.labels` from L10N.md.',
      })
    },

    update: (call, number, body) => call('PATCH', `${root}/pulls/${number}`, { body }),
  }
}
