// Makes one channel of several. A plain mean loses speech where channels cancel, or where music surrounds it.
import { SAMPLE_RATE } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'

/** The mix is chosen afresh for each block of this many samples a channel. */
export const MIXED_BLOCK = SAMPLE_RATE / 4
const FADE = SAMPLE_RATE / 100

/** Powers are measured above some 200 Hz, so that hum and rumble do not hide what happens to speech. */
const LOW_PASS = 0.075
/** The sum of unrelated channels has all of their power. With less than this share, they cancel. */
const CANCELLING_SHARE = 0.7
/** Cancelling shows only while someone speaks, so the choice outlasts a pause. */
const CANCELLING_BLOCKS = 16
/** How much more power another channel needs, to take the place of the one that is heard alone. */
const TAKEOVER = 2

/** The centre is favoured while its recent peak is within 20 dB of the loudest other channel. */
const CENTRE_SHARE = 0.01
/** That peak falls by 8 dB a second. */
const CENTRE_DECAY = 10 ** -0.2
/** A voice from one side stays audible beside a favoured centre. */
const SIDE_WEIGHT = 0.03

export class Mixer {
  readonly #channels: number[]
  readonly #centre: number | undefined
  #weights: number[] | undefined
  #centrePeak = 0
  #alone = { channel: 0, blocksLeft: 0 }

  constructor(channels: number, centre?: number) {
    this.#channels = Array.from({ length: channels }, (_, channel) => channel)
    this.#centre = centre
  }

  /** Takes interleaved samples. The result depends on where the blocks begin. */
  mix(block: Int16Array): Int16Array {
    const { length: channels } = this.#channels
    const weights = this.#weigh(block)
    const earlier = this.#weights ?? weights
    const mixed = new Int16Array(Math.floor(block.length / channels))

    for (let frame = 0, index = 0; frame < mixed.length; frame++) {
      const fading = Math.max(0, 1 - frame / FADE)
      let sample = 0

      for (let channel = 0; channel < channels; channel++) {
        const weight = (weights[channel] as number) * (1 - fading) + (earlier[channel] as number) * fading
        sample += weight * (block[index++] as number)
      }
      mixed[frame] = Math.max(-32_768, Math.min(32_767, Math.round(sample)))
    }

    this.#weights = weights
    return mixed
  }

  #weigh(block: Int16Array): number[] {
    const { energies, energyOfSum } = measure(block, this.#channels.length)
    const energyOf = (channel: number): number => energies[channel] ?? 0
    const sides = this.#channels.filter((channel) => channel !== this.#centre)
    const loudest = sides.reduce((best, channel) => (energyOf(channel) > energyOf(best) ? channel : best))

    const alone = this.#alone
    const cancels = energyOfSum < CANCELLING_SHARE * sum(this.#channels, energyOf)
    alone.blocksLeft = cancels ? CANCELLING_BLOCKS : Math.max(0, alone.blocksLeft - 1)
    if (energyOf(loudest) > TAKEOVER * energyOf(alone.channel)) alone.channel = loudest

    if (this.#centre !== undefined) {
      this.#centrePeak = Math.max(energyOf(this.#centre), this.#centrePeak * CENTRE_DECAY)
      if (this.#centrePeak > CENTRE_SHARE * energyOf(loudest))
        return this.#channels.map((channel) => (channel === this.#centre ? 1 : SIDE_WEIGHT))
    }

    if (alone.blocksLeft > 0) return this.#channels.map((channel) => (channel === alone.channel ? 1 : 0))
    return this.#channels.map(() => 1 / this.#channels.length)
  }
}

/** The samples of one channel, counted from 0. */
export function channelOf(interleaved: Int16Array, channel: number, channels: number): Int16Array {
  const samples = new Int16Array(Math.floor(interleaved.length / channels))
  for (let frame = 0; frame < samples.length; frame++)
    samples[frame] = interleaved[frame * channels + channel] as number
  return samples
}

/** A whole chunk as one channel. */
export function mixChunk(interleaved: Int16Array, channels: number): Int16Array {
  if (channels === 1) return interleaved

  const mixer = new Mixer(channels)
  const mixed = new Int16Array(interleaved.length / channels)

  for (let frame = 0; frame < mixed.length; frame += MIXED_BLOCK) {
    mixed.set(mixer.mix(interleaved.subarray(frame * channels, (frame + MIXED_BLOCK) * channels)), frame)
  }
  return mixed
}

function measure(block: Int16Array, channels: number): { energies: Float64Array; energyOfSum: number } {
  const energies = new Float64Array(channels)
  const lows = Float64Array.from(block.subarray(0, channels))
  let energyOfSum = 0

  for (let index = 0; index + channels <= block.length; ) {
    let together = 0

    for (let channel = 0; channel < channels; channel++) {
      const high = (block[index++] as number) - (lows[channel] as number)
      lows[channel] = (lows[channel] as number) + LOW_PASS * high
      energies[channel] = (energies[channel] as number) + high * high
      together += high
    }
    energyOfSum += together * together
  }
  return { energies, energyOfSum }
}
