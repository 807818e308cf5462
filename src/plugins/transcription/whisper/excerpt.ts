import type { Spectrogram } from './network/spectrogram.js'
import type { FrameSpan } from './spans.js'

/** Frames kept on each side of a sound, for the faint beginnings and ends of words. */
const MARGIN = 25

/** Whisper hears eight powers of ten below the loudest value. */
const DYNAMIC_RANGE = 8

/** The logarithm of the loudest value in ordinary speech. Quieter audio is raised to it. */
const ORDINARY_PEAK = 1

/** The speech in a stretch of audio with its long pauses shortened, so that the encoder has less to do. */
export class Excerpt {
  /** The frame of the spectrogram that each frame of the excerpt comes from. */
  readonly #sources: number[] = []

  constructor(
    private readonly spectrogram: Spectrogram,
    speech: FrameSpan[],
    bounds: FrameSpan,
  ) {
    let next = bounds.start

    for (const { start, end } of speech) {
      const stop = Math.min(end + MARGIN, bounds.end)
      for (next = Math.max(next, start - MARGIN); next < stop; next++) this.#sources.push(next)
    }
  }

  get frames(): number {
    return this.#sources.length
  }

  /** Where a frame of the excerpt lies in the spectrogram. One past the end counts as the end. */
  source(frame: number): number {
    return this.#sources[frame] ?? (this.#sources.at(-1) ?? 0) + 1
  }

  /** The encoder's input: logarithms of power, padded with silence to `length` frames. */
  features(length: number): Float32Array {
    const { power, bands, frames } = this.spectrogram
    const sources = this.#sources
    const features = new Float32Array(bands * length).fill(Number.NEGATIVE_INFINITY)
    let peak = Number.NEGATIVE_INFINITY

    for (let band = 0; band < bands; band++) {
      for (let frame = 0; frame < sources.length; frame++) {
        const level = Math.log(power[band * frames + (sources[frame] ?? 0)] ?? 0) * Math.LOG10E
        features[band * length + frame] = level
        if (level > peak) peak = level
      }
    }

    const floor = peak - DYNAMIC_RANGE
    const gain = Math.max(0, ORDINARY_PEAK - peak)
    for (let index = 0; index < features.length; index++) {
      features[index] = (Math.max(features[index] ?? floor, floor) + gain + 4) / 4
    }

    return features
  }
}
