import type { Environment, ForgePlugin } from '../../runtime/contracts/index.js'
import { listAt, numberAt, textAt } from '../http/json.js'
import { addressIn, findHosting, firstOf, forgeOf, inPath, isGiteaActions, type Server } from './hosting.js'
import type { ForgeDialect, PullRequest } from './pull-requests.js'

const PUBLIC = { web: 'https://github.com', api: 'https://api.github.com' }

export const github: ForgePlugin = {
  detect(remoteUrl, env) {
    const hosting = findHosting(remoteUrl, serversIn(env))
    if (!hosting) return undefined

    const { web, repository } = hosting
    return forgeOf(hosting, env, {
      compareUrl: (head, base) => `${web}/${inPath(repository)}/compare/${inPath(base)}...${inPath(head)}?expand=1`,
      gitUser: 'x-access-token',
      dialect: dialectFor(repository),
    })
  },

  branchInCi: (env) => firstOf(env.GITHUB_HEAD_REF, /^refs\/heads\/(.+)/.exec(env.GITHUB_REF ?? '')?.[1]),
}

/** The token belongs to the server that the environment names, and to github.com only when it names none. */
function serversIn(env: Environment): (Server | undefined)[] {
  if (isGiteaActions(env)) return [{ ...PUBLIC, token: firstOf(env.GH_TOKEN) }]

  const web = addressIn(firstOf(env.GITHUB_SERVER_URL, env.GH_HOST)) ?? PUBLIC.web
  const isPublic = web === PUBLIC.web
  const own = {
    web,
    api: addressIn(env.GITHUB_API_URL) ?? (isPublic ? PUBLIC.api : `${web}/api/v3`),
    token: firstOf(isPublic ? undefined : env.GH_ENTERPRISE_TOKEN, env.GITHUB_TOKEN, env.GH_TOKEN),
    repository: env.GITHUB_REPOSITORY,
  }
  return [own, { ...PUBLIC, token: undefined }]
}

/** Gitea's replies have the same shape. */
export function pullRequestOf(json: unknown): PullRequest {
  return {
    number: numberAt(json, 'number') ?? 0,
    url: textAt(json, 'html_url') ?? '',
    body: textAt(json, 'body') ?? '',
    commit: textAt(json, 'head', 'sha') ?? '',
  }
}

function dialectFor(repository: string): ForgeDialect {
  const root = `/repos/${inPath(repository)}`

  return {
    permissionHint:
      'The token needs `pull-requests: write`. For the token of a workflow, also allow GitHub Actions to create pull requests in the repository settings.',

    async find(call, { head, base }, state) {
      const query = new URLSearchParams({ state, head: `${repository.split('/')[0]}:${head}`, base })
      return listAt(await call('GET', `${root}/pulls?${query}`)).map(pullRequestOf)
    },

    async create(call, { title, head, base, labels }, body) {
      const created = pullRequestOf(await call('POST', `${root}/pulls`, { title, head, base, body }))
      if (labels.length > 0) await call('POST', `${root}/issues/${created.number}/labels`, { labels })
      return created
    },

    update: (call, number, body) => call('PATCH', `${root}/pulls/${number}`, { body }),
  }
}
