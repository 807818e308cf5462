// A rejection does not say whether requests, tokens or concurrency ran out. This weighs what the waves have shown.
import { RATES, type Rate, type Rates } from './record.js'

/** Fading sums for fitting the length of each span to what was accepted in it, once for each rate. */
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

  // The added millisecond keeps rounding errors from deciding between two perfect fits.
  const misfit = (rate: Rate): number => fit.msSquared - fit.timesMs[rate] ** 2 / fit.squared[rate] + 1
  if (misfit('requests') * CLEAR_MARGIN < misfit('size')) return 'requests'
  return misfit('size') * CLEAR_MARGIN < misfit('requests') ? 'size' : undefined
}

/** How many requests were in flight at the last waves, and at how many waves in a row. */
export interface Crowd {
  size: number
  waves: number
}

/** A request whose reply is on its way back still counts here, but no longer at the provider. */
const CROWD_TOLERANCE = 0.1
const WAVES_FOR_A_CAP = 3

/** `busiest` is the most that were in flight with a request that succeeded. */
export function addCrowd(before: Crowd | undefined, size: number, busiest: number): Crowd {
  if (size < 1 || busiest > size * (1 + CROWD_TOLERANCE)) return { size, waves: 0 }

  const isSame = before !== undefined && Math.abs(size - before.size) <= size * CROWD_TOLERANCE
  return { size, waves: isSame ? before.waves + 1 : 1 }
}

export function looksLikeCap(crowd: Crowd): boolean {
  return crowd.waves >= WAVES_FOR_A_CAP
}
