// Says how far a score might be off on another sample of the same size, by scoring samples of the sample.
import { createHash } from 'node:crypto'
import { chrfOf, type NgramCounts } from './chrf.js'
import type { Interval } from './result.js'

const RESAMPLES = 1000
/** What a 95% interval leaves out at each end. */
const TAIL = 25

export interface Resampled {
  value: number
  resamples: readonly number[]
}

/** Lists of the same length are resampled alike, which is what pairs two models' scores. */
export function resampledChrf(texts: readonly NgramCounts[]): Resampled {
  const resamples = Array.from({ length: RESAMPLES }, (_, round) => chrfOf(drawFrom(texts, round)))
  return { value: chrfOf(texts), resamples }
}

/** Both are scores of the same units, in the same order. */
export function differenceOf(one: Resampled, other: Resampled): Resampled {
  return {
    value: one.value - other.value,
    resamples: one.resamples.map((score, round) => score - (other.resamples[round] ?? 0)),
  }
}

export function intervalOf({ value, resamples }: Resampled): Interval {
  const sorted = resamples.toSorted((a, b) => a - b)
  return { value, low: sorted[TAIL] ?? value, high: sorted.at(-1 - TAIL) ?? value }
}

/** As many as there are, with replacement. */
function drawFrom<Item>(items: readonly Item[], seed: number): Item[] {
  const randomBytes = createHash('shake256', { outputLength: 4 * items.length })
    .update(String(seed))
    .digest()

  return items.map((_, index) => items[randomBytes.readUInt32LE(4 * index) % items.length] as Item)
}
