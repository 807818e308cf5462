// In a call or a room, each channel also holds the other voices, fainter and often later. They must not be heard twice.
import { framePowers, SAMPLE_RATE } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import { channelOf } from './mixer.js'

/** Times below are in frames of 20 ms. */
const FRAME = SAMPLE_RATE / 50
const LONGEST_DELAY = 30
/** A shorter stretch is a dip between the channel's own words. */
const SHORTEST_ECHO = 20
/** Left untouched beside the channel's own speech, whose words begin and end softly. */
const EDGE = 4
/** A room rings on: by this share of the power in each frame, and to 30 dB below the loudest. */
const RINGING = { decay: 0.7, least: 0.001 }

/** An echo is measured where its source is within 20 dB of its loudest. */
const LOUD_SHARE = 0.01
/** An echo seldom falls further below its usual strength. Where the channel does, there is no such echo. */
const DEEPEST_DIP = 4
/** A voice is the channel's own if it has this many times the power of the echo, or of the noise. */
const ABOVE = { echo: 16, noise: 4 }
/** What has half the power of its supposed source is no echo. */
const STRONGEST_ECHO = 0.5
/** How closely an echo's loudness follows that of its source, at least. */
const LEAST_CORRELATION = 0.6

interface Echo {
  delay: number
  /** The share of its source's power that it stays under. */
  share: number
}

/** A later channel that only repeats an earlier one is silenced as its echo, so the words are heard once. */
const COPY: Echo = { delay: 0, share: 1 / STRONGEST_ECHO }

interface Stretch {
  from: number
  to: number
}

/** Each channel's samples, with silence wherever it holds only what another channel has. */
export function withoutCrosstalk(interleaved: Int16Array, channels: number): Int16Array[] {
  const voices = Array.from({ length: channels }, (_, channel) => channelOf(interleaved, channel, channels))
  const powers = voices.map((samples) => Array.from(framePowers(samples, FRAME), (power) => power + 1))

  return voices.map((samples, channel) => {
    const own = powers[channel] ?? []

    for (const [other, source] of powers.entries()) {
      if (other === channel) continue

      const echo = other < channel && isCopy(own, source) ? COPY : measureEcho(own, source)
      for (const { from, to } of echoesIn(own, source, echo)) samples.fill(0, from * FRAME, to * FRAME)
    }
    return samples
  })
}

/** Too close to the other in power to be taken for its echo, as when one voice is in the middle. */
function isCopy(own: readonly number[], other: readonly number[]): boolean {
  const differences = own.map((power, frame) => Math.abs(power - (other[frame] ?? 0)))
  const share = (1 - STRONGEST_ECHO) / (1 + STRONGEST_ECHO)

  return sum(differences, Number) < share * (sum(own, Number) + sum(other, Number))
}

function echoesIn(own: readonly number[], source: readonly number[], { delay, share }: Echo): Stretch[] {
  const delayed = own.map((_, frame) => source[frame - delay] ?? 1)
  const noise = ABOVE.noise * quantile(own, 0.1)

  const isAbove = ringing(delayed).map((power, frame) => (own[frame] ?? 0) > Math.max(noise, share * power))
  // One frame alone is a click, or a sharp consonant in the echo.
  const speaking = isAbove.flatMap((above, frame) =>
    above && (isAbove[frame - 1] || isAbove[frame + 1]) ? [frame] : [],
  )
  const between = [...speaking, Infinity].map((next, index) => ({
    from: (speaking[index - 1] ?? -Infinity) + 1,
    to: next,
  }))

  return between
    .filter(({ from, to }) => to - from >= SHORTEST_ECHO)
    .map(({ from, to }) => ({ from: Math.max(0, from + EDGE), to: to - EDGE }))
    .filter(({ from, to }) => to > from && follows(own.slice(from, to), delayed.slice(from, to)))
}

/** An echo is there whenever its source is loud, so it is the low end of their ratio. The true delay lifts that most. */
function measureEcho(own: readonly number[], source: readonly number[]): Echo {
  const threshold = LOUD_SHARE * quantile(source, 1)
  const loud = source.slice(0, -LONGEST_DELAY).flatMap((power, frame) => {
    // What follows a louder sound in this channel may be the echo of that, and no source at all.
    const before = Math.max(...own.slice(Math.max(0, frame - LONGEST_DELAY), frame + 1))
    return power > Math.max(threshold, STRONGEST_ECHO * before) ? [{ power, frame }] : []
  })

  const candidates = Array.from({ length: LONGEST_DELAY + 1 }, (_, delay) => {
    const ratios = loud.map(({ power, frame }) => (own[frame + delay] ?? 0) / power)
    return { delay, gain: Math.min(quantile(ratios, 0.2), DEEPEST_DIP * quantile(ratios, 0.05)) }
  })
  const { delay, gain } = candidates.reduce((best, candidate) => (candidate.gain > best.gain ? candidate : best))

  return { delay, share: Math.min(STRONGEST_ECHO, ABOVE.echo * gain) }
}

/** The most that each frame's echo can draw on. The delay is known only to a frame. */
function ringing(powers: readonly number[]): number[] {
  const least = RINGING.least * quantile(powers, 1)
  let held = 0

  return powers.map((power, frame) => {
    held = Math.max(held * RINGING.decay, powers[frame - 1] ?? 0, power, powers[frame + 1] ?? 0, least)
    return held
  })
}

/** Tells an echo from a quiet speaker who talks at the same time. */
function follows(own: readonly number[], source: readonly number[]): boolean {
  const [ours, theirs] = [deviations(own), deviations(source)]
  const product = (left: number[], right: number[]): number =>
    left.reduce((total, value, index) => total + value * (right[index] ?? 0), 0)

  return product(ours, theirs) > LEAST_CORRELATION * Math.sqrt(product(ours, ours) * product(theirs, theirs))
}

/** Of loudness, from its mean. The cube root of power is close to what people hear. */
function deviations(powers: readonly number[]): number[] {
  const mean = sum(powers, Math.cbrt) / powers.length
  return powers.map((power) => Math.cbrt(power) - mean)
}

function quantile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))] ?? 0
}
