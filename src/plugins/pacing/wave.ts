// A wave is one event: the rejections of requests that were already on their way, the cooldown, and the single probes
// that follow until one is accepted. Only then is anything learned from it.
import type { WaveEvidence } from './evidence.js'
import { firstGuess, guessedSpacingMs, lowerGuess, takeGuessedSlot } from './guess.js'
import {
  acceptedInLastMinute,
  acceptedSoFar,
  IDLE_MS,
  LONG_AGO,
  MINUTE_MS,
  type PacingRecord,
  type Rates,
  type Ticket,
} from './record.js'

export interface Wave {
  /** The earliest request that was rejected. */
  first: Ticket
  /** The requests from `first` on that were not accepted. */
  lost: number
  /** A limit that was not known when the requests left accounts for it. */
  explained: boolean
  /** How long the last rejection took to come back. */
  rejectionMs: number
  /** The provider is known not to have been ready before this. */
  refusedUntil: number
  refusedProbes: number
  /** The accepted rates in the minute before it. */
  lastMinute: Rates
  /** The fewest requests that were in flight when a probe was refused. */
  probedInFlight?: number
  probe?: Ticket
}

export interface RateLimitHit {
  hintMs: number
  /** How often it was rejected before while other requests went on to succeed. */
  overtaken: number
}

const SHORTEST_COOLDOWN_MS = 250
/** Enough to earn back a rejected request that was counted, if it was not much too early. */
const SPACINGS_A_PAUSE = 1.15
/** Without a hint, longer pauses miss too much of a limit that has opened again... */
const PROBE_INTERVAL_MS = 3000
/** ...but a small allowance is probed no more than once for this many of its requests. */
const REQUESTS_A_PROBE = 6
const LONGEST_COOLDOWN_MS = 16_000
/** Hints are often rounded up to whole seconds. */
const HINT_PRECISION_MS = 1000

/** No limit by the minute refuses for longer. */
const LONGEST_WAVE_MS = 1.25 * MINUTE_MS

const CLEARING_TRIES = 5

export function noteRejection(record: PacingRecord, ticket: Ticket, { hintMs, overtaken }: RateLimitHit): void {
  const clearingMs = clearingPauseMs(record, ticket, overtaken)
  const ownMs = ticket.wave === record.waves ? joinWave(record, ticket, hintMs) : 0

  record.rejectedAt = record.time
  record.cooldownUntil = Math.max(record.cooldownUntil, record.time + Math.max(hintMs, ownMs, clearingMs))
}

/** Small requests can starve a large one, by spending the allowance as it comes. This pause lets it fill up. */
function clearingPauseMs(record: PacingRecord, { cost }: Ticket, overtaken: number): number {
  const { sent } = record
  const isLarge = cost.size > (2 * sent.size) / sent.requests
  if (!isLarge || overtaken === 0 || overtaken > CLEARING_TRIES) return 0

  const refillMs = guessedSpacingMs(record, cost) || 1000
  return Math.min(LONGEST_COOLDOWN_MS, refillMs * 2 ** (overtaken - 1))
}

/** Returns the cooldown that the wave calls for, whatever the hint. */
function joinWave(record: PacingRecord, ticket: Ticket, hintMs: number): number {
  record.wave ??= {
    first: ticket,
    lost: 0,
    explained: false,
    rejectionMs: 0,
    refusedUntil: LONG_AGO,
    refusedProbes: 0,
    lastMinute: { requests: 0, size: 0 },
  }

  const { wave } = record
  if (ticket.sent.requests < wave.first.sent.requests) wave.first = ticket
  if (record.statedChangedAt >= ticket.at) wave.explained = true
  if (ticket.sent.requests === wave.probe?.sent.requests) {
    wave.refusedProbes++
    wave.probedInFlight = Math.min(wave.probedInFlight ?? Infinity, ticket.inFlight)
  }
  noteLost(record, ticket)
  // Until they are reported, the wave's other rejections count as accepted.
  if (wave.refusedProbes === 0) wave.lastMinute = acceptedInLastMinute(record)

  wave.rejectionMs = record.time - ticket.at
  const roundingMs = hintMs % HINT_PRECISION_MS === 0 ? HINT_PRECISION_MS : 0
  wave.refusedUntil = Math.max(wave.refusedUntil, ticket.at + Math.max(0, hintMs - roundingMs))

  // Some providers count a rejected request. Without a hint, the pause makes up for it, and probes stay few.
  const firstMs = Math.max(
    SHORTEST_COOLDOWN_MS,
    hintMs > 0 ? 0 : SPACINGS_A_PAUSE * guessedSpacingMs(record, ticket.cost),
  )
  const { requests } = wave.lastMinute
  const longestMs = requests > 0 ? Math.max(PROBE_INTERVAL_MS, REQUESTS_A_PROBE / requests) : LONGEST_COOLDOWN_MS / 2
  return Math.min(firstMs * 2 ** wave.refusedProbes, longestMs, LONGEST_COOLDOWN_MS)
}

