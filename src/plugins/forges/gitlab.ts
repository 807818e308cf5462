import type { Environment, ForgePlugin } from '../../runtime/contracts/index.js'
import { listAt, numberAt, textAt } from '../http/json.js'
import { addressIn, findHosting, firstOf, forgeOf, inPath, type Server } from './hosting.js'
import type { ForgeDialect, PullRequest } from './pull-requests.js'

const PUBLIC = 'https://gitlab.com'

export const gitlab: ForgePlugin = {
  detect(remoteUrl, env) {
    const hosting = findHosting(remoteUrl, serversIn(env))
    if (!hosting) return undefined

    const { web, repository } = hosting
    const compareUrl = (head: string, base: string): string => {
      const query = new URLSearchParams({ 'merge_request[source_branch]': head, 'merge_request[target_branch]': base })
      return `${web}/${inPath(repository)}/-/merge_requests/new?${query}`
    }
    return forgeOf(hosting, env, { compareUrl, gitUser: 'oauth2', dialect: dialectFor(repository) })
  },

  branchInCi: (env) => firstOf(env.CI_COMMIT_BRANCH, env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME),
}

/** CI_JOB_TOKEN is of no use: it can only read merge requests. */
function serversIn(env: Environment): Server[] {
  const api = addressIn(env.CI_API_V4_URL)
  const web = addressIn(firstOf(env.CI_SERVER_URL, env.GITLAB_HOST, api?.replace(/\/api\/v4$/, ''))) ?? PUBLIC

  return [
    { web, api: api ?? `${web}/api/v4`, token: firstOf(env.GITLAB_TOKEN), repository: env.CI_PROJECT_PATH },
    { web: PUBLIC, api: `${PUBLIC}/api/v4`, token: undefined },
  ]
}

function mergeRequestOf(json: unknown): PullRequest {
  return {
    number: numberAt(json, 'iid') ?? 0,
    url: textAt(json, 'web_url') ?? '',
    body: textAt(json, 'description') ?? '',
    commit: textAt(json, 'sha') ?? '',
  }
}

function dialectFor(repository: string): ForgeDialect {
  const root = `/projects/${encodeURIComponent(repository)}/merge_requests`

  return {
    permissionHint: 'GITLAB_TOKEN needs the `api` scope and the Developer role.',

    async find(call, { head, base }, state) {
      const query = new URLSearchParams({
        state: state === 'open' ? 'opened' : state,
        source_branch: head,
        target_branch: base,
      })
      // A fork may have a branch of the same name.
      return listAt(await call('GET', `${root}?${query}`))
        .filter((json) => numberAt(json, 'source_project_id') === numberAt(json, 'target_project_id'))
        .map(mergeRequestOf)
    },

    async create(call, { title, head, base, labels }, description) {
      const fields = { title, source_branch: head, target_branch: base, description, labels: labels.join(',') }
      return mergeRequestOf(await call('POST', root, fields))
    },

    update: (call, number, description) => call('PUT', `${root}/${number}`, { description }),
  }
}
