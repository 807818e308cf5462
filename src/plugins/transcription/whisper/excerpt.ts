import type { Spectrogram } from './network/spectrogram.js'
import { type FrameSpan, joined } from './spans.js'

/** Frames kept on each side of a sound, for the faint beginnings and ends of words. */
const MARGIN = 25

/** Whisper hears eight powers of ten below the loudest value. */
const DYNAMIC_RANGE = 8

/** The logarithm of the loudest value in ordinary speech. Quieter audio is raised to it. */
const ORDINARY_PEAK = 1

/** Below the rounding of any recording. Samples of zero have no logarithm. */
const SILENT = -20

/** 15 dB below the loudest, which is more than one voice varies. */
const FAINT = 1.5

/** The speech in a stretch of audio with its long pauses shortened, so that the encoder has less to do. */
export class Excerpt {
  /** The frame of the spectrogram that each frame of the excerpt comes from. */
  readonly #sources: number[] = []
  readonly #utterances: FrameSpan[]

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
    this.#utterances = joined(speech, MARGIN).map((span) => this.framesOf(span))
  }

  get frames(): number {
    return this.#sources.length
  }

  /** Where a frame of the excerpt lies in the spectrogram. One past the end counts as the end. */
  source(frame: number): number {
    return this.#sources[frame] ?? (this.#sources.at(-1) ?? 0) + 1
  }

  /** The frames of the excerpt that come from a span of the spectrogram. */
  framesOf({ start, end }: FrameSpan): FrameSpan {
    const framesBefore = (source: number): number => this.#sources.findLastIndex((frame) => frame < source) + 1
    return { start: framesBefore(start), end: framesBefore(end) }
  }

  /** The encoder's input: logarithms of power, padded with silence to `length` frames. */
  features(length: number): Float32Array {
    const { power, bands, frames } = this.spectrogram
    const sources = this.#sources
    const features = new Float32Array(bands * length).fill(Number.NEGATIVE_INFINITY)
    const peaks = new Float32Array(sources.length).fill(Number.NEGATIVE_INFINITY)

    for (let band = 0; band < bands; band++) {
      for (let frame = 0; frame < sources.length; frame++) {
        const level = Math.log(power[band * frames + (sources[frame] ?? 0)] ?? 0) * Math.LOG10E
        features[band * length + frame] = level
        if (level > (peaks[frame] as number)) peaks[frame] = level
      }
    }

    const peak = Math.max(ORDINARY_PEAK, ...peaks)
    const gains = this.#gains(peaks, peak)
    const floor = peak - DYNAMIC_RANGE

    for (let index = 0; index < features.length; index++) {
      const level = (features[index] as number) + (gains[index % length] ?? 0)
      features[index] = (Math.max(level, floor) + 4) / 4
    }

    return features
  }

  /** What raises the loudest frame to the `peak`, and each faint utterance too: Whisper takes that for background. */
  #gains(peaks: Float32Array, peak: number): Float32Array {
    const loudest = Math.max(SILENT, ...peaks)
    const gains = new Float32Array(peaks.length).fill(peak - loudest)

    for (const { start, end } of this.#utterances) {
      const own = Math.max(...peaks.subarray(start, end))
      const shortfall = loudest - own
      if (shortfall > FAINT && shortfall < DYNAMIC_RANGE) gains.fill(peak - own, start, end)
    }
    return gains
  }
}
