import { setMaxListeners } from 'node:events'
import pLimit from 'p-limit'
import {
  type Clock,
  type Metered,
  type PacedRequest,
  type Pacer,
  ProviderError,
  type ProviderSettings,
} from '../../contracts/index.js'
import { fingerprint } from '../../core/digest.js'
import type { Workspace } from '../../core/workspace.js'
import { collectingReplies } from './collect-replies.js'
import { explainingWaits } from './wait-notices.js'

const DEFAULT_ATTEMPTS = 8
const EMBEDDED_AT_ONCE = 8

export interface Account {
  /** As the user wrote it: `provider/name`. */
  modelId: string
  endpoint?: URL
  secret?: string
  settings: ProviderSettings
}

/**
 * Sends one provider's requests: admission, retries, and stopping. Once a request has failed for good, those that
 * are still waiting reject with its error, while those in flight go on.
 */
export interface Sender {
  send<Result extends Metered>(
    request: Omit<PacedRequest, 'signal'>,
    call: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result>
  /** Rejects the requests that are waiting, and all later ones. */
  halt(reason: unknown): void
  heldBackBy: Pacer['heldBackBy']
  /** When the first of the waiting requests is sent, if that is known. */
  nextTryAt(): number | undefined
  close(): Promise<void>
}

export interface SenderOptions {
  /** Stops the requests that are waiting, and the calls in flight. After a `StopRequest`, hosted ones may finish. */
  signal: AbortSignal
  /** Overrides the provider's `attempts`. */
  attempts?: number
}

/** What pacing records and checkpoints belong to. It holds the key, so it is only ever stored as a fingerprint. */
export function accountParts({ endpoint, secret, modelId }: Omit<Account, 'settings'>): unknown[] {
  return [endpoint?.origin, secret, modelId]
}

export async function openSender(workspace: Workspace, account: Account, options: SenderOptions): Promise<Sender> {
  const pacer = account.endpoint ? await sharedPacer(workspace, account) : embeddedPacer()
  const attempts = options.attempts ?? account.settings.attempts ?? DEFAULT_ATTEMPTS
  const sender = retryingSender(pacer, workspace.clock, attempts, options.signal)

  if (!account.endpoint) return sender

  return explainingWaits(collectingReplies(sender, options.signal), account, workspace)
}

export function retryingSender(pacer: Pacer, clock: Clock, attempts: number, stop: AbortSignal): Sender {
  const halted = new AbortController()
  const signal = AbortSignal.any([stop, halted.signal])
  const pauses = new Set<{ until: number }>()
  setMaxListeners(0, signal)

  async function backOff(ms: number): Promise<void> {
    const pause = { until: clock.now() + ms }
    pauses.add(pause)
    await clock.sleep(ms, signal).finally(() => pauses.delete(pause))
  }

  return {
    halt: (reason) => halted.abort(reason),
    heldBackBy: () => pacer.heldBackBy(),
    nextTryAt: () =>
      pacer.heldUntil?.() ?? (pauses.size > 0 ? Math.min(...Array.from(pauses, ({ until }) => until)) : undefined),
    close: () => pacer.close(),

    async send(request, call) {
      let failed = 0
      let throttled = 0
      let overtaken = 0
      let successes = 0

      for (;;) {
        try {
          return await pacer.attempt({ ...request, overtaken, signal }, () => call(stop))
        } catch (error) {
          if (!(error instanceof ProviderError) || error.code === 'PROVIDER_REQUEST_TOO_LARGE') throw error

          // Throttling counts against a request only for as long as nothing else gets through.
          if (throttled > 0 && pacer.successes() !== successes) {
            throttled = 0
            overtaken++
          }
          successes = pacer.successes()
          if (error.code === 'PROVIDER_RATE_LIMITED') throttled++
          else failed++

          const failures = failed + throttled
          if (!error.retryable || failures >= attempts) halted.abort(error)
          signal.throwIfAborted()

          const backoffMs = pacer.backoffMs(failures, error)
          if (backoffMs > 0) await backOff(backoffMs)
        }
      }
    },
  }
}

async function sharedPacer(workspace: Workspace, account: Account): Promise<Pacer> {
  const [{ pacing }, stores] = await Promise.all([workspace.registry(), workspace.stores()])
  const [entry] = pacing
  if (!entry) throw new Error('No pacing plugin is registered')

  return (await entry.load()).createPacer({
    key: fingerprint(...accountParts(account)),
    store: stores.pacing,
    configured: account.settings,
    clock: workspace.clock,
    random: workspace.random,
  })
}

/** An embedded model has no limit but the processor. It is handed a few requests at once, which it can batch. */
function embeddedPacer(): Pacer {
  // Not Bottleneck: it takes 2.7 ms a request, which is far longer than `pseudo` needs to answer one.
  const inTurn = pLimit(EMBEDDED_AT_ONCE)

  return {
    attempt: ({ signal }, send) =>
      inTurn(() => {
        signal.throwIfAborted()
        return send()
      }),
    backoffMs: () => 0,
    successes: () => 0,
    heldBackBy: () => undefined,
    close: async () => {},
  }
}
