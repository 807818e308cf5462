// A rejection does not say whether requests, tokens or concurrency ran out. This weighs what the waves have shown.
import { RATES, type Rate, type Rates } from './record.js'

/** A least-squares fit of each measured span's length to the requests, and to the tokens, accepted in it. Old spans fade. */
export interface Fit {
  spans: number
  msSquared: number
  squared: Rates
  timesMs: Rates
}

const FIT_MEMORY = 0.9
const FEWEST_SPANS = 3
/** How much better one explanation must fit than the other. */
const CLEAR_MARGIN = 2
const SLIGHT_MARGIN = 1.1

export function emptyFit(): Fit {
  return { spans: 0, msSquared: 0, squared: { requests: 0, size: 0 }, timesMs: { requests: 0, size: 0 } }
}

export function addSpan(fit: Fit, accepted: Rates, ms: number): void {
  fit.spans++
  fit.msSquared = fit.msSquared * FIT_MEMORY + ms ** 2

  for (const rate of RATES) {
    fit.squared[rate] = fit.squared[rate] * FIT_MEMORY + accepted[rate] ** 2
    fit.timesMs[rate] = fit.timesMs[rate] * FIT_MEMORY + accepted[rate] * ms
  }
}

/** The rate that the provider was clearly steadier in, if there is one. */
export function steadierRate(fit: Fit): Rate | undefined {
  if (fit.spans < FEWEST_SPANS) return undefined

  if (misfit(fit, 'requests') * CLEAR_MARGIN < misfit(fit, 'size')) return 'requests'
  return misfit(fit, 'size') * CLEAR_MARGIN < misfit(fit, 'requests') ? 'size' : undefined
}

/** The better explanation, clear or not. One span cannot decide it, and requests of equal size count as a limit on requests. */
export function likelierRate(fit: Fit): Rate | undefined {
  if (fit.spans < 2) return undefined
  return misfit(fit, 'size') * SLIGHT_MARGIN < misfit(fit, 'requests') ? 'size' : 'requests'
}

/** The added millisecond keeps rounding errors from deciding between two perfect fits. */
function misfit(fit: Fit, rate: Rate): number {
  return fit.msSquared - fit.timesMs[rate] ** 2 / fit.squared[rate] + 1
}

const UNUSUAL_SIZE = 1.15
const CONCLUSIVE_STREAK = 3

/**
 * Counts the waves in a row that speak against the measure in use. The fit cannot show this for a provider that allows
 * no bursts. But pacing by tokens is then rejected after small requests, and pacing by requests after large ones.
 */
export function addContradiction(streak: number, counted: Rate, accepted: Rates, previousSize: number): number {
  if (accepted.requests < 2) return streak

  const ratio = previousSize / (accepted.size / accepted.requests)
  return (counted === 'size' ? 1 / ratio : ratio) > UNUSUAL_SIZE ? streak + 1 : 0
}

export function showsWrongMeasure(streak: number): boolean {
  return streak >= CONCLUSIVE_STREAK
}

/** The load is the number of requests in flight. Waves that keep starting at the same load show a cap on concurrency. */
export interface LoadTrend {
  size: number
  /** How many waves in a row began at that size. */
  waves: number
  /** How often it has changed. Under a rate limit it wanders, and may stand still for a while by chance. */
  changes: number
}

/** With this many in flight, two waves at the same load are unlikely to be chance. A smaller load needs three. */
const LARGE_LOAD = 8

const MOST_EXTRA_WAVES = 8
/** However slow the network, loads that differ by more are no sign of a cap. */
const WIDEST_SCATTER = 0.09

export interface LoadAtWave {
  size: number
  /** The most that were in flight with a request that was accepted. */
  busiest: number
  /** Requests on their way out or back count as in flight here, but not at the provider. */
  inTransit: number
}

export function addLoad(before: LoadTrend | undefined, { size, busiest, inTransit }: LoadAtWave): LoadTrend {
  const changes = before?.changes ?? 0
  if (size < 1 || busiest > size + Math.ceil(inTransit)) return { size, waves: 0, changes: changes + 1 }
  if (!before) return { size, waves: 1, changes }

  const isSame = Math.abs(size - before.size) <= Math.min(Math.round(inTransit), size * WIDEST_SCATTER)
  return isSame ? { size, waves: before.waves + 1, changes } : { size, waves: 1, changes: changes + 1 }
}

export function looksLikeCap({ size, waves, changes }: LoadTrend): boolean {
  return waves >= (size >= LARGE_LOAD ? 2 : 3) + Math.min(MOST_EXTRA_WAVES, changes)
}
