import { statSync } from 'node:fs'
import { open, rm } from 'node:fs/promises'
import { type Dispatcher, interceptors } from 'undici'
import { type Clock, DragomanError, type Environment } from '../../contracts/index.js'
import { PROXY_CURE, proxyRefusal, Routes } from '../../contracts/routes.js'
import { explain } from '../../core/problems.js'
import { nextRetryAt, type RetryPolicy } from '../../core/retry-schedule.js'
import { type Download, hasRightHash } from './layout.js'
import type { Source } from './sources.js'

/** The count of retries starts again whenever an attempt downloads more than any before. */
const RETRIES: RetryPolicy = { delaysMs: [500, 2000, 5000] }
const STALL_MS = 60_000
const MAX_REDIRECTS = 10
const PARTIAL_CONTENT = 206
const RANGE_NOT_SATISFIABLE = 416

export interface Transfer {
  item: Download
  source: Source
  /** Whatever it holds is taken as the start of the download. */
  path: string
  onProgress(bytes: number): void
}

/** A failure that asking again would not cure. */
class Refusal extends Error {}

export class Downloader {
  readonly #routes: Routes
  readonly #clock: Clock
  readonly #signal: AbortSignal

  constructor(env: Environment, clock: Clock, signal: AbortSignal) {
    this.#routes = new Routes(env)
    this.#clock = clock
    this.#signal = signal
  }

  /** Leaves the whole, verified item at the transfer's path, or throws. */
  async download(transfer: Transfer): Promise<void> {
    const { item, source, path } = transfer
    const resumed = sizeOf(path) > 0

    await this.#withRetries(
      source,
      () => this.#receive(transfer),
      () => sizeOf(path),
    )
    if (await hasRightHash(path, item, this.#signal)) return

    await rm(path)
    // The part that an earlier run left may be what is wrong.
    if (resumed) return this.download(transfer)

    throw new DragomanError('MODEL_CORRUPT', `${addressOf(source)} is not the expected file: its hash differs.`, {
      hint: `It was discarded. ${source.hint}`,
    })
  }

  /** A web page, with the address that redirects led to. */
  page(source: Source): Promise<{ html: string; url: URL }> {
    return this.#withRetries(source, async () => {
      const response = await this.#get(source, { accept: 'text/html' })
      await assertSuccess(response)

      const { history } = response.context as { history?: URL[] }
      return { html: await response.body.text(), url: history?.at(-1) ?? source.url }
    })
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#routes.close()
  }

  /** Tries again after a failure that may pass. `received` tells how far the attempts have come. */
  async #withRetries<Result>(
    source: Source,
    attempt: () => Promise<Result>,
    received = (): number => 0,
  ): Promise<Result> {
    let furthest = received()
    let failures = 0

    for (;;) {
      try {
        return await attempt()
      } catch (cause) {
        this.#signal.throwIfAborted()
        if (explain(cause)) throw cause

        const refusal = proxyRefusal(cause)
        if (refusal) {
          const message = `Cannot download ${addressOf(source)}: ${refusal}.`
          throw new DragomanError('MODEL_DOWNLOAD_FAILED', message, { hint: PROXY_CURE, cause })
        }

        if (received() > furthest) failures = 0
        furthest = Math.max(furthest, received())

        const now = this.#clock.now()
        const dueAt = cause instanceof Refusal ? undefined : nextRetryAt(RETRIES, ++failures, now)
        if (dueAt === undefined) {
          const reason = (cause as Error).message || (cause as NodeJS.ErrnoException).code
          throw new DragomanError('MODEL_DOWNLOAD_FAILED', `Cannot download ${addressOf(source)}: ${reason}`, {
            hint: `${source.hint} The next run goes on from where this one stopped.`,
            cause,
          })
        }
        await this.#clock.sleep(dueAt - now, this.#signal)
      }
    }
  }

  #get({ url, authorization }: Source, headers: Record<string, string>): Promise<Dispatcher.ResponseData> {
    const agent = this.#routes.to(url).compose(interceptors.redirect({ maxRedirections: MAX_REDIRECTS }))

    return agent.request({
      method: 'GET',
      origin: url.origin,
      path: url.pathname + url.search,
      headers: { 'user-agent': 'dragoman', ...(authorization && { authorization }), ...headers },
      headersTimeout: 5 * STALL_MS,
      bodyTimeout: STALL_MS,
      signal: this.#signal,
    })
  }

  async #receive({ item, source, path, onProgress }: Transfer): Promise<void> {
    const held = sizeOf(path)
    if (held >= item.bytes) return

    const response = await this.#get(source, held > 0 ? { range: `bytes=${held}-` } : {})
    const { statusCode, headers, body } = response
    if (statusCode === RANGE_NOT_SATISFIABLE) await rm(path, { force: true })
    await assertSuccess(response)

    // A server that ignores the range sends the file from its start.
    let received = statusCode === PARTIAL_CONTENT ? held : 0
    const announced = received + Number(headers['content-length'] ?? item.bytes - received)
    if (announced !== item.bytes) {
      await body.dump()
      throw new Refusal(`the server offers ${announced} bytes, not ${item.bytes}`)
    }

    await using file = await open(path, received > 0 ? 'a' : 'w')
    for await (const chunk of body as AsyncIterable<Buffer>) {
      await file.appendFile(chunk)
      received += chunk.length
      if (received > item.bytes) break
      onProgress(received)
    }
    await file.sync()

    if (received < item.bytes) throw new Error('the connection ended early')
  }
}

async function assertSuccess({ statusCode, body }: Dispatcher.ResponseData): Promise<void> {
  if (statusCode < 300) return
  await body.dump()

  const mayPass = statusCode >= 500 || [408, 429, RANGE_NOT_SATISFIABLE].includes(statusCode)
  throw new (mayPass ? Error : Refusal)(`the server answered ${statusCode}`)
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0
}

/** Without any credentials. */
export function addressOf({ url }: Source): string {
  return url.origin + url.pathname
}
