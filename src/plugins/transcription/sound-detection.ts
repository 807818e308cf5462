// Finds the sound that may be speech. Speech rises and falls several times a second, while silence, hiss, hum and tones
// hold steady. So each frame is compared with the steady level around it, never with a fixed loudness, and quiet
// speech counts as much as loud.
import type { Spectrogram } from './whisper/network/spectrogram.js'
import type { FrameSpan } from './whisper/spans.js'

const BAND_GROUPS = 8
const SMOOTHING_RADIUS = 2

/** A level held for twice this many frames is background. */
const STEADY_RADIUS = 60

/** Ratios of power to the background: the first begins a sound, and the second keeps it going. */
const CLEAR_RISE = 8
const FAINT_RISE = 3

/** The power of rounding noise in 16-bit audio, with some margin. */
const INAUDIBLE = 1e-9

/** A band this far below the loudest one holds only what leaks from it. */
const LEAKAGE = 1e-4

/** A sound must be clear for this many frames, which a click is not. */
const SHORTEST_SOUND = 9

export function detectSound(spectrogram: Spectrogram): FrameSpan[] {
  const rise = riseAboveBackground(spectrogram)
  const spans: FrameSpan[] = []
  let start = 0
  let clearFrames = 0

  for (let frame = 0; frame <= rise.length; frame++) {
    const ratio = rise[frame] ?? 0
    if (ratio >= CLEAR_RISE) clearFrames++
    if (ratio >= FAINT_RISE) continue

    if (clearFrames >= SHORTEST_SOUND) spans.push({ start, end: frame })
    start = frame + 1
    clearFrames = 0
  }

  return spans
}

/** For each frame, the highest ratio of any group of bands to its own background. */
function riseAboveBackground(spectrogram: Spectrogram): Float32Array {
  const groups = Array.from({ length: BAND_GROUPS }, (_, group) => groupLevels(spectrogram, group))
  const loudest = groups.reduce((left, right) => left.map((level, frame) => Math.max(level, right[frame] ?? 0)))
  const rise = new Float32Array(spectrogram.frames)

  for (const levels of groups) {
    // The local maximum of the local minima, which unlike an average stays exact at a steady sound's edges.
    const background = slide(slide(levels, Math.min), Math.max)

    for (let frame = 0; frame < rise.length; frame++) {
      const floor = Math.max(background[frame] ?? 0, (loudest[frame] ?? 0) * LEAKAGE, INAUDIBLE)
      rise[frame] = Math.max(rise[frame] ?? 0, (levels[frame] ?? 0) / floor)
    }
  }

  return rise
}

function groupLevels({ power, bands, frames }: Spectrogram, group: number): Float32Array {
  const size = bands / BAND_GROUPS
  const sums = new Float32Array(frames)

  for (let band = group * size; band < (group + 1) * size; band++) {
    for (let frame = 0; frame < frames; frame++) sums[frame] = (sums[frame] ?? 0) + (power[band * frames + frame] ?? 0)
  }

  return sums.map((_, frame) => {
    const first = Math.max(0, frame - SMOOTHING_RADIUS)
    const last = Math.min(frames - 1, frame + SMOOTHING_RADIUS)
    let sum = 0
    for (let near = first; near <= last; near++) sum += sums[near] ?? 0

    return sum / ((last - first + 1) * size)
  })
}

/** The extreme of the levels within STEADY_RADIUS of each frame, found by widening the reach threefold each pass. */
function slide(levels: Float32Array, pick: (...values: number[]) => number): Float32Array {
  const last = levels.length - 1
  let result = levels

  for (let reach = 0; reach < STEADY_RADIUS; ) {
    const step = Math.min(2 * reach + 1, STEADY_RADIUS - reach)
    const source = result

    result = source.map((level, at) =>
      pick(source[Math.max(0, at - step)] ?? level, level, source[Math.min(last, at + step)] ?? level),
    )
    reach += step
  }

  return result
}
