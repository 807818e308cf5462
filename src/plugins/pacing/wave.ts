// A wave is one event: the rejections of requests that were already on their way, the cooldown, and the single probes
// that follow until one is accepted. Only then is anything learned from it.
import type { LoadAtWave } from './evidence.js'
import { guessedSpacingMs, lowered, takeGuessedSlot } from './guess.js'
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
  /** How much sooner than the end of the cooldown the provider may have been ready. */
  slackMs: number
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
const COOLDOWN_GROWTH = 2
/** Without a hint, long pauses miss too much of a limit that has opened again... */
const LONGEST_COOLDOWN_MS = 3000
/** ...but a provider that takes only a few requests a minute may count the probes against them. */
const LONGEST_SLOW_COOLDOWN_MS = 8000
/** Hints are often rounded up to whole seconds. */
const HINT_PRECISION_MS = 1000

/** No limit by the minute refuses for longer. */
const LONGEST_WAVE_MS = 1.25 * MINUTE_MS

const LONGEST_CLEARING_MS = 16_000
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
  return Math.min(LONGEST_CLEARING_MS, refillMs * 2 ** (overtaken - 1))
}

/** Returns the cooldown that the wave calls for, whatever the hint. */
function joinWave(record: PacingRecord, ticket: Ticket, hintMs: number): number {
  record.wave ??= {
    first: ticket,
    lost: 0,
    explained: false,
    rejectionMs: 0,
    slackMs: 0,
    refusedProbes: 0,
    lastMinute: acceptedInLastMinute(record),
  }

  const { wave } = record
  if (ticket.sent.requests < wave.first.sent.requests) wave.first = ticket
  if (record.statedChangedAt >= ticket.at) wave.explained = true
  if (ticket.sent.requests === wave.probe?.sent.requests) {
    wave.refusedProbes++
    wave.probedInFlight = Math.min(wave.probedInFlight ?? Infinity, ticket.inFlight)
  }
  noteLost(record, ticket)

  const accepted = acceptedSoFar(record).requests - record.span.accepted.requests
  const patientMs = Math.min(LONGEST_SLOW_COOLDOWN_MS, (1.1 * MINUTE_MS) / Math.max(1, accepted))
  const firstMs = Math.max(SHORTEST_COOLDOWN_MS, guessedSpacingMs(record, ticket.cost) / 4)
  const grownMs = firstMs * COOLDOWN_GROWTH ** wave.refusedProbes
  const ownMs = Math.min(grownMs, Math.max(LONGEST_COOLDOWN_MS, patientMs))

  wave.rejectionMs = record.time - ticket.at
  wave.slackMs = Math.max(ownMs, Math.min(hintMs, HINT_PRECISION_MS)) + wave.rejectionMs
  return ownMs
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
  const { wave, span, time } = record
  const probe = wave?.probe
  if (!wave || !probe || time < Math.max(record.cooldownUntil, probeEndsAt(record))) return

  const total = acceptedSoFar(record)
  const beforeProbe = { requests: total.requests - 1, size: total.size - probe.cost.size }
  const accepted = {
    requests: beforeProbe.requests - span.accepted.requests,
    size: beforeProbe.size - span.accepted.size,
  }

  // The provider was ready within the slack before the probe, and no later than one request's time into that slack.
  const requestMs = (probe.at - span.from) / Math.max(1, accepted.requests)
  const doubtMs = Math.min(wave.slackMs, requestMs)
  const readyAt = probe.at - wave.slackMs + doubtMs

  const wasHasty = wave.first.at - record.hurriedAt < MINUTE_MS
  // An outage, or a pause in the work, says nothing of the rate.
  const wasSteady = probe.at - wave.first.at < LONGEST_WAVE_MS && probe.at - record.cooldownUntil < IDLE_MS

  if (accepted.requests > 0 && accepted.size > 0 && !wave.explained && !wasHasty) {
    const isMeasure = span.fromWave && wasSteady
    const ms = Math.max(1, (isMeasure ? readyAt : wave.first.at) - span.from)
    const load = loadAt(wave, probe, span.busiest, requestMs)
    const { previousSize } = wave.first

    record.guess = lowered(
      record.guess,
      { accepted, ms, doubtMs, isMeasure, load, previousSize, lastMinute: wave.lastMinute },
      time,
    )
  }

  // The cooldown is not a delay to make up for.
  if (record.guess?.kind === 'rate') record.guess.nextAt = LONG_AGO
  takeGuessedSlot(record, probe.cost, probe.at)
  record.evenOnly ||= wasHasty
  record.wave = undefined
  record.waves++
  record.span = { from: readyAt, accepted: beforeProbe, fromWave: wasSteady, busiest: 0 }
}

function loadAt(wave: Wave, probe: Ticket, busiest: number, requestMs: number): LoadAtWave {
  // Requests that leave together may arrive in any order.
  const acceptedAfterFirst = Math.max(0, probe.sent.requests - wave.first.sent.requests - wave.lost)
  const size = Math.min(wave.first.inFlight + acceptedAfterFirst, wave.probedInFlight ?? Infinity)

  return { size, busiest: Math.max(busiest, probe.inFlight + 1), inTransit: (2 * wave.rejectionMs) / requestMs }
}
