import { type Environment, ProviderError, type RateLimits } from '../../runtime/contracts/index.js'
import { HttpClient, HttpError, type HttpReply, type HttpRequest } from './client.js'
import { asText, isRecord, numberAt, parseJson, valueAt } from './json.js'
import { addressCure, type Callee, connectionFailure, rejectionOf } from './provider-failure.js'
import { rateLimitsOf } from './rate-limits.js'

/** Where a provider is, and how to sign in to it. */
export interface ProviderAddress extends Callee {
  headers: Readonly<Record<string, string>>
  timeoutSeconds?: number
  dailyLimit?: keyof RateLimits
}

export interface ApiReply {
  json: Record<string, unknown>
  limits?: RateLimits
}

/** Calls one account's API. Each call is one attempt, and throws a `ProviderError` or the signal's reason. */
export class ProviderApi {
  readonly #account: ProviderAddress
  readonly #client: HttpClient

  constructor(account: ProviderAddress, env: Environment) {
    this.#account = account
    this.#client = new HttpClient(env)
  }

  /** The fields that every provider and transcription engine on the network has. */
  get connection(): { endpoint: URL; secret: string | undefined; close(): Promise<void> } {
    return { endpoint: this.#account.endpoint, secret: this.#account.secret, close: () => this.close() }
  }

  /** `path` is below the base URL, such as `/chat/completions`. */
  postJson(path: string, body: object, signal: AbortSignal): Promise<ApiReply> {
    return this.post(path, { body: JSON.stringify(body), headers: { 'content-type': 'application/json' }, signal })
  }

  async post(path: string, request: Pick<HttpRequest, 'body' | 'headers' | 'signal'>): Promise<ApiReply> {
    const account = this.#account
    const url = new URL(account.endpoint)
    url.pathname = url.pathname.replace(/\/+$/, '') + path

    const { body, signal } = request
    const headers = { ...account.headers, ...request.headers }
    const reply = await this.#client
      .send({ url, method: 'POST', headers, body, signal, timeoutSeconds: account.timeoutSeconds })
      .catch((error: unknown) => {
        throw error instanceof HttpError ? connectionFailure(error, account) : error
      })

    return readReply(reply, account)
  }

  close(): Promise<void> {
    return this.#client.close()
  }
}

function readReply(reply: HttpReply, account: ProviderAddress): ApiReply {
  const limits = rateLimitsOf(reply.headers, account.dailyLimit)
  if (reply.status >= 300) throw rejectionOf(reply, account, limits)

  const json = parseJson(reply.text)
  if (!isRecord(json)) {
    // A web page means a wrong address. Anything else may be a gateway that lost the reply.
    const code = /^\s*</.test(reply.text) ? 'PROVIDER_CONFIG' : 'PROVIDER_UNAVAILABLE'
    throw new ProviderError(code, `${account.name} answered with something other than a JSON object.`, {
      hint: addressCure(account),
      limits,
    })
  }

  // OpenRouter and whisper.cpp report failures inside a 200.
  const error = json.error ?? valueAt(json, 'choices', 0, 'error')
  if (error) {
    const code = numberAt(error, 'code') ?? 0
    const isStatus = code >= 400 && code < 600
    const failure = { status: isStatus ? code : 502, headers: reply.headers, text: asText({ error }) }
    throw rejectionOf(failure, account, limits, isStatus ? `${code}` : 'with an error')
  }
  return { json, limits }
}
