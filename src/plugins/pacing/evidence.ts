// A rejection does not say whether requests, tokens or concurrency ran out. This reads it from the last few waves.
import type { Rate, Rates } from './record.js'

/** What one wave showed. */
export interface WaveEvidence {
  /** What the provider accepted since the wave before, and in how long. */
  accepted: Rates
  ms: number
  /** How much of that time is unaccounted for: the provider may have been ready sooner, or have counted the probes. */
  doubtMs: number
  /** The period began and ended with a rejection, so it shows the provider's own rate. */
  isMeasure: boolean
  /** The accepted rates in the minute before it. */
  lastMinute: Rates
  /** The size of the request before the first that was rejected, against the usual size. */
  relativeSize: number
  /** The requests in flight at the first rejection. Zero if the provider had accepted more than that. */
  load: number
  /** Requests on their way out or back count as in flight here, but not at the provider. */
  inTransit: number
}

/** Loads and errors that differ by less than this factor count as the same. */
export const SCATTER = 1.1
/** One explanation must be this many times better than the other before it is acted on. */
const CLEAR_MARGIN = 3
const UNUSUAL_SIZE = 1.2
/** This many waves that agree are unlikely to be chance. With a large load, two are enough. */
const STREAK = 3
const LARGE_LOAD = 8

/** The measure that the provider limits, if the waves show it clearly. */
export function limitedRate(waves: readonly WaveEvidence[], allowsBursts: boolean): Rate | undefined {
  const periods = waves.filter(({ isMeasure }) => isMeasure)
  if (periods.length < 2) return undefined

  // Under the wrong pacing, a token limit rejects after large requests, and a request limit after small ones.
  // That does not show while every other request is rejected, and a burst evens the small ones out.
  const sizes = periods.slice(-STREAK).map(({ relativeSize }) => relativeSize)
  if (sizes.length === STREAK && waves.some(({ accepted }) => accepted.requests > 1)) {
    if (Math.min(...sizes) > UNUSUAL_SIZE) return 'size'
    if (Math.max(...sizes) < 1 / UNUSUAL_SIZE && !allowsBursts) return 'requests'
  }

  // Errors within a third of what cannot be known about a period decide nothing.
  const requestMs = sum(periods, ({ ms }) => ms) / sum(periods, ({ accepted }) => accepted.requests)
  const noise = ((requestMs + sum(periods, ({ doubtMs }) => doubtMs) / periods.length) / 3) ** 2
  const byRequests = misfit(periods, 'requests') + noise
  const bySize = misfit(periods, 'size') + noise

  if (byRequests * CLEAR_MARGIN < bySize) return 'requests'
  return bySize * CLEAR_MARGIN < byRequests ? 'size' : undefined
}

/** The better explanation, clear or not. Requests of one size count as a limit on requests. */
export function likelierRate(waves: readonly WaveEvidence[]): Rate | undefined {
  const periods = waves.filter(({ isMeasure }) => isMeasure)
  const isMostlyDoubt = sum(periods, ({ ms, doubtMs }) => ms - 2 * doubtMs) < 0
  if (periods.length < 2 || isMostlyDoubt) return undefined

  // The added millisecond keeps rounding errors from deciding between two perfect fits.
  return misfit(periods, 'size') * SCATTER + 1 < misfit(periods, 'requests') ? 'size' : 'requests'
}

/** A provider is steadiest in what it limits. This is the squared error of taking each period's length from one measure. */
function misfit(periods: readonly WaveEvidence[], rate: Rate): number {
  const msEach =
    sum(periods, ({ accepted, ms }) => accepted[rate] * ms) / sum(periods, ({ accepted }) => accepted[rate] ** 2)
  return sum(periods, ({ accepted, ms }) => (ms - accepted[rate] * msEach) ** 2)
}

function sum(waves: readonly WaveEvidence[], term: (wave: WaveEvidence) => number): number {
  return waves.reduce((total, wave) => total + term(wave), 0)
}

/** Waves that all start at the same load show a cap on concurrency. */
export function showsCap(waves: readonly WaveEvidence[], { load, inTransit }: WaveEvidence): boolean {
  const tolerance = Math.min(Math.round(inTransit), load * (SCATTER - 1))
  const areEnough = waves.length >= (load >= LARGE_LOAD ? 2 : STREAK)

  return load > 0 && areEnough && waves.every((wave) => Math.abs(wave.load - load) <= tolerance)
}
