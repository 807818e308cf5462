// One round: a worker reports what has happened and asks to send more, in one transaction. A slot is only ever given
// for this very moment, so the cooldown is checked just before each send, and a worker that dies has booked nothing.
import { guessedLimit, guessedSlot, resumeGuess, takeGuessedSlot } from './guess.js'
import { newOpening, takeOpeningSlot } from './opening.js'
import { applyReport, type OutcomeReport } from './outcomes.js'
import {
  type Amounts,
  type Constraint,
  IDLE_MS,
  type Limit,
  LONG_AGO,
  markTime,
  noteSize,
  type PacingRecord,
  recordAt,
  type SendSlot,
  startSpan,
  type Ticket,
  type TokenEstimate,
  type Worker,
} from './record.js'
import { type Configured, costOf, statedSlot, takeStatedSlot } from './stated-limits.js'
import { upgraded } from './upgrade.js'
import { closeWaveIfOver, probeEndsAt } from './wave.js'
import { totalInFlight, waitForRoom } from './window.js'

export interface Round {
  worker: string
  configured: Configured
  /** Not counting the requests in `reports`. */
  inFlight: number
  reports: readonly OutcomeReport[]
  /** In the order in which they should go. */
  waiting: readonly TokenEstimate[]
}

export interface Admission {
  /** For the first of those waiting. */
  tickets: Ticket[]
  /** When to ask for the rest. Undefined if only the end of one of the worker's own requests can help. */
  waitMs?: number
  /** The end of a request in flight would help sooner. */
  wantsRoom?: boolean
  heldBackBy?: Constraint
  /** What the guess is now thought to stand for. */
  guessed?: Limit
  /** By all workers, ever. */
  succeeded: number
}

/** A worker with requests in flight reports this often, and is taken for dead after three missed reports. */
export const HEARTBEAT_MS = 1000
const WORKER_LAPSES_MS = 3 * HEARTBEAT_MS

const TURN_GRACE_MS = 100

export function admit(
  stored: PacingRecord | undefined,
  storeTime: number,
  round: Round,
): { state: PacingRecord; result: Admission } {
  const record = recordAt(upgraded(stored), storeTime)
  const worker = checkIn(record, round)
  for (const report of round.reports) applyReport(record, report, round.configured)

  const result: Admission = { tickets: [], succeeded: record.succeeded }
  for (const estimate of round.waiting) {
    const cost = costOf(record, estimate)
    closeWaveIfOver(record)

    const wait = waitForSlot(record, worker, round.configured, cost) ?? waitForRoom(record, worker, round.configured)
    if (wait) {
      Object.assign(result, wait, { wantsRoom: worker.waitsForRoom })
      break
    }
    result.tickets.push(issueTicket(record, worker, round.configured, estimate, cost))
  }

  if (worker.inFlight === 0 && round.waiting.length === 0) delete record.workers[round.worker]
  return { state: record, result: { ...result, guessed: record.guess && guessedLimit(record.guess) } }
}

function checkIn(record: PacingRecord, round: Round): Worker {
  const { workers, time } = record

  for (const [name, { seenAt, turn }] of Object.entries(workers)) {
    if (name !== round.worker && time - Math.max(seenAt, turn?.at ?? seenAt) > WORKER_LAPSES_MS) delete workers[name]
  }
  if (Object.keys(workers).length === 0 && time - record.lastSentAt > WORKER_LAPSES_MS) {
    record.opening = newOpening(time)
    if (record.window?.slowAt === undefined) record.window = undefined
    // The last run may have ended with a probe.
    closeWaveIfOver(record)
    resumeGuess(record)
  }

  const worker = { seenAt: time, inFlight: round.inFlight, servedAt: workers[round.worker]?.servedAt ?? LONG_AGO }
  workers[round.worker] = worker
  return worker
}

function waitForSlot(
  record: PacingRecord,
  worker: Worker,
  configured: Configured,
  cost: Amounts,
): Pick<Admission, 'waitMs' | 'heldBackBy'> | undefined {
  const { guess, time } = record
  const slot = nextSlot(record, configured, cost)
  if (slot.at <= time) return undefined

  if (guess && guessedSlot(record, cost).at === slot.at) guess.heldBackAt = time
  worker.turn = { at: turnAt(record, worker, slot.at), spacingMs: slot.spacingMs }
  return { waitMs: worker.turn.at - time, heldBackBy: slot.limit }
}

function nextSlot(record: PacingRecord, configured: Configured, cost: Amounts): SendSlot {
  const { guess, opening } = record
  const stated = statedSlot(record, configured, cost)
  const guessed = guessedSlot(record, cost)
  const binding = guessed.at > stated.at ? guessed : stated
  const pausedUntil = Math.max(record.cooldownUntil, opening?.nextAt ?? LONG_AGO, probeEndsAt(record))

  return {
    at: Math.max(binding.at, pausedUntil),
    spacingMs: Math.max(stated.spacingMs, guessed.spacingMs),
    // A stated limit is not to blame for a pause, since it was kept to.
    limit: binding.at >= pausedUntil ? binding.limit : guess && 'guess',
  }
}

/** Workers take turns. Each is told when its own will come, so that they do not all wake for every slot. */
function turnAt({ workers, time }: PacingRecord, worker: Worker, slotAt: number): number {
  const ahead = Object.values(workers)
    .flatMap(({ servedAt, turn }) => (turn && servedAt < worker.servedAt && turn.at + TURN_GRACE_MS > time ? turn : []))
    .sort((a, b) => a.at - b.at)

  let at = slotAt
  for (const turn of ahead) {
    // A slot that comes before the other will be back must not go unused.
    if (turn.at > at + TURN_GRACE_MS) break
    at += turn.spacingMs
  }
  return at
}

function issueTicket(
  record: PacingRecord,
  worker: Worker,
  configured: Configured,
  estimate: TokenEstimate,
  cost: Amounts,
): Ticket {
  const { time, opening, sent, wave } = record
  const inFlight = totalInFlight(record)
  const freeSince = Math.max(record.lastSentAt, nextSlot(record, configured, cost).at)
  if (!wave && time - freeSince > IDLE_MS) startSpan(record)

  markTime(record)
  takeStatedSlot(record, configured, cost)
  // A probe takes its slot once its wave has set the new spacing.
  if (!wave) takeGuessedSlot(record, cost, time)
  if (opening) takeOpeningSlot(opening, time)

  for (const measure of Object.keys(sent) as (keyof Amounts)[]) sent[measure] += cost[measure]
  const { waves, succeeded, relativeSize } = record
  const ticket = { at: time, wave: waves, estimate, cost, sent: { ...sent }, succeeded, inFlight, relativeSize }

  record.lastSentAt = time
  noteSize(record, cost.size)
  worker.servedAt = time
  worker.inFlight++
  if (wave) wave.probe = ticket
  return ticket
}
