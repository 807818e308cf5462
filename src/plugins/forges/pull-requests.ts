// Keeps one pull request open, in the dialect of any forge.
import { setTimeout as sleep } from 'node:timers/promises'
import { DragomanError, type Environment, type PullRequestDraft } from '../../runtime/contracts/index.js'
import { PROXY_CURE } from '../../runtime/contracts/routes.js'
import {
  asText,
  HttpClient,
  HttpError,
  type HttpReply,
  headerOf,
  parseJson,
  quote,
  valueAt,
  waitHintOf,
} from '../http/index.js'

export interface PullRequest {
  number: number
  url: string
  body: string
  /** The tip of its branch, when it was last open. */
  commit: string
}

/** Returns the reply's JSON. `path` follows the API's address. */
export type Call = (method: 'GET' | 'POST' | 'PUT' | 'PATCH', path: string, body?: object) => Promise<unknown>

export interface ForgeDialect {
  /** What the token must be allowed to do. */
  permissionHint: string
  /** The pull requests from the draft's branch to its base: the open one, or the recent ones in any state. */
  find(call: Call, draft: PullRequestDraft, state: 'open' | 'all'): Promise<PullRequest[]>
  create(call: Call, draft: PullRequestDraft, body: string): Promise<PullRequest>
  update(call: Call, number: number, body: string): Promise<unknown>
}

interface Connection {
  api: string
  token: string
  env: Environment
  signal: AbortSignal
}

const TIMEOUT_SECONDS = 30
const ATTEMPTS = 3
const RETRY_MS = 500
const LONGEST_WAIT_MS = 60_000

export async function keepOpen(
  connection: Connection,
  dialect: ForgeDialect,
  draft: PullRequestDraft,
): Promise<string | undefined> {
  const client = new HttpClient(connection.env)
  const call: Call = (...request) => send(client, connection, dialect, request)
  const update = async ({ number, body, url }: PullRequest): Promise<string> => {
    const next = await draft.body(body)
    if (next !== body) await dialect.update(call, number, next)
    return url
  }

  try {
    const [open] = await dialect.find(call, draft, 'open')
    if (open) return await update(open)

    // Someone has closed it, and nothing has changed since.
    if (!draft.isNews && (await dialect.find(call, draft, 'all')).some(({ commit }) => commit === draft.commit))
      return undefined

    try {
      return (await dialect.create(call, draft, await draft.body(undefined))).url
    } catch (error) {
      // Another run may have opened it first.
      const isDuplicate = error instanceof DragomanError && /^(409|422)$/.test(String(error.cause))
      const [other] = isDuplicate ? await dialect.find(call, draft, 'open') : []
      if (!other) throw error
      return await update(other)
    }
  } finally {
    await client.close()
  }
}

async function send(
  client: HttpClient,
  { api, token, signal }: Connection,
  { permissionHint }: ForgeDialect,
  [method, path, body]: Parameters<Call>,
): Promise<unknown> {
  const url = new URL(api + path)
  const headers = {
    authorization: `Bearer ${token}`,
    accept: 'application/json',
    ...(body && { 'content-type': 'application/json' }),
  }
  const request = { url, method, headers, body: body && JSON.stringify(body), signal, timeoutSeconds: TIMEOUT_SECONDS }

  for (let attempt = 1; ; attempt++) {
    const reply = await client
      .send(request)
      .catch((error) => (error instanceof HttpError ? error : Promise.reject(error)))
    const json = reply instanceof HttpError ? undefined : parseJson(reply.text)
    if (!(reply instanceof HttpError) && reply.status < 300 && json !== undefined) return json

    const waitMs = waitFor(reply, attempt)
    if (waitMs !== undefined && waitMs <= LONGEST_WAIT_MS && attempt < ATTEMPTS) {
      await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted())
      continue
    }

    const reason =
      reply instanceof HttpError ? reply.message : `${url.host} answered ${reply.status}: ${reasonIn(json, reply)}`
    const cure = reply instanceof HttpError ? PROXY_CURE : permissionHint
    throw new DragomanError(
      'PULL_REQUEST_FAILED',
      `The branch is pushed, but its pull request failed. ${quote(reason, token)}`,
      {
        hint: waitMs === undefined ? cure : 'The next run tries again.',
        cause: reply instanceof HttpError ? undefined : reply.status,
      },
    )
  }
}

/** Undefined for a reply that waiting does not cure. */
function waitFor(reply: HttpReply | HttpError, attempt: number): number | undefined {
  if (reply instanceof HttpError) return reply.kind === 'proxy' ? undefined : RETRY_MS * attempt

  const { status, headers } = reply
  const isSpent = headerOf(headers, 'x-ratelimit-remaining') === '0'
  const isTold = headerOf(headers, 'retry-after') !== undefined

  if (status === 429 || (status === 403 && (isSpent || isTold)))
    return (isSpent || isTold ? waitHintOf(headers) : undefined) ?? LONGEST_WAIT_MS
  return status >= 500 ? RETRY_MS * attempt : undefined
}

function reasonIn(json: unknown, { text }: HttpReply): string {
  const parts = [valueAt(json, 'message'), valueAt(json, 'error'), valueAt(json, 'errors', 0, 'message')]
  const said = parts.filter(Boolean).map(asText)

  return said.join(': ') || text
}
