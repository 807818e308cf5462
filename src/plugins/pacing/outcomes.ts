// What each outcome of a request does to the shared record.
import type { RateLimits, Usage } from '../../runtime/contracts/index.js'
import { lowerGuesses, raiseGuesses } from './guesses.js'
import { acceptedSoFar, LONG_AGO, MINUTE_MS, type PacingRecord, RATES, type Ticket } from './record.js'
import { noteLimits, noteUsage } from './stated-limits.js'

export type Outcome =
  | { kind: 'success'; usage?: Usage; limits?: RateLimits }
  /** `overtaken` counts the earlier times that it was rejected while other requests went on to succeed. */
  | { kind: 'rejection'; hintMs: number; overtaken: number; limits?: RateLimits }
  | { kind: 'failure' }
  | { kind: 'unsent' }

export interface Report {
  ticket: Ticket
  outcome: Outcome
}

const SHORTEST_COOLDOWN_MS = 250
const COOLDOWN_GROWTH = 1.5
/** Without a hint, a longer pause would miss too much of a limit that has opened again. */
const LONGEST_COOLDOWN_MS = 3000

/** A failure that took this long was probably a deadline, in the queue of a server that has too much to do. */
const SLOW_FAILURE_MS = 10_000
const WINDOW_AFTER_OUTAGE = 16

/** The pauses that let the allowance fill up for a large request, each time that small ones have overtaken it. */
const CLEARING_PAUSES_MS = [0, 2000, 4000, 8000, 16_000]

export function applyReport(record: PacingRecord, { ticket, outcome }: Report, widestWindow: number): void {
  switch (outcome.kind) {
    case 'success':
      record.succeeded++
      record.opening = undefined
      if (outcome.usage) noteUsage(record, ticket.estimate, outcome.usage)
      noteLimits(record, ticket, outcome.limits)
      raiseGuesses(record, ticket.at)
      widenWindow(record, widestWindow)
      break
    case 'rejection':
      giveBack(record, ticket)
      if (outcome.limits) noteLimits(record, ticket, outcome.limits)
      joinWave(record, ticket)
      coolDown(
        record,
        Math.max(outcome.hintMs, ownCooldownMs(record), clearingPauseMs(record, ticket, outcome.overtaken)),
      )
      break
    case 'failure':
      narrowWindow(record, ticket, widestWindow)
      break
    case 'unsent':
      giveBack(record, ticket)
      if (record.wave && ticket.sent.requests > record.wave.first.sent.requests) record.wave.rejected++
  }
}

function giveBack(record: PacingRecord, ticket: Ticket): void {
  for (const rate of RATES) record.returned[rate] += ticket.cost[rate]
}

function coolDown(record: PacingRecord, ms: number): void {
  record.cooldownUntil = Math.max(record.cooldownUntil, record.time + ms)
}

function ownCooldownMs({ refusals }: PacingRecord): number {
  return Math.min(LONGEST_COOLDOWN_MS, SHORTEST_COOLDOWN_MS * COOLDOWN_GROWTH ** refusals)
}

function clearingPauseMs({ sent }: PacingRecord, ticket: Ticket, overtaken: number): number {
  const isLarge = ticket.cost.size > (2 * sent.size) / sent.requests
  return (isLarge && CLEARING_PAUSES_MS[overtaken]) || 0
}

function joinWave(record: PacingRecord, ticket: Ticket): void {
  record.rejectedAt = record.time
  if (ticket.wave !== record.waves) return

  record.rejectionMs = record.time - ticket.at
  record.wave ??= { first: ticket, rejected: 0, explained: false }

  const { wave } = record
  wave.rejected++
  if (ticket.sent.requests < wave.first.sent.requests) wave.first = ticket
  if (record.statedChangedAt >= ticket.at) wave.explained = true
}

/** Called when the cooldown is over, and the wave's rejections have had time to come back. */
export function closeWave(record: PacingRecord): void {
  const { wave } = record
  if (!wave) return

  const accepted = acceptedSoFar(record)
  const wasHasty = wave.first.at - record.hurriedAt < MINUTE_MS
  record.wave = undefined
  record.waves++
  record.evenOnly ||= wasHasty

  // A closed door says nothing of the rate.
  if (accepted.requests <= record.span.accepted.requests) {
    record.refusals++
    return
  }

  if (!wave.explained && !wasHasty) lowerGuesses(record, wave)
  if (record.guesses) for (const rate of RATES) record.guesses[rate].nextAt = LONG_AGO
  record.refusals = 0
  record.span = { from: record.lastSentAt, accepted, fromWave: true }
}

function narrowWindow(record: PacingRecord, ticket: Ticket, widest: number): void {
  const { size = widest, slowAt } = record.window ?? {}

  if (record.time - ticket.at >= SLOW_FAILURE_MS && ticket.at > (slowAt ?? LONG_AGO)) {
    // What the server finished while this request waited is what it can finish in time.
    const finished = record.succeeded - ticket.succeeded
    record.window = { size: Math.max(1, Math.min(size, finished / 2)), slowAt: record.time }
    return
  }

  record.window = { size: Math.max(1, size - 1), slowAt }
  // An outage: one request at a time asks whether it is over.
  if (size <= 1) coolDown(record, SHORTEST_COOLDOWN_MS * 4)
}

function widenWindow(record: PacingRecord, widest: number): void {
  const { window } = record
  if (!window) return

  if (window.slowAt === undefined) window.size = Math.max(WINDOW_AFTER_OUTAGE, window.size + 1)
  else window.size += 1 / (4 * window.size)

  if (window.size >= widest) record.window = undefined
}
