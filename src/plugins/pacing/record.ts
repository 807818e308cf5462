// The record that all workers on one credential and model share. Its times are milliseconds of its own `time`.
import type { RateLimits } from '../../runtime/contracts/index.js'

/** A record of another version is started afresh: it holds nothing that cannot be learned again. */
const VERSION = 1

export const MINUTE_MS = 60_000
export const LONG_AGO = -1e12

export const STATED_MEASURES = ['requests', 'tokens', 'inputTokens', 'outputTokens'] as const
export type StatedMeasure = keyof RateLimits

/** `size` is the runtime's estimate of tokens as it came; the token measures are corrected by the usage seen. */
export type Amounts = Record<StatedMeasure | 'size', number>

export const RATES = ['requests', 'size'] as const
export type Rate = (typeof RATES)[number]

/** What may explain a rejection. */
export type Suspect = Rate | 'concurrency'
export type Limit = 'requests' | 'tokens' | 'concurrency'

export interface Estimate {
  inputTokens: number
  outputTokens: number
}

/** Leave to send one request. It comes back with the outcome. */
export interface Ticket {
  at: number
  wave: number
  estimate: Estimate
  cost: Amounts
  /** The record's total, with this request. */
  sent: Amounts
  succeeded: number
  /** Other requests, of all workers. */
  inFlight: number
  /** The guesses that had room for it. */
  allowedBy: Suspect[]
}

export interface Worker {
  seenAt: number
  inFlight: number
  servedAt: number
  /** Set while it waits for the spacing: when it will be back, and how long its request will hold up the next. */
  turn?: { at: number; spacingMs: number }
}

export interface StatedLimit {
  perMinute: number
  seenAt: number
  /** The provider said that it has room until `sent` reaches this. */
  roomUntil: number
}

export interface RateGuess {
  perMs: number
  nextAt: number
  /** The highest rate that was lately seen accepted from one wave to the next. */
  best?: { perMs: number; at: number }
}

export interface Guesses extends Record<Rate, RateGuess> {
  concurrency: number
  /** What the last wave showed of each suspect, and how much that has varied. The true limit varies least. */
  evidence: Partial<Record<Suspect, { seen: number; drift: number }>>
  /** The last step up. */
  raised: { at: number; by: number }
  heldBackAt: number
}

/** The rejections of requests that were sent before the first of them came back. */
export interface Wave {
  /** The earliest of them. */
  first: Ticket
  rejected: number
  /** A limit that was not known when the requests left accounts for them. */
  explained: boolean
}

/** A stretch of steady sending, over which the accepted rate is measured. */
export interface Span {
  from: number
  accepted: Record<Rate, number>
  /** It began at a wave, so no saved-up allowance is counted in it. */
  fromWave: boolean
}

export interface PacingRecord {
  version: number
  /** Follows the store's clock, but never backwards. */
  time: number
  storeTime: number
  workers: Record<string, Worker>

  sent: Amounts
  /** Of `sent`, what was rejected or never left. */
  returned: Record<Rate, number>
  succeeded: number
  lastSentAt: number
  /** Real tokens against estimated ones, as fading sums. */
  usage: Record<keyof Estimate, { estimated: number; real: number }>

  /** Set from the start of work until the first success. */
  opening?: { at: number; nextAt: number }
  /** How many requests may be in flight. Failures narrow it; undefined is wide open. */
  window?: { size: number; slowAt?: number }

  cooldownUntil: number
  rejectedAt: number
  /** How long the last rejection took to come back. */
  rejectionMs: number
  /** Waves in a row in which nothing was accepted. */
  refusals: number
  waves: number
  wave?: Wave
  span: Span

  stated: Partial<Record<StatedMeasure, StatedLimit>>
  statedChangedAt: number
  /** The next free slot under each stated or configured limit. */
  nextAt: Partial<Record<StatedMeasure, number>>
  /** When a request last skipped the spacing, because the provider said that it had room. */
  hurriedAt: number
  /** The provider rejected such haste. */
  evenOnly: boolean
  guesses?: Guesses
}

function newRecord(storeTime: number): PacingRecord {
  return {
    version: VERSION,
    time: 0,
    storeTime,
    workers: {},
    sent: { requests: 0, size: 0, tokens: 0, inputTokens: 0, outputTokens: 0 },
    returned: { requests: 0, size: 0 },
    succeeded: 0,
    lastSentAt: LONG_AGO,
    usage: { inputTokens: { estimated: 0, real: 0 }, outputTokens: { estimated: 0, real: 0 } },
    cooldownUntil: LONG_AGO,
    rejectedAt: LONG_AGO,
    rejectionMs: 0,
    refusals: 0,
    waves: 0,
    span: { from: 0, accepted: { requests: 0, size: 0 }, fromWave: false },
    stated: {},
    statedChangedAt: LONG_AGO,
    nextAt: {},
    hurriedAt: LONG_AGO,
    evenOnly: false,
  }
}

/** A copy to change, brought up to the store's time. */
export function recordAt(stored: PacingRecord | undefined, storeTime: number): PacingRecord {
  if (stored?.version !== VERSION) return newRecord(storeTime)

  return { ...structuredClone(stored), storeTime, time: stored.time + Math.max(0, storeTime - stored.storeTime) }
}

/** Rejections come back at once and replies slowly, so a request counts as accepted until it is known not to be. */
export function acceptedSoFar({ sent, returned }: PacingRecord): Record<Rate, number> {
  return { requests: sent.requests - returned.requests, size: sent.size - returned.size }
}

export function startSpan(record: PacingRecord): void {
  record.span = { from: record.time, accepted: acceptedSoFar(record), fromWave: false }
}

const CATCH_UP_MS = 200
const WIDEST_SPACING_TO_CATCH_UP_MS = 500

/** The slot after one that is taken now. Late timers are made up for, but idle time is not saved up. */
export function slotAfter(slot: number, now: number, spacingMs: number): number {
  const catchesUp = now - slot <= CATCH_UP_MS && spacingMs <= WIDEST_SPACING_TO_CATCH_UP_MS
  return (catchesUp ? slot : Math.max(slot, now)) + spacingMs
}
