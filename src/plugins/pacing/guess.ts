// A limit that nobody stated. The guess starts too high and each wave lowers it. Too high costs a rejection now and
// then, while the provider's allowance is still used up; too low wastes allowance for a whole minute.
import { likelierRate, limitedRate, SCATTER, showsCap, type WaveEvidence } from './evidence.js'
import { AT_ONCE } from './opening.js'
import {
  type Limit,
  LONG_AGO,
  MINUTE_MS,
  type PacingRecord,
  type Rate,
  type Rates,
  type SendSlot,
  slotAfter,
  type Ticket,
} from './record.js'

export interface Guess {
  of: Rate
  perMs: number
  /** Of requests in flight. While it is set, the rate is only kept to go back to. */
  cap?: { inFlight: number; found: number }
  /** What was accepted before the first wave. */
  burst: Rates
  /** The last few, oldest first. */
  waves: WaveEvidence[]
  /** The last step up since the last wave, with the record's count of requests then. */
  raised?: { at: number; by: number; sent: number }
  heldBackAt: number
  nextAt: number
  /** After a rest, requests need no spacing until `sent` reaches this. */
  roomUntil: number
}

const WAVES_KEPT = 6
const LONG_REFUSAL_MS = 1500

/** Each wave multiplies the rate by something between these. */
const DEEPEST_CUT = 0.25
const SLIGHTEST_CUT = 0.98
/** Instead, for a rate that the provider has lately accepted for a whole minute. */
const CUT_BELOW_PROVEN = 0.99

/** A rejection may cost a request, so where requests are few, the steps towards the next one take longer. */
const RAISE_AFTER = { ms: 1000, requests: 3 }
const FIRST_RAISE = 0.0025
const RAISE_GROWTH = 1.5
const LARGEST_RAISE = 0.2

const SHARE_OF_BURST = 0.7

export function newGuess(of: Rate, perMs: number, burst: Rates): Guess {
  return { of, perMs, burst, waves: [], heldBackAt: LONG_AGO, nextAt: LONG_AGO, roomUntil: 0 }
}

/**
 * The first wave shows a burst rather than a rate, so the guess is twice what it suggests.
 *
 * It counts tokens, since requests go longest first: under a token limit, a guess in requests would soon be too low.
 * But a provider that refuses for long, or takes a single request, mostly limits requests and may count each mistake.
 */
export function firstGuess(wave: WaveEvidence, refusedMs: number): Guess {
  const { accepted, ms } = wave
  const of = refusedMs > LONG_REFUSAL_MS || accepted.requests === 1 ? 'requests' : 'size'
  const requestsPerMs = (2 * Math.max(AT_ONCE, accepted.requests)) / Math.max(1000, ms)

  return { ...newGuess(of, (requestsPerMs * accepted[of]) / accepted.requests, accepted), waves: [wave] }
}

/** `atMost` is the highest rate that the wave leaves possible. */
export function lowerGuess(guess: Guess, wave: WaveEvidence, atMost: Rates): void {
  const { cap } = guess
  guess.waves = [...guess.waves, wave].slice(-WAVES_KEPT)

  if (!cap) {
    const of = limitedRate(guess.waves, guess.burst.requests > 1) ?? guess.of
    if (of === guess.of) lowerRate(guess, wave, atMost)
    else switchMeasure(guess, wave, of)

    if (showsCap(guess.waves, wave)) guess.cap = { inFlight: wave.load, found: wave.load }
  } else if (wave.load * SCATTER >= cap.found) {
    cap.inFlight = Math.max(1, Math.min(wave.load, Math.floor(cap.inFlight) - 1))
    cap.found = Math.max(cap.found, cap.inFlight)
  } else {
    // A rejection this far below the cap has another cause.
    guess.cap = undefined
  }

  guess.raised = undefined
  guess.roomUntil = 0
}

/** The other measure starts no slower than the spacing that was just rejected. */
function switchMeasure(guess: Guess, { accepted, relativeSize }: WaveEvidence, of: Rate): void {
  guess.perMs *=
    (accepted[of] / accepted[guess.of]) * Math.max(1, Math.min(1.5, of === 'size' ? relativeSize : 1 / relativeSize))
  guess.of = of
}

function lowerRate(guess: Guess, wave: WaveEvidence, atMost: Rates): void {
  const { of, perMs, waves, raised } = guess
  // A burst hides a raise that went too far for one more step.
  const stepsBack = guess.burst.requests > 1 ? 2 : 1
  const seen = wave.isMeasure ? atMost[of] : perMs / (1 + (raised?.by ?? 0)) ** stepsBack
  // Waves that keep coming every few requests call for more than the slightest cut, whatever was measured.
  const longest = Math.max(...waves.slice(-3).map(({ accepted }) => accepted.requests))
  const cut = Math.min(SLIGHTEST_CUT, 1 - 0.2 / (longest + 1))
  // A limit by the minute may refuse for long, which makes a single period look far too slow.
  const proven = Math.max(...waves.map(({ lastMinute }) => lastMinute[of]))
  const lowest = Math.max(perMs * DEEPEST_CUT, Math.min(proven, perMs) * CUT_BELOW_PROVEN)

  guess.perMs = Math.max(lowest, Math.min(seen, perMs * cut))
}

/** After a minute with no rejection, successes raise a guess that holds work back, by ever larger steps. */
export function raiseGuess({ guess, time, cooldownUntil, sent }: PacingRecord, ticket: Ticket): void {
  if (!guess || time - cooldownUntil < MINUTE_MS) return

  const last = guess.raised ?? { at: cooldownUntil, by: 0, sent: 0 }
  const isDue = time - last.at >= RAISE_AFTER.ms && ticket.sent.requests - last.sent >= RAISE_AFTER.requests
  if (!isDue || guess.heldBackAt < last.at) return

  const by = Math.min(LARGEST_RAISE, Math.max(FIRST_RAISE, last.by * RAISE_GROWTH))
  if (guess.cap) guess.cap.inFlight *= 1 + by
  else guess.perMs *= 1 + by
  guess.raised = { at: time, by, sent: sent.requests }
}

/** A provider that once took a burst will take it again after a rest, which is all that a small run needs. */
export function resumeGuess({ guess, sent, time, lastSentAt }: PacingRecord): void {
  if (!guess) return

  const saved = Math.min(guess.burst[guess.of], guess.perMs * (time - lastSentAt))
  guess.roomUntil = sent[guess.of] + SHARE_OF_BURST * saved
}

/** Undefined while too little has been seen to tell. */
export function guessedLimit({ cap, waves }: Guess): Limit | undefined {
  if (cap) return 'concurrency'

  const rate = likelierRate(waves)
  return rate === 'size' ? 'tokens' : rate
}

export function guessedSpacingMs({ guess }: PacingRecord, cost: Rates): number {
  return guess && !guess.cap ? cost[guess.of] / guess.perMs : 0
}

export function guessedSlot(record: PacingRecord, cost: Rates): SendSlot {
  const { guess, sent, wave } = record
  // A probe waits for the cooldown alone.
  const isSpaced = guess && !guess.cap && !wave && sent[guess.of] + cost[guess.of] > guess.roomUntil
  if (!isSpaced) return { at: LONG_AGO, spacingMs: 0 }

  return { at: guess.nextAt, spacingMs: guessedSpacingMs(record, cost), limit: 'guess' }
}

export function takeGuessedSlot(record: PacingRecord, cost: Rates, at: number): void {
  const { guess } = record
  if (guess) guess.nextAt = slotAfter(guess.nextAt, at, guessedSpacingMs(record, cost))
}
