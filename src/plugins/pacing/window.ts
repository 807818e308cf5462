// How many requests may be in flight, over all workers.
import { type Constraint, LONG_AGO, type PacingRecord, type Ticket, type Worker } from './record.js'
import type { Configured } from './stated-limits.js'

export const DEFAULT_CONCURRENCY = 256
/** Each worker may have this many in flight, even while a busy or dead one fills the window. Known caps still apply. */
const OWN_SHARE = 8
const NARROWEST_WINDOW_WITH_SHARES = 64
/** A worker cannot be told when another's request ends. */
const POLL_MS = 50

/** A failure that took this long was probably a deadline, in the queue of a server that has too much to do. */
const SLOW_FAILURE_MS = 10_000
const OUTAGE_PAUSE_MS = 1000
const WINDOW_AFTER_OUTAGE = 16

export function totalInFlight(record: PacingRecord): number {
  return Object.values(record.workers).reduce((total, { inFlight }) => total + inFlight, 0)
}

/** Undefined when the worker may have one more request in flight. */
export function waitForRoom(
  record: PacingRecord,
  worker: Worker,
  configured: Configured,
): { waitMs?: number; heldBackBy?: Constraint } | undefined {
  const { guess, time } = record
  const guessed = guess?.cap?.inFlight ?? Infinity
  const cap = Math.min(configured.concurrency ?? Infinity, guessed)
  const window = Math.min(cap, configured.concurrency ?? DEFAULT_CONCURRENCY, record.window?.size ?? Infinity)

  const inFlight = totalInFlight(record)
  if (inFlight + workersAhead(record, worker) + 1 <= window) return undefined
  if (cap === Infinity && window >= NARROWEST_WINDOW_WITH_SHARES && worker.inFlight < OWN_SHARE) return undefined

  if (guess && window === guessed) guess.heldBackAt = time
  worker.waitsForRoom = true

  const dependsOnItself = inFlight === worker.inFlight && inFlight + 1 > window
  const waitMs = dependsOnItself ? undefined : POLL_MS
  if (window === guessed) return { waitMs, heldBackBy: 'guess' }
  return { waitMs, heldBackBy: window === cap ? 'concurrency' : undefined }
}

/** Room is left for workers that wait with less in flight, or the one that came first would keep it all. */
function workersAhead({ workers, time }: PacingRecord, worker: Worker): number {
  const isAhead = (other: Worker): boolean =>
    other.inFlight < worker.inFlight || (other.inFlight === 0 && other.servedAt < worker.servedAt)

  return Object.values(workers).filter(
    (other) => other.waitsForRoom && time - other.seenAt < 3 * POLL_MS && isAhead(other),
  ).length
}

export function narrowWindow(record: PacingRecord, ticket: Ticket, configured: Configured): void {
  const { size = configured.concurrency ?? DEFAULT_CONCURRENCY, slowAt } = record.window ?? {}

  if (record.time - ticket.at >= SLOW_FAILURE_MS && ticket.at > (slowAt ?? LONG_AGO)) {
    // What the server finished while this request waited is what it can finish in time.
    const finished = record.succeeded - ticket.succeeded
    record.window = { size: Math.max(1, Math.min(size, finished / 2)), slowAt: record.time }
    return
  }
  if (ticket.at <= (slowAt ?? LONG_AGO)) return

  record.window = { size: Math.max(1, size - 1), slowAt }
  // An outage: one request at a time asks whether it is over.
  if (size <= 1) record.cooldownUntil = Math.max(record.cooldownUntil, record.time + OUTAGE_PAUSE_MS)
}

export function widenWindow(record: PacingRecord, configured: Configured): void {
  const { window } = record
  if (!window) return

  if (window.slowAt === undefined) window.size = Math.max(WINDOW_AFTER_OUTAGE, window.size + 1)
  else window.size += 1 / (4 * window.size)

  if (window.size >= (configured.concurrency ?? DEFAULT_CONCURRENCY)) record.window = undefined
}
