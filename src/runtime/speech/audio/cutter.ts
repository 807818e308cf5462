// Cuts a stream of samples into chunks at pauses. Whisper's cost is by the chunk, so a late pause beats an early one.
import { framePowers, SAMPLE_RATE } from '../../contracts/index.js'

export const LONGEST_CHUNK = 30 * SAMPLE_RATE
const EARLIEST_CUT = 15 * SAMPLE_RATE

const FRAME = SAMPLE_RATE / 100
/** Half the width, in frames, of the windows around a cut. The wide one tells a pause from the hush before a "t". */
const WIDE = 15
const NARROW = 4
/** All that is this far below the chunk's mean power counts as equally silent. */
const SILENT_SHARE = 10 ** (-30 / 10)
/** How much quieter a pause must be, to be worth a chunk that is a second shorter. */
const DECIBELS_A_SECOND = 1

/** The sample, from `earliest` to `latest`, at which a cut does least harm. */
export function findPause(samples: Int16Array, earliest: number, latest: number, channels = 1): number {
  const powers = framePowers(samples, FRAME * channels)
  const totals = new Float64Array(powers.length + 1)
  for (let frame = 0; frame < powers.length; frame++) totals[frame + 1] = (totals[frame] ?? 0) + (powers[frame] ?? 0)

  const silent = ((totals.at(-1) ?? 0) / Math.max(1, powers.length)) * SILENT_SHARE || 1
  const decibelsAround = (frame: number, reach: number): number => {
    const [from, to] = [Math.max(0, frame - reach), Math.min(powers.length, frame + reach)]
    return 10 * Math.log10(Math.max(silent, ((totals[to] ?? 0) - (totals[from] ?? 0)) / (to - from)))
  }

  let best = { cut: latest, cost: Infinity }
  for (let frame = Math.floor(latest / FRAME); frame * FRAME >= earliest; frame--) {
    const loudness = (decibelsAround(frame, WIDE) + decibelsAround(frame, NARROW)) / 2
    const cost = loudness + (DECIBELS_A_SECOND * (latest - frame * FRAME)) / SAMPLE_RATE
    if (cost < best.cost) best = { cut: frame * FRAME, cost }
  }
  return best.cut
}

/** Every sample ends up in exactly one chunk, wherever the stream happens to be divided. */
export class Cutter {
  readonly #channels: number
  readonly #samples: Int16Array
  readonly #bytes: Uint8Array
  #filled = 0

  /** Several channels are interleaved, and are cut where all of them pause. */
  constructor(channels = 1) {
    this.#channels = channels
    // It looks a little past the longest chunk, to judge a cut at its very end.
    this.#samples = new Int16Array((LONGEST_CHUNK + WIDE * FRAME) * channels)
    this.#bytes = new Uint8Array(this.#samples.buffer)
  }

  /** The bytes that are in no chunk yet. */
  get pending(): Uint8Array {
    return this.#bytes.subarray(0, this.#filled)
  }

  /** Yields the chunks that these bytes complete. By then, `pending` is what follows the chunk. */
  *push(bytes: Uint8Array): Generator<Int16Array> {
    for (let offset = 0; offset < bytes.length; ) {
      const part = bytes.subarray(offset, offset + this.#bytes.length - this.#filled)
      this.#bytes.set(part, this.#filled)
      this.#filled += part.length
      offset += part.length

      if (this.#filled === this.#bytes.length) yield this.#take()
    }
  }

  *finish(): Generator<Int16Array> {
    while (this.#filled >= 2 * this.#channels) yield this.#take()
  }

  #take(): Int16Array {
    const channels = this.#channels
    const length = Math.floor(this.#filled / 2 / channels)
    const held = this.#samples.subarray(0, length * channels)
    const cut = length > LONGEST_CHUNK ? findPause(held, EARLIEST_CUT, LONGEST_CHUNK, channels) : length
    const chunk = held.slice(0, cut * channels)

    this.#bytes.copyWithin(0, chunk.byteLength, this.#filled)
    this.#filled -= chunk.byteLength
    return chunk
  }
}
