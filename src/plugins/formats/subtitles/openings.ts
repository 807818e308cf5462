// Finds the cue with which each sentence's translation begins, though it may have borrowed time from a neighbour.
import { LARGEST_SHIFT_MS } from '../../../runtime/contracts/cue-timing.js'
import { cuesOf, type SubtitleSentence } from './sentences.js'
import type { SpokenCue } from './spoken-cue.js'

const SHIFT_MS = LARGEST_SHIFT_MS.translated

/**
 * A cue at the very time of its source is taken first. Failing that, it is the earliest near that time that begins a
 * sentence by the target's punctuation, or else the nearest.
 */
export function findOpenings(
  source: readonly SubtitleSentence[],
  target: readonly SubtitleSentence[],
): Map<SpokenCue, SubtitleSentence> {
  const startOf = (sentence: SubtitleSentence): number => cuesOf(sentence)[0]?.from ?? 0
  const exact = new Set(source.map(startOf))
  const afterFullStop = new Set(target.map((sentence) => cuesOf(sentence)[0]))
  const cues = target.flatMap(cuesOf).sort((a, b) => a.from - b.from)
  const openings = new Map<SpokenCue, SubtitleSentence>()
  let first = 0

  for (const sentence of source.toSorted((a, b) => startOf(a) - startOf(b))) {
    const startMs = startOf(sentence)
    const offsetAt = (index: number): number => (cues[index]?.from ?? Infinity) - startMs
    while (offsetAt(first) < -SHIFT_MS) first++

    let end = first
    while (offsetAt(end) <= SHIFT_MS) end++

    const distanceOf = ({ from }: SpokenCue): number => Math.abs(from - startMs)
    const near = cues.slice(first, end).filter(({ from }) => from === startMs || !exact.has(from))
    const [nearest] = near.toSorted((a, b) => distanceOf(a) - distanceOf(b))
    if (!nearest) continue

    const opening = distanceOf(nearest) === 0 ? nearest : (near.find((cue) => afterFullStop.has(cue)) ?? nearest)
    openings.set(opening, sentence)
    first = cues.indexOf(opening, first) + 1
  }
  return openings
}
