// The pull request endpoints of each forge, on loopback.
import { type Canned, httpServer, type Received } from '../../support/http-server.js'

export const TOKEN = 'forge-token-0123456789'
export const KINDS = ['github', 'gitlab', 'gitea'] as const

interface Pull {
  number: number
  head: string
  base: string
  body: string
  labels: unknown
  open: boolean
  sha: string
  fromFork?: boolean
}

const ROOTS = {
  github: '/repos/acme/shop/pulls',
  gitlab: '/api/v4/projects/acme%2Fshop/merge_requests',
  gitea: '/api/v1/repos/acme/shop/pulls',
}

export async function loopbackForge(kind: (typeof KINDS)[number], tip = () => 'abc') {
  const pulls: Pull[] = []
  const control = { intercept: (_: Received): Canned | undefined => undefined }

  const show = ({ number, head, base, body, sha, fromFork }: Pull) => {
    const url = `https://forge.example/pull/${number}`
    const from = fromFork ? 2 : 1
    return kind === 'gitlab'
      ? { iid: number, web_url: url, description: body, sha, source_project_id: from, target_project_id: 1 }
      : { number, html_url: url, body, head: { ref: head, sha, repo_id: from }, base: { ref: base, repo_id: 1 } }
  }

  function list(query: URLSearchParams) {
    const inState = pulls.filter(({ open }) => open || query.get('state') === 'all')
    const page = Number(query.get('page'))

    if (kind === 'gitea') return inState.slice((page - 1) * 2, page * 2)
    if (kind === 'gitlab')
      return inState.filter(
        ({ head, base }) => head === query.get('source_branch') && base === query.get('target_branch'),
      )
    return inState.filter(
      ({ head, base, fromFork }) => !fromFork && `acme:${head}` === query.get('head') && base === query.get('base'),
    )
  }

  function answer({ method, path, json, headers }: Received): Canned {
    const { pathname, searchParams } = new URL(path, 'http://forge')
    const pull = pulls.find(({ number }) => pathname.split('/').includes(String(number)))

    if (headers.authorization !== `Bearer ${TOKEN}` || !headers['user-agent']) return { status: 401, body: {} }
    if (pathname.endsWith('/labels') && pull) return { body: Object.assign(pull, json) }
    if (pathname.endsWith('/labels')) return { body: searchParams.get('page') === '1' ? [{ id: 7, name: 'l10n' }] : [] }
    if (!pathname.startsWith(ROOTS[kind])) return { status: 404, body: {} }
    if (method === 'GET') return { body: list(searchParams).map(show) }

    const body = kind === 'gitlab' ? json.description : json.body
    if (pull && method === (kind === 'gitlab' ? 'PUT' : 'PATCH'))
      return { body: show(Object.assign(pull, { body, sha: tip() })) }

    const [head, base] = kind === 'gitlab' ? [json.source_branch, json.target_branch] : [json.head, json.base]
    if (pulls.some((other) => other.open && !other.fromFork && other.head === head && other.base === base))
      return { status: kind === 'github' ? 422 : 409, body: { message: 'A pull request already exists' } }

    pulls.push({ number: 100 + pulls.length, head, base, body, labels: json.labels, open: true, sha: tip() })
    return { status: 201, body: show(pulls.at(-1)!) }
  }

  const server = await httpServer((request) => control.intercept(request) ?? answer(request))
  const actions = {
    GITHUB_ACTIONS: 'true',
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_TOKEN: TOKEN,
    GITHUB_SERVER_URL: server.url,
  }
  const env = {
    github: { ...actions, GITHUB_API_URL: server.url },
    gitlab: {
      GITLAB_CI: 'true',
      CI_API_V4_URL: `${server.url}/api/v4`,
      CI_PROJECT_PATH: 'acme/shop',
      GITLAB_TOKEN: TOKEN,
    },
    gitea: { ...actions, GITEA_ACTIONS: 'true', GITHUB_API_URL: `${server.url}/api/v1` },
  }[kind] as Record<string, string>

  return { pulls, control, env, url: server.url, received: server.received }
}
