// A limit that nobody stated. The guess starts too high and each wave lowers it. Too high costs a rejection now and
// then, while the provider's allowance is still used up; too low wastes allowance for a whole minute.
import {
  addContradiction,
  addLoad,
  addSpan,
  emptyFit,
  type Fit,
  type LoadAtWave,
  type LoadTrend,
  likelierRate,
  looksLikeCap,
  showsWrongMeasure,
  steadierRate,
} from './evidence.js'
import {
  type Amounts,
  type Limit,
  LONG_AGO,
  MINUTE_MS,
  type PacingRecord,
  RATES,
  type Rate,
  type Rates,
  type SendSlot,
  slotAfter,
  startSpan,
} from './record.js'

interface Adjusted {
  /** The last step up. */
  raised: { at: number; by: number }
  heldBackAt: number
}

export interface RateGuess extends Adjusted {
  kind: 'rate'
  of: Rate
  perMs: number
  nextAt: number
  /** The highest rates that were lately seen accepted from one wave to the next. */
  best: Partial<Record<Rate, { perMs: number; at: number }>>
  /** What was accepted before the first wave, and in how long. */
  burst: { accepted: Rates; ms: number }
  /** After a rest, requests need no spacing until `sent` reaches this. */
  roomUntil: number
  fit: Fit
  contradictions: number
  load: LoadTrend
}

export interface CapGuess extends Adjusted {
  kind: 'cap'
  inFlight: number
  /** Where it was last rejected. */
  seen: number
  /** To go back to, until the cap has lasted a minute. */
  former?: RateGuess
}

export type Guess = RateGuess | CapGuess

/** What one wave showed. */
export interface WaveEvidence {
  accepted: Rates
  ms: number
  /** How much shorter `ms` may really have been. */
  doubtMs: number
  /** The span began and ended with a rejection, so what was accepted in it is the provider's own rate. */
  isMeasure: boolean
  load: LoadAtWave
  lastMinute: Rates
  /** Of the request before the first that was rejected. */
  previousSize: number
}

/** The first wave shows the size of a burst rather than the rate, so the first guess is no lower than this. */
const LEAST_FIRST_REQUESTS_PER_MS = 25 / 1000

/** Each wave multiplies a rate by something between these. */
const DEEPEST_CUT = 0.25
const SLIGHTEST_CUT = 0.98
/** The share of the way down to the accepted rate that one cut covers, on a logarithmic scale. */
const CUT_REACH = 0.8

/** A shorter span has too few requests to measure the limit by. */
const TRUSTED_SPAN_MS = 1200

const FIRST_RAISE = 0.005
const RAISE_GROWTH = 1.5
const LARGEST_RAISE = 0.5
const RAISE_EVERY_MS = 1000

/** A rejection this far below a cap has another cause. */
const SHARE_OF_CAP = 0.8
const SHARE_OF_NEW_CAP = 0.92
const SHARE_OF_BURST = 0.8

export function lowered(guess: Guess | undefined, evidence: WaveEvidence, now: number): Guess {
  const adjusted = { raised: { at: now, by: 0 }, heldBackAt: LONG_AGO }

  if (!guess) return { ...adjusted, ...firstRate(evidence) }

  if (guess.kind === 'cap') {
    if (evidence.load.size >= Math.max(1, guess.seen * (guess.former ? SHARE_OF_NEW_CAP : SHARE_OF_CAP))) {
      const inFlight = Math.max(1, Math.min(evidence.load.size, Math.floor(guess.inFlight) - 1))
      return { ...guess, ...adjusted, inFlight, seen: guess.former ? guess.seen : inFlight }
    }
    return lowered(guess.former, evidence, now)
  }

  noteBest(guess, evidence.lastMinute, now)
  const hasNoBurst = guess.burst.accepted.requests === 1
  if (hasNoBurst)
    guess.contradictions = addContradiction(guess.contradictions, guess.of, evidence.accepted, evidence.previousSize)

  if (showsWrongMeasure(guess.contradictions)) switchMeasure(guess, evidence.previousSize)
  else if (evidence.isMeasure) cutToMeasure(guess, evidence, now)
  else guess.perMs *= Math.min(SLIGHTEST_CUT, 1 / (1 + guess.raised.by))

  const rate = { ...guess, ...adjusted, roomUntil: 0, load: addLoad(guess.load, evidence.load) }
  if (!looksLikeCap(rate.load)) return rate

  return { ...adjusted, kind: 'cap', inFlight: rate.load.size, seen: rate.load.size, former: rate }
}

/**
 * It counts tokens until requests prove the better measure. Requests go longest first, so under a token limit a guess
 * in requests would soon be too low, whereas the opposite mistake only makes it too high.
 */
function firstRate({ accepted, ms, load }: WaveEvidence): Omit<RateGuess, keyof Adjusted> {
  const requestsPerMs = Math.max(accepted.requests / Math.max(ms, 1000), LEAST_FIRST_REQUESTS_PER_MS)

  return {
    kind: 'rate',
    of: 'size',
    perMs: (requestsPerMs * accepted.size) / accepted.requests,
    nextAt: LONG_AGO,
    best: {},
    burst: { accepted, ms },
    roomUntil: 0,
    fit: emptyFit(),
    contradictions: 0,
    load: addLoad(undefined, load),
  }
}

