// One round: a worker reports what has happened and asks to send more, in one transaction. A slot is only ever given
// for this very moment, so the cooldown is checked just before each send, and a worker that dies has booked nothing.
import { guessedSlot, likeliestLimit, suspectsWithRoom, takeGuessedSlot } from './guesses.js'
import { applyReport, closeWave, type Report } from './outcomes.js'
import {
  type Amounts,
  acceptedSoFar,
  type Estimate,
  type Limit,
  LONG_AGO,
  type PacingRecord,
  recordAt,
  slotAfter,
  startSpan,
  type Ticket,
  type Worker,
} from './record.js'
import { type Configured, costOf, type Slot, statedSlot, takeStatedSlot } from './stated-limits.js'

export interface Round {
  worker: string
  configured: Configured
  /** Not counting the requests in `reports`. */
  inFlight: number
  reports: readonly Report[]
  /** In the order in which they should go. */
  waiting: readonly Estimate[]
}

export interface Admission {
  /** For the first of those waiting. */
  tickets: Ticket[]
  /** When to ask for the rest. Undefined if only the end of one of the worker's own requests can help. */
  waitMs?: number
  heldBackBy?: Limit
  /** By all workers, ever. */
  succeeded: number
}

export const DEFAULT_CONCURRENCY = 256
/** A worker with requests in flight reports this often, and is taken for dead after a few silent beats. */
export const HEARTBEAT_MS = 1000
const WORKER_LAPSES_MS = 3 * HEARTBEAT_MS
/** So that a second job is never shut out by the first, or by its remains. Known limits still apply. */
const OWN_SHARE = 8
const POLL_MS = 25

/** Work opens in quick steps rather than all at once, so that the first rejection can stop the rest. */
const OPENING = { atOnce: 16, spacingMs: 3, concurrency: 64, forMs: 500 }

/** A slot that goes unused for this long ends a span. */
const IDLE_MS = 1000
const TURN_GRACE_MS = 100

export function admit(
  stored: PacingRecord | undefined,
  storeTime: number,
  round: Round,
): { state: PacingRecord; result: Admission } {
  const record = recordAt(stored, storeTime)
  const worker = checkIn(record, round)
  for (const report of round.reports) applyReport(record, report, round.configured.concurrency ?? DEFAULT_CONCURRENCY)

  const result: Admission = { tickets: [], succeeded: record.succeeded }
  for (const estimate of round.waiting) {
    const cost = costOf(record, estimate)
    const wait = waitFor(record, worker, round.configured, cost)
    if (wait) {
      Object.assign(result, wait)
      break
    }
    result.tickets.push(issueTicket(record, worker, round.configured, estimate, cost))
  }

  if (worker.inFlight === 0 && round.waiting.length === 0) delete record.workers[round.worker]
  return { state: record, result }
}

function checkIn(record: PacingRecord, round: Round): Worker {
  const { workers, time } = record
  const isNewWork = Object.keys(workers).length === 0 || !(round.worker in workers)

  for (const [name, { seenAt, turn }] of Object.entries(workers)) {
    if (name !== round.worker && time - Math.max(seenAt, turn?.at ?? seenAt) > WORKER_LAPSES_MS) delete workers[name]
  }
  if (isNewWork && Object.keys(workers).length === 0 && time - record.lastSentAt > WORKER_LAPSES_MS) {
    record.opening = { at: time, nextAt: time - OPENING.atOnce * OPENING.spacingMs }
    if (record.window?.slowAt === undefined) record.window = undefined
  }

  const worker = { seenAt: time, inFlight: round.inFlight, servedAt: workers[round.worker]?.servedAt ?? LONG_AGO }
  workers[round.worker] = worker
  return worker
}

function totalInFlight(record: PacingRecord): number {
  return Object.values(record.workers).reduce((total, { inFlight }) => total + inFlight, 0)
}

type Wait = Pick<Admission, 'waitMs' | 'heldBackBy'>

