// The HTTP client of every plugin. It makes one attempt, and throws an `HttpError` or the signal's reason.
import { type Dispatcher, FormData } from 'undici'
import manifest from '../../../package.json' with { type: 'json' }
import type { Environment } from '../../runtime/contracts/index.js'
import { DEFAULT_TIMEOUT_SECONDS } from '../../runtime/contracts/limits.js'
import { NO_TIMEOUTS, proxyRefusal, Routes } from '../../runtime/contracts/routes.js'
import { Deadline } from './deadline.js'

/** Long enough for a reasoning model to finish a long batch. */
const DEFAULT_MAX_BYTES = 16 * 1024 * 1024
const MAX_REDIRECTS = 5
const USER_AGENT = `dragoman/${manifest.version}`
/** The only headers that follow a redirect to another origin. */
const PUBLIC_HEADERS = /^(accept|range|if-range)$/i

export type ReplyHeaders = Readonly<Record<string, string | string[] | undefined>>

export interface HttpRequest {
  url: URL
  /** GET by default. */
  method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'
  headers?: Readonly<Record<string, string>>
  body?: string | Uint8Array | FormData | globalThis.FormData
  signal: AbortSignal
  /** For the whole exchange. */
  timeoutSeconds?: number
}

export interface HttpReply {
  status: number
  headers: ReplyHeaders
  text: string
}

/** An exchange that gave no whole reply. */
export class HttpError extends Error {
  readonly kind: 'timeout' | 'connection' | 'certificate' | 'proxy' | 'too-large'

  constructor(kind: HttpError['kind'], message: string) {
    super(message)
    this.kind = kind
  }
}

export function headerOf(headers: ReplyHeaders, name: string): string | undefined {
  const value = headers[name]
  return Array.isArray(value) ? value[0] : value
}

export class HttpClient {
  readonly #routes: Routes

  /** `env` supplies the proxy variables. */
  constructor(env: Environment) {
    this.#routes = new Routes(env)
  }

  /** Reads the whole reply, whatever its status. */
  async send(request: HttpRequest, maxBytes = DEFAULT_MAX_BYTES): Promise<HttpReply> {
    const deadline = deadlineOf(request)

    try {
      const { statusCode, headers, body } = await deadline.race(this.#follow(request, deadline.signal))
      const chunks: Buffer[] = []
      let bytes = 0

      for await (const chunk of body as AsyncIterable<Buffer>) {
        bytes += chunk.length
        if (bytes > maxBytes) throw new HttpError('too-large', `${request.url.host} sent more than ${maxBytes} bytes.`)
        chunks.push(chunk)
      }
      return { status: statusCode, headers, text: new TextDecoder().decode(Buffer.concat(chunks)) }
    } catch (error) {
      throw failureOf(error, request.url, deadline)
    } finally {
      deadline.release()
    }
  }

  /** Drops all connections, also those in use. */
  close(): Promise<void> {
    return this.#routes.close()
  }

  async #follow(request: HttpRequest, signal: AbortSignal): Promise<Dispatcher.ResponseData> {
    const { method = 'GET' } = request
    const body = request.body instanceof globalThis.FormData ? ownForm(request.body) : request.body
    let { url, headers = {} } = request

    for (let redirects = 0; ; redirects++) {
      signal.throwIfAborted()
      const response = await this.#routes.to(url).request({
        origin: url.origin,
        path: url.pathname + url.search,
        method,
        headers: { 'user-agent': USER_AGENT, ...headers },
        body,
        signal,
        ...NO_TIMEOUTS,
      })

      const next = redirects < MAX_REDIRECTS && redirectTarget(response, url, method)
      if (!next) return response

      await response.body.dump()
      if (next.origin !== url.origin) {
        headers = Object.fromEntries(Object.entries(headers).filter(([name]) => PUBLIC_HEADERS.test(name)))
      }
      url = next
    }
  }
}

/** Node's own `FormData` belongs to another copy of undici, which this one cannot send. */
function ownForm(form: globalThis.FormData): FormData {
  const copy = new FormData()
  for (const [name, value] of form) copy.append(name, value)
  return copy
}

function deadlineOf({ url, signal, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: HttpRequest): Deadline {
  const late = (): HttpError => new HttpError('timeout', `${url.host} did not answer within ${timeoutSeconds} s.`)
  return new Deadline(signal, timeoutSeconds * 1000, late)
}

/** A read may go on to another origin, but not from HTTPS to HTTP. What is written goes only where it was sent. */
function redirectTarget({ statusCode, headers }: Dispatcher.ResponseData, from: URL, method: string): URL | undefined {
  const location = headerOf(headers, 'location')
  if (location === undefined || !URL.canParse(location, from.href)) return undefined

  const target = new URL(location, from)
  const isAllowed =
    method === 'GET' || method === 'HEAD'
      ? [301, 302, 303, 307, 308].includes(statusCode) && ['https:', from.protocol].includes(target.protocol)
      : [307, 308].includes(statusCode) && target.origin === from.origin

  return isAllowed ? target : undefined
}

function failureOf(error: unknown, url: URL, { signal }: Deadline): unknown {
  if (signal.aborted) return signal.reason
  if (error instanceof HttpError) return error

  const refusal = proxyRefusal(error)
  if (refusal) return new HttpError('proxy', `The connection to ${url.host} failed: ${refusal}.`)

  const { code = '', message } = error as NodeJS.ErrnoException
  const kind = /CERT|UNABLE_TO_VERIFY|WRONG_VERSION_NUMBER/.test(code) ? 'certificate' : 'connection'
  return new HttpError(kind, `The connection to ${url.host} failed: ${message.trim() || code}.`)
}
