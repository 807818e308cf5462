// The record that all workers on one credential and model share. Its times are milliseconds of its own `time`.
import type { PacedRequest, RateLimits } from '../../runtime/contracts/index.js'
import type { Guess } from './guess.js'
import type { Opening } from './opening.js'
import type { Wave } from './wave.js'

/** A record of an unknown version is started afresh: it holds nothing that cannot be learned again. */
export const VERSION = 8

export const MINUTE_MS = 60_000
export const LONG_AGO = -1e12
/** A slot that goes unused for this long ends the period over which the rate is measured. */
export const IDLE_MS = 1000

export const STATED_MEASURES = ['requests', 'tokens', 'inputTokens', 'outputTokens'] as const
export type StatedMeasure = keyof RateLimits

/** `size` is the runtime's estimate of tokens as it came; the token measures are corrected by the usage seen. */
export type Amounts = Record<StatedMeasure | 'size', number>

export const RATES = ['requests', 'size'] as const
export type Rate = (typeof RATES)[number]
export type Rates = Record<Rate, number>

export type Limit = 'requests' | 'tokens' | 'concurrency'
/** What holds a request back. `guess` is a limit that nobody stated, whose kind may not be known yet. */
export type Constraint = Limit | 'guess'

export type TokenKind = 'inputTokens' | 'outputTokens'
export type TokenEstimate = Pick<PacedRequest, TokenKind | 'cap'>

/** Permission to send one request. It comes back with the outcome. */
export interface Ticket {
  at: number
  wave: number
  estimate: TokenEstimate
  cost: Amounts
  /** The record's total, with this request. */
  sent: Amounts
  succeeded: number
  /** Other requests, of all workers. */
  inFlight: number
  /** Of the request that was sent before it. */
  relativeSize: number
}

export interface Worker {
  seenAt: number
  inFlight: number
  servedAt: number
  /** Set while it waits for the spacing: when it will be back, and how long its request will hold up the next. */
  turn?: { at: number; spacingMs: number }
  /** It waits for a request in flight to end. */
  waitsForRoom?: boolean
}

export interface StatedLimit {
  perMinute: number
  seenAt: number
  /** The provider said that it has room until `sent` reaches this. */
  roomUntil: number
}

export interface SendSlot {
  at: number
  /** How long the request will hold up the next. */
  spacingMs: number
  limit?: Constraint
}

/** A stretch of steady sending, over which the accepted rate is measured. */
export interface MeasuredPeriod {
  from: number
  /** The allowance that the provider may have had in hand at the start, as the time that it takes to earn it. */
  savedMs: number
  accepted: Rates
  /** It began at a wave, so no saved-up allowance is counted in it. */
  fromWave: boolean
  /** The most requests that were in flight when one was sent that succeeded. */
  busiest: number
}

export interface PacingRecord {
  version: number
  /** Follows the store's clock, but never backwards. */
  time: number
  storeTime: number
  workers: Record<string, Worker>

  sent: Amounts
  /** Of `sent`, what was rejected or never left. */
  returned: Rates
  succeeded: number
  lastSentAt: number
  /** A fading mean of the requests' sizes, and the last one's size against it. */
  usualSize?: number
  relativeSize: number
  /** Real tokens against estimated ones, as fading sums. */
  usage: Record<TokenKind, { estimated: number; real: number }>

  /** Set from the start of work until the first success. */
  opening?: Opening
  /** How many requests may be in flight. Failures narrow it; undefined is wide open. */
  window?: { size: number; slowAt?: number }

  cooldownUntil: number
  rejectedAt: number
  waves: number
  wave?: Wave
  span: MeasuredPeriod
  /** What had been accepted at a few moments that cover the last minute, oldest first. */
  marks: { at: number; accepted: Rates }[]

  stated: Partial<Record<StatedMeasure, StatedLimit>>
  statedChangedAt: number
  /** The next free slot under each stated or configured limit. */
  nextAt: Partial<Record<StatedMeasure, number>>
  /** When a request last skipped the spacing, because the provider said that it had room. */
  hurriedAt: number
  /** The provider rejected a request that skipped the spacing, so none skips it again. */
  evenOnly: boolean
  guess?: Guess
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
    relativeSize: 1,
    usage: { inputTokens: { estimated: 0, real: 0 }, outputTokens: { estimated: 0, real: 0 } },
    cooldownUntil: LONG_AGO,
    rejectedAt: LONG_AGO,
    waves: 0,
    span: { from: 0, savedMs: 0, accepted: { requests: 0, size: 0 }, fromWave: false, busiest: 0 },
    marks: [],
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

  // Several times as fast as structuredClone.
  const record: PacingRecord = JSON.parse(JSON.stringify(stored))
  record.time += Math.max(0, storeTime - stored.storeTime)
  record.storeTime = storeTime
  return record
}

/** Rejections come back at once and replies slowly, so a request counts as accepted until it is known not to be. */
export function acceptedSoFar({ sent, returned }: PacingRecord): Rates {
  return { requests: sent.requests - returned.requests, size: sent.size - returned.size }
}

const USUAL_OF_LAST = 10

export function noteSize(record: PacingRecord, size: number): void {
  const { usualSize = size } = record

  record.relativeSize = size / usualSize
  record.usualSize = usualSize + (size - usualSize) / Math.min(record.sent.requests, USUAL_OF_LAST)
}

const MARK_EVERY_MS = 10_000

export function markTime(record: PacingRecord): void {
  const { marks, time } = record
  if (time - (marks.at(-1)?.at ?? LONG_AGO) < MARK_EVERY_MS) return

  const recent = marks.filter(({ at }) => time - at < MINUTE_MS + MARK_EVERY_MS)
  record.marks = [...recent, { at: time, accepted: acceptedSoFar(record) }]
}

/** For each millisecond. */
export function acceptedInLastMinute(record: PacingRecord): Rates {
  const total = acceptedSoFar(record)
  const { at, accepted } = record.marks[0] ?? { at: record.time, accepted: total }
  const ms = Math.max(MINUTE_MS, record.time - at)

  return { requests: (total.requests - accepted.requests) / ms, size: (total.size - accepted.size) / ms }
}

export function startSpan(record: PacingRecord): void {
  record.span = { from: record.time, savedMs: 0, accepted: acceptedSoFar(record), fromWave: false, busiest: 0 }
}

/** Half of a second's allowance, since limits may be enforced by the second. */
const CATCH_UP_MS = 500

/** The slot after one that is taken now. Short delays are made up for; idle time and early sends are not carried over. */
export function slotAfter(slot: number, now: number, spacingMs: number): number {
  const catchesUp = slot <= now && now - slot <= IDLE_MS && spacingMs <= CATCH_UP_MS
  return (catchesUp ? Math.max(slot, now - CATCH_UP_MS) : now) + spacingMs
}
