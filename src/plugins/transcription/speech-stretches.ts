// Finds where a hosted engine's words may lie in a chunk. It goes by loudness, so that no model has to be downloaded.
import { SAMPLE_RATE, type Segment } from '../../runtime/contracts/index.js'
import { detectSound } from './sound-detection.js'
import type { Spectrogram } from './whisper/network/spectrogram.js'

const FRAMES_PER_SECOND = 100
const FRAME = SAMPLE_RATE / FRAMES_PER_SECOND
/** The middles of bands that cover the voice, in hertz. */
const BANDS = [200, 450, 750, 1100, 1600, 2400, 3600, 5500]
const FILTER_QUALITY = 3
/** In seconds. Shorter gaps occur inside words. */
const SHORTEST_PAUSE = 0.15

/** The stretches between pauses, in seconds. */
export function speechStretches(samples: Int16Array): Pick<Segment, 'start' | 'end'>[] {
  const stretches: Pick<Segment, 'start' | 'end'>[] = []

  for (const span of detectSound(coarseSpectrogram(samples))) {
    const [start, end] = [span.start / FRAMES_PER_SECOND, span.end / FRAMES_PER_SECOND]
    const last = stretches.at(-1)

    if (last && start - last.end < SHORTEST_PAUSE) last.end = end
    else stretches.push({ start, end })
  }
  return stretches
}

/** The power that comes through a two-pole band-pass filter for each band. */
function coarseSpectrogram(samples: Int16Array): Spectrogram {
  const frames = Math.floor(samples.length / FRAME)
  const power = new Float32Array(BANDS.length * frames)

  for (const [band, hertz] of BANDS.entries()) {
    const angle = (2 * Math.PI * hertz) / SAMPLE_RATE
    const width = Math.sin(angle) / (2 * FILTER_QUALITY)
    const feedback = 2 * Math.cos(angle)
    let last = 0
    let beforeLast = 0

    for (let index = 2; index < frames * FRAME; index++) {
      const change = ((samples[index] as number) - (samples[index - 2] as number)) / 2 ** 15
      const filtered = (width * change + feedback * last - (1 - width) * beforeLast) / (1 + width)
      const cell = band * frames + Math.floor(index / FRAME)

      power[cell] = (power[cell] as number) + filtered ** 2 / FRAME
      beforeLast = last
      last = filtered
    }
  }
  return { power, bands: BANDS.length, frames }
}