export function noteAccepted({ span, wave, waves }: PacingRecord, ticket: Ticket): void {
  // From the first rejection on, the requests in flight include some that will be rejected.
  const isBeforeWave = ticket.wave === waves && ticket.sent.requests < (wave?.first.sent.requests ?? Infinity)
  if (isBeforeWave) span.busiest = Math.max(span.busiest, ticket.inFlight + 1)
}

/** For a request that was rejected, or never left. */
export function noteLost({ wave }: PacingRecord, ticket: Ticket): void {
  if (!wave || ticket.sent.requests < wave.first.sent.requests) return

  wave.lost++
  if (ticket.sent.requests === wave.probe?.sent.requests) wave.probe = undefined
}

/** Other requests wait until the probe's rejection would have come back. */
export function probeEndsAt({ wave }: PacingRecord): number {
  return wave?.probe ? wave.probe.at + 1.5 * wave.rejectionMs + 20 : LONG_AGO
}

export function closeWaveIfOver(record: PacingRecord): void {
  const { wave, time } = record
  const probe = wave?.probe
  if (!wave || !probe || time < Math.max(record.cooldownUntil, probeEndsAt(record))) return

  const total = acceptedSoFar(record)
  const beforeProbe = { requests: total.requests - 1, size: total.size - probe.cost.size }
  const wasHasty = wave.first.at - record.hurriedAt < MINUTE_MS
  // An outage, or a pause in the work, says nothing of the rate.
  const wasSteady = probe.at - wave.first.at < LONGEST_WAVE_MS && probe.at - record.cooldownUntil < IDLE_MS

  // Haste cannot break a cap on concurrency, so it excuses no wave while there is one.
  if (!wave.explained && (!wasHasty || record.guess?.cap)) learnFrom(record, { ...wave, probe }, beforeProbe, wasSteady)

  // The cooldown is not a delay to make up for.
  if (record.guess) record.guess.nextAt = LONG_AGO
  takeGuessedSlot(record, probe.cost, probe.at)
  record.evenOnly ||= wasHasty
  record.wave = undefined
  record.waves++

  // The provider saved up allowance during the pause, but no more than its burst. A guess that is far too high makes
  // that look short, so at least half of the pause counts.
  const burstMs = record.guess ? guessedSpacingMs(record, record.guess.burst) : 0
  const doubtMs = probe.at - wave.refusedUntil
  const savedMs = Math.min(doubtMs, Math.max(burstMs, doubtMs / 2))
  record.span = { from: probe.at, savedMs, accepted: beforeProbe, fromWave: wasSteady, busiest: 0 }
}

function learnFrom(record: PacingRecord, wave: Wave & { probe: Ticket }, beforeProbe: Rates, wasSteady: boolean): void {
  const { span, guess } = record
  const { first, probe } = wave
  const accepted = {
    requests: beforeProbe.requests - span.accepted.requests,
    size: beforeProbe.size - span.accepted.size,
  }
  if (accepted.requests <= 0 || accepted.size <= 0) return

  const ms = Math.max(1, (wasSteady ? probe.at : first.at) - span.from)
  const doubtMs = probe.at - wave.refusedUntil
  // The part of the period that probes used up, if the provider counts them.
  const probesMs = (wave.refusedProbes * ms) / (accepted.requests + wave.refusedProbes)
  const inTransit = (2 * wave.rejectionMs * accepted.requests) / ms

  // Requests that leave together may arrive in any order.
  const acceptedAfterFirst = Math.max(0, probe.sent.requests - first.sent.requests - wave.lost)
  const load = Math.min(first.inFlight + acceptedAfterFirst, wave.probedInFlight ?? Infinity)
  const tookMore = Math.max(span.busiest, probe.inFlight + 1) > load + Math.min(Math.ceil(inTransit), load / 2)

  const evidence: WaveEvidence = {
    accepted,
    ms,
    doubtMs: doubtMs + probesMs / 2,
    // A first wave that lasts most of a minute has met a limit by the minute, and its burst is that limit.
    isMeasure: wasSteady && (guess ? span.fromWave && !guess.raised : ms > 0.8 * MINUTE_MS),
    lastMinute: wave.lastMinute,
    relativeSize: first.relativeSize,
    load: tookMore ? 0 : load,
    inTransit,
  }

  // The provider may have counted the rejection, and may have been ready as soon as it last refused. Beside a single
  // accepted request, a counted probe would make a great difference too.
  const counted = Math.min(wave.lost, accepted.requests === 1 ? 2 : 1)
  const scale = (1 + counted / accepted.requests) / Math.max(1, ms + span.savedMs - doubtMs)
  if (guess) lowerGuess(guess, evidence, { requests: accepted.requests * scale, size: accepted.size * scale })
  else record.guess = firstGuess(evidence, wave.refusedUntil - first.at)
}