function waitFor(record: PacingRecord, worker: Worker, configured: Configured, cost: Amounts): Wait | undefined {
  const { time } = record
  if (time >= record.cooldownUntil) closeWave(record)

  const { guesses } = record
  const inFlight = totalInFlight(record)
  const othersMayFinish = inFlight > worker.inFlight
  const slot = nextSlot(record, configured, cost, inFlight)

  if (slot.at > time) {
    const at = slot.at + queueAheadMs(record, worker)
    worker.turn = { at, spacingMs: slot.spacingMs }

    const guessed = guesses && suspectsWithRoom(guesses, time, inFlight).length === 0
    if (guessed) guesses.heldBackAt = time
    const polls =
      guessed && othersMayFinish && time >= record.cooldownUntil && likeliestLimit(guesses) === 'concurrency'
    return { waitMs: polls ? Math.min(POLL_MS, at - time) : at - time, heldBackBy: slot.limit }
  }

  const widest = configured.concurrency ?? DEFAULT_CONCURRENCY
  const openingEndsIn = (record.opening?.at ?? LONG_AGO) + OPENING.forMs - time
  const window = Math.min(widest, record.window?.size ?? widest, openingEndsIn > 0 ? OPENING.concurrency : widest)
  const hasOwnShare =
    configured.concurrency === undefined && window >= OPENING.concurrency && worker.inFlight < OWN_SHARE
  if (inFlight + 1 <= window || hasOwnShare) return undefined

  return {
    waitMs: othersMayFinish || openingEndsIn > 0 ? POLL_MS : undefined,
    heldBackBy: window === configured.concurrency ? 'concurrency' : undefined,
  }
}

function nextSlot(record: PacingRecord, configured: Configured, cost: Amounts, inFlight: number): Slot {
  const { guesses, opening } = record
  const stated = statedSlot(record, configured, cost)
  const guessed = guesses ? guessedSlot(guesses, cost, inFlight) : stated
  const binding = guessed.at > stated.at ? guessed : stated

  return {
    at: Math.max(binding.at, record.cooldownUntil, opening?.nextAt ?? LONG_AGO, probeEndsAt(record)),
    spacingMs: Math.max(stated.spacingMs, guessed.spacingMs),
    limit: binding.limit ?? (guesses && likeliestLimit(guesses)),
  }
}

/** While everything is being refused, one request goes ahead, and the rest wait until its rejection would be back. */
function probeEndsAt(record: PacingRecord): number {
  const isProbing = record.refusals > 0 && acceptedSoFar(record).requests === record.span.accepted.requests + 1
  return isProbing ? record.lastSentAt + 2 * record.rejectionMs + 20 : LONG_AGO
}

/** Workers take turns. Each is told when its own will come, so that they do not all wake for every slot. */
function queueAheadMs({ workers, time }: PacingRecord, worker: Worker): number {
  let totalMs = 0
  for (const { servedAt, turn } of Object.values(workers)) {
    if (turn && servedAt < worker.servedAt && turn.at + TURN_GRACE_MS > time) totalMs += turn.spacingMs
  }
  return totalMs
}

function issueTicket(
  record: PacingRecord,
  worker: Worker,
  configured: Configured,
  estimate: Estimate,
  cost: Amounts,
): Ticket {
  const { time, guesses, opening, sent } = record
  const inFlight = totalInFlight(record)
  const allowedBy = guesses ? suspectsWithRoom(guesses, time, inFlight) : []

  const freeSince = Math.max(record.lastSentAt, nextSlot(record, configured, cost, Infinity).at)
  if (time - freeSince > IDLE_MS) startSpan(record)

  takeStatedSlot(record, configured, cost)
  if (guesses) takeGuessedSlot(guesses, cost, time)
  if (opening) opening.nextAt = slotAfter(opening.nextAt, time, OPENING.spacingMs)

  for (const measure of Object.keys(sent) as (keyof Amounts)[]) sent[measure] += cost[measure]
  record.lastSentAt = time
  worker.servedAt = time
  worker.inFlight++

  const { waves: wave, succeeded } = record
  return { at: time, wave, estimate, cost, sent: { ...sent }, succeeded, inFlight, allowedBy }
}