/** The other measure starts at the spacing that was just rejected. */
function switchMeasure(guess: RateGuess, previousSize: number): void {
  guess.perMs *= SLIGHTEST_CUT * (guess.of === 'size' ? 1 / previousSize : previousSize)
  guess.of = guess.of === 'size' ? 'requests' : 'size'
  guess.fit = emptyFit()
  guess.contradictions = 0
}

/** A sliding window and a stray rejection both make single spans look far too slow. */
function noteBest(guess: RateGuess, seen: Rates, now: number): void {
  for (const rate of RATES) {
    const best = guess.best[rate]
    if (!best || seen[rate] > best.perMs || now - best.at > MINUTE_MS) guess.best[rate] = { perMs: seen[rate], at: now }
  }
}

function cutToMeasure(guess: RateGuess, { accepted, ms, doubtMs }: WaveEvidence, now: number): void {
  addSpan(guess.fit, accepted, ms)

  const least = (rate: Rate): number => accepted[rate] / (ms + 2 * doubtMs)
  noteBest(guess, { requests: least('requests'), size: least('size') }, now)

  const rate = steadierRate(guess.fit) ?? guess.of
  const benefitOfDoubt = (1 + doubtMs / ms) * Math.sqrt(Math.max(1, TRUSTED_SPAN_MS / ms))
  const target = Math.max(guess.best[rate]?.perMs ?? 0, (accepted[rate] / ms) * benefitOfDoubt)
  if (rate !== guess.of) {
    guess.perMs = Math.max(target, (guess.perMs * accepted[rate]) / accepted[guess.of])
    guess.of = rate
  }

  const cut = (target / guess.perMs) ** CUT_REACH
  // Waves that come every few requests call for more than the slightest cut, whatever the measure says.
  const slightest = Math.min(SLIGHTEST_CUT, 1 - 0.1 / (accepted.requests + 1))
  guess.perMs *= Math.min(slightest, Math.max(DEEPEST_CUT, cut))
}

/** After a minute with no rejection, a success raises a guess that holds work back, by ever larger steps. */
export function raiseGuess(record: PacingRecord, sentAt: number): void {
  const { guess, time } = record
  if (!guess || time - record.rejectedAt < MINUTE_MS) return

  const { raised } = guess
  if (time - raised.at < RAISE_EVERY_MS || sentAt < raised.at || guess.heldBackAt < raised.at) return

  const by = Math.min(LARGEST_RAISE, Math.max(FIRST_RAISE, raised.by * RAISE_GROWTH))
  if (guess.kind === 'rate') {
    // What lasted for the quiet minute is proven. Later steps may be living on saved-up allowance.
    guess.best[guess.of] = { perMs: raised.by === 0 ? guess.perMs : (guess.best[guess.of]?.perMs ?? 0), at: time }
    guess.perMs *= 1 + by
  } else {
    guess.inFlight *= 1 + by
    guess.former = undefined
  }

  guess.raised = { at: time, by }
  startSpan(record)
}

/** Prepares the guess for new work after a rest. */
export function resumeGuess(record: PacingRecord): void {
  // A cap that was found late may only reflect how long the last run's requests took.
  const former = record.guess?.kind === 'cap' ? record.guess.former : undefined
  if (former && former.load.changes > 1) record.guess = former

  const { guess, sent, time, lastSentAt } = record
  if (guess?.kind !== 'rate') return

  // A provider that once took a burst will take it again, which is all that a small run needs.
  const saved = guess.burst.accepted[guess.of] - guess.perMs * guess.burst.ms
  guess.roomUntil = sent[guess.of] + SHARE_OF_BURST * Math.min(saved, guess.perMs * (time - lastSentAt))
}

/** Undefined while too little has been seen to tell. */
export function guessedLimit(guess: Guess): Limit | undefined {
  if (guess.kind === 'cap') return 'concurrency'

  const rate = likelierRate(guess.fit)
  return rate === 'size' ? 'tokens' : rate
}

export function guessedSpacingMs({ guess }: PacingRecord, cost: Amounts): number {
  return guess?.kind === 'rate' ? cost[guess.of] / guess.perMs : 0
}

export function guessedSlot(record: PacingRecord, cost: Amounts): SendSlot {
  const { guess, sent, wave } = record
  // A probe waits for the cooldown alone.
  const isSpaced = guess?.kind === 'rate' && !wave && sent[guess.of] + cost[guess.of] > guess.roomUntil
  if (!isSpaced) return { at: LONG_AGO, spacingMs: 0 }

  return { at: guess.nextAt, spacingMs: guessedSpacingMs(record, cost), limit: 'guess' }
}

export function takeGuessedSlot(record: PacingRecord, cost: Amounts, at: number): void {
  const { guess } = record
  if (guess?.kind === 'rate') guess.nextAt = slotAfter(guess.nextAt, at, guessedSpacingMs(record, cost))
}
