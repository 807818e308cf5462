// Limits that nobody stated. A rejection does not say whether requests, tokens or concurrency ran out, so there is a
// guess for each, and a request goes when any of them has room. A wave lowers the guesses that let it through. The
// wrong guesses sink out of the way, and the right one closes in on the limit from above.
import {
  type Amounts,
  acceptedSoFar,
  type Guesses,
  type Limit,
  LONG_AGO,
  MINUTE_MS,
  type PacingRecord,
  RATES,
  type Rate,
  type Suspect,
  slotAfter,
  startSpan,
  type Wave,
} from './record.js'
import type { Slot } from './stated-limits.js'

/** A first wave shows how large a burst may be, and little of the rate. */
const LEAST_FIRST_REQUESTS_PER_MS = 25 / 1000
const SHORTEST_SPAN_MS = 1000

/** Each wave multiplies a guess by something between these. */
const DEEPEST_CUT = 0.25
const SLIGHTEST_CUT = 0.98
/** The share of the way down to the accepted rate that one cut covers, on a logarithmic scale. */
const CUT_REACH = 0.8

const FIRST_RAISE = 0.005
const RAISE_GROWTH = 1.5
const LARGEST_RAISE = 0.5
const RAISE_EVERY_MS = 1000

/** A guess that others overrule runs up a debt, of at most this many requests. */
const LARGEST_DEBT = 4

export function suspectsWithRoom(guesses: Guesses, now: number, inFlight: number): Suspect[] {
  const suspects: Suspect[] = RATES.filter((rate) => guesses[rate].nextAt <= now)
  return inFlight + 1 <= guesses.concurrency ? [...suspects, 'concurrency'] : suspects
}

export function guessedSlot(guesses: Guesses, cost: Amounts, inFlight: number): Slot {
  if (inFlight + 1 <= guesses.concurrency) return { at: LONG_AGO, spacingMs: 0 }

  const rate = guesses.requests.nextAt <= guesses.size.nextAt ? 'requests' : 'size'
  return { at: guesses[rate].nextAt, spacingMs: cost[rate] / guesses[rate].perMs, limit: likeliestLimit(guesses) }
}

export function takeGuessedSlot(guesses: Guesses, cost: Amounts, now: number): void {
  for (const rate of RATES) {
    const guess = guesses[rate]
    const spacingMs = cost[rate] / guess.perMs
    guess.nextAt = Math.min(slotAfter(guess.nextAt, now, spacingMs), now + LARGEST_DEBT * spacingMs)
  }
}

export function likeliestLimit({ evidence }: Guesses): Limit {
  const drift = (suspect: Suspect): number => evidence[suspect]?.drift ?? 0

  if (drift('concurrency') < Math.min(drift('requests'), drift('size')) / 2) return 'concurrency'
  return drift('size') < drift('requests') / 2 ? 'tokens' : 'requests'
}

/** Learns from a wave whose rejections are all in. Something must have been accepted during the span. */
export function lowerGuesses(record: PacingRecord, wave: Wave): void {
  const { span, time } = record
  const total = acceptedSoFar(record)
  const accepted = { requests: total.requests - span.accepted.requests, size: total.size - span.accepted.size }
  const spanMs = Math.max(1, record.lastSentAt - span.from)
  const acceptedAfterFirst = record.sent.requests - wave.first.sent.requests + 1 - wave.rejected
  const concurrency = wave.first.inFlight + Math.max(0, acceptedAfterFirst)

  if (!record.guesses) {
    record.guesses = firstGuesses(accepted, spanMs, concurrency)
    return
  }

  const { guesses } = record
  // The provider may have had nearly one more request's worth left.
  const doubt = 1 + 1 / (accepted.requests + 3)

  for (const rate of RATES) {
    const guess = guesses[rate]
    const seen = accepted[rate] / spanMs

    if (guess.best && time - guess.best.at > MINUTE_MS) guess.best = undefined
    if (span.fromWave) {
      weigh(guesses, rate, seen)
      if (seen > (guess.best?.perMs ?? 0)) guess.best = { perMs: seen, at: time }
    }
    if (!wave.first.allowedBy.includes(rate)) continue

    const target = Math.max(seen, guess.best?.perMs ?? 0) * doubt
    const cut = (target / guess.perMs) ** CUT_REACH
    guess.perMs *= Math.min(SLIGHTEST_CUT, Math.max(DEEPEST_CUT, cut))
  }

  weigh(guesses, 'concurrency', concurrency + 0.5)
  if (wave.first.allowedBy.includes('concurrency')) {
    guesses.concurrency = Math.min(concurrency, Math.floor(guesses.concurrency) - 1)
  }
  guesses.raised = { at: time, by: 0 }
}

function firstGuesses(accepted: Record<Rate, number>, spanMs: number, concurrency: number): Guesses {
  const perMs = Math.max(accepted.requests / Math.max(spanMs, SHORTEST_SPAN_MS), LEAST_FIRST_REQUESTS_PER_MS)

  return {
    requests: { perMs, nextAt: LONG_AGO },
    size: { perMs: (perMs * accepted.size) / accepted.requests, nextAt: LONG_AGO },
    concurrency,
    evidence: {},
    raised: { at: LONG_AGO, by: 0 },
    heldBackAt: LONG_AGO,
  }
}

function weigh({ evidence }: Guesses, suspect: Suspect, seen: number): void {
  const before = evidence[suspect]
  const drift = before ? 0.8 * before.drift + Math.abs(Math.log(seen / before.seen)) : 0
  evidence[suspect] = { seen, drift }
}

/** After a minute with no rejection, a success raises guesses that hold work back, by ever larger steps. */
export function raiseGuesses(record: PacingRecord, sentAt: number): void {
  const { guesses, time } = record
  if (!guesses || time - record.rejectedAt < MINUTE_MS) return

  const { raised } = guesses
  if (time - raised.at < RAISE_EVERY_MS || sentAt < raised.at || guesses.heldBackAt < raised.at) return

  const by = Math.min(LARGEST_RAISE, Math.max(FIRST_RAISE, raised.by * RAISE_GROWTH))
  for (const rate of RATES) guesses[rate].perMs *= 1 + by
  guesses.concurrency *= 1 + by
  guesses.raised = { at: time, by }
  startSpan(record)
}
