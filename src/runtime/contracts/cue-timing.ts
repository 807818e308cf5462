// Times for words that have none of their own, and for cues.
import { type CueLimits, readingMs } from './cue-limits.js'
import type { TextPiece } from './text-breaks.js'
import { divide } from './text-division.js'

export interface TimeSpan {
  startMs: number
  endMs: number
}

/** A span of speech, with the width of what is said in it. */
export interface SpokenSpan extends TimeSpan {
  width: number
}

export type TimedPiece = TextPiece & TimeSpan

/** No word is put in a pause this long. */
const LONG_PAUSE_MS = 1000
/** Nobody speaks more slowly. A span that is longer than its text can fill ends in silence. */
const SLOWEST_MS_A_COLUMN = 500
/**
 * How far a cue may begin before or after its speech, so that it or its neighbour can be read. A translation is often
 * longer, and nobody follows it word by word.
 */
export const LARGEST_SHIFT_MS = { spoken: 500, translated: 900 }

/** Times a text by the speech that it stands for, such as a translation by the words of its source. */
export function spreadOver(
  pieces: readonly TextPiece[],
  spans: readonly SpokenSpan[],
  limits: CueLimits,
): TimedPiece[] {
  const stretches: SpokenSpan[][] = []

  for (const [index, span] of spans.entries()) {
    if (span.startMs - (spans[index - 1]?.endMs ?? -Infinity) >= LONG_PAUSE_MS) stretches.push([])
    stretches.at(-1)?.push(span)
  }

  const shares = divide(pieces, stretches.map(totalWidth))
  return stretches.flatMap((stretch, index) => spreadEvenly(shares[index] ?? [], stretch, limits))
}

function spreadEvenly(pieces: readonly TextPiece[], spans: readonly SpokenSpan[], limits: CueLimits): TimedPiece[] {
  const scale = totalWidth(spans) / (totalWidth(pieces) || 1)
  let [index, passed, reached] = [0, 0, 0]

  function timeAt(width: number, side: 'start' | 'end'): number {
    // A start that falls between two spans belongs to the later one, and an end to the earlier.
    const position = width * scale + (side === 'start' ? 1e-6 : -1e-6)
    while (index < spans.length - 1 && position > passed + (spans[index] as SpokenSpan).width) {
      passed += (spans[index++] as SpokenSpan).width
    }

    const span = spans[index] as SpokenSpan
    const lengthMs = Math.min(span.endMs - span.startMs, Math.max(limits.longestMs, span.width * SLOWEST_MS_A_COLUMN))
    return span.startMs + Math.round(lengthMs * Math.max(0, Math.min(1, (width * scale - passed) / (span.width || 1))))
  }

  return pieces.map(({ text, width, cost }) => {
    const startMs = timeAt(reached, 'start')
    reached += width
    return { text, width, cost, startMs, endMs: timeAt(reached, 'end') }
  })
}

function totalWidth(items: readonly { width: number }[]): number {
  return items.reduce((total, { width }) => total + width, 0)
}

/**
 * When each cue is shown, within `bounds`. A cue follows its speech, and stays into a pause for as long as it takes to
 * read. Where there is no pause, it borrows a little from its neighbours.
 */
export function timeCues<Cue extends SpokenSpan>(
  cues: readonly Cue[],
  limits: CueLimits,
  shiftMs: number,
  bounds: TimeSpan = { startMs: 0, endMs: Infinity },
): Cue[] {
  const starts: number[] = []
  let freeAt = bounds.startMs

  for (const { startMs, lengthMs } of planTimes(cues, limits, shiftMs, bounds)) {
    starts.push(Math.max(startMs, freeAt))
    freeAt = (starts.at(-1) as number) + lengthMs
  }

  // Cues that were pushed past the end come back, though they are then too short to read.
  const leastMs = Math.floor(Math.min(limits.shortestMs, (bounds.endMs - bounds.startMs) / cues.length))
  starts.push(bounds.endMs)
  for (let index = cues.length - 1; index >= 0; index--) {
    starts[index] = Math.min(starts[index] as number, (starts[index + 1] as number) - leastMs)
  }

  return cues.map((cue, index) => {
    const [startMs = 0, nextMs = 0] = starts.slice(index, index + 2)
    const wantedMs = Math.max(cue.endMs, startMs + readingMs(cue.width, limits))
    return { ...cue, startMs, endMs: Math.min(wantedMs, nextMs, startMs + limits.longestMs) }
  })
}

interface Plan {
  startMs: number
  lengthMs: number
}

/** From the last cue back: how early each must begin for those after it to be read, and how long it may then stay. */
function planTimes(cues: readonly SpokenSpan[], limits: CueLimits, shiftMs: number, bounds: TimeSpan): Plan[] {
  const plans: Plan[] = []
  let latestMs = bounds.endMs

  for (const { startMs, endMs, width, earliestMs } of withEarliest(cues, limits, shiftMs, bounds).reverse()) {
    const delayMs = Math.min(shiftMs, Math.floor((endMs - startMs) / 2))
    // Where the speech is too fast for any shift to help, the cue gets what time there is.
    const lengthMs = Math.max(limits.shortestMs, Math.min(readingMs(width, limits), latestMs - earliestMs))

    latestMs = Math.max(earliestMs, Math.min(startMs + delayMs, latestMs - lengthMs))
    plans.push({ startMs: Math.min(startMs, latestMs), lengthMs })
  }
  return plans.reverse()
}

/** How early each cue may begin. It takes only time that the cue before it can spare, or can make up for. */
function withEarliest(
  cues: readonly SpokenSpan[],
  limits: CueLimits,
  shiftMs: number,
  bounds: TimeSpan,
): (SpokenSpan & { earliestMs: number })[] {
  let freeAt = bounds.startMs

  return cues.map(({ startMs, endMs, width }, index) => {
    const earliestMs = Math.max(freeAt, startMs - shiftMs)
    freeAt = earliestMs + Math.min(readingMs(width, limits), (cues[index + 1]?.startMs ?? Infinity) - startMs)
    return { startMs, endMs, width, earliestMs }
  })
}
