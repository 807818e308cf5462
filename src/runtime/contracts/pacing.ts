import type { Clock, Random } from './clock.js'
import type { ProviderError } from './errors.js'
import type { Metered } from './provider.js'

/** A provider's wish to be left alone is honoured for up to this long, by a request and by a continuation. */
export const LONGEST_HINT_MS = 300_000

export interface Allowance {
  perMinute?: number
  remaining?: number
  /** Until the allowance is whole again. */
  resetMs?: number
}

/** What a reply's headers said. Limits by the day or month are not reported here. */
export interface RateLimits {
  requests?: Allowance
  /** Input and output together. */
  tokens?: Allowance
  inputTokens?: Allowance
  outputTokens?: Allowance
}

/** One JSON record for each credential and model, shared by every process that uses them. */
export interface PacingStore {
  /** Reads, changes and writes a record in one transaction. `now` is the store's clock; `change` must be pure. */
  update<State, Result>(
    key: string,
    change: (state: State | undefined, now: number) => { state: State; result: Result },
  ): Promise<Result>
}

export interface PacerOptions {
  key: string
  store: PacingStore
  configured: { rpm?: number; tpm?: number; concurrency?: number }
  clock: Clock
  random: Random
}

/** A request's limit on its reply, where the provider counts that against the minute's tokens, and not the reply. */
export interface CountedCap {
  tokens: number
  /** Whether the input counts as well, or only the larger of the two. */
  addsToInput: boolean
}

export interface PacedRequest {
  /** Estimates. */
  inputTokens: number
  outputTokens: number
  cap?: CountedCap
  /** Of the requests that are waiting, the lowest rank goes first. */
  rank: number
  /** How often it has been throttled while other requests went on to succeed. */
  overtaken?: number
  /** Gives up the wait for admission. */
  signal: AbortSignal
}

export interface Pacer {
  /** Waits for admission, makes one attempt, and learns from its result or its `ProviderError`. */
  attempt<Result extends Metered>(request: PacedRequest, send: () => Promise<Result>): Promise<Result>
  /** How long a request waits before its next attempt, after failing this many times. */
  backoffMs(failures: number, error: ProviderError): number
  /** A count that rises whenever a request of any worker succeeds. It tells throttling from an outage. */
  successes(): number
  /** The limit that has mostly held requests back, if any did. */
  heldBackBy(): 'requests' | 'tokens' | 'concurrency' | undefined
  /** When the first of the waiting requests may go, by the clock that it was given. Undefined when that is not known. */
  heldUntil?(): number | undefined
  close(): Promise<void>
}

export interface PacingPlugin {
  createPacer(options: PacerOptions): Pacer
}

export interface PacingEntry {
  name: string
  load(): Promise<PacingPlugin>
}
