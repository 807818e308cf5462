// Finds the speech in a chunk, from Silero's probabilities.
import { framePowers, SAMPLE_RATE } from '../../../runtime/contracts/index.js'
import { FRAMES_PER_SECOND, type Spectrogram } from './network/spectrogram.js'
import { type SpeechDetector, WINDOW_SAMPLES } from './silero.js'
import { type FrameSpan, joined, totalLength, within } from './spans.js'

export interface DetectedSpeech {
  speech: FrameSpan[]
  /** The spans of which the detector was sure at some point. Music and knocks seldom get so far. */
  certain: FrameSpan[]
}

const FRAMES_PER_WINDOW = (WINDOW_SAMPLES / SAMPLE_RATE) * FRAMES_PER_SECOND
const WINDOWS_A_SECOND = Math.ceil(SAMPLE_RATE / WINDOW_SAMPLES)

/** A sound is speech if it gets this probability for the length of a word. It is Silero's own default. */
const LIKELY = 0.5
/** That speech begins and ends where the probability passes this one. */
const POSSIBLE = 0.25
const CERTAIN = 0.9
/** Below this, Silero has heard nothing that is worth a second try. */
const SLIGHT_DOUBT = 0.02

/** In frames. */
const SHORTEST_WORD = 12

/** Silero needs to hear about this many frames of a word before it answers. */
const ONSET = 5

/** With nothing to go by, Silero takes the first moment of any sound for speech. So it hears a second of it before. */
const WARM_UP_WINDOWS = WINDOWS_A_SECOND

/** Silero misses a faint voice, so sound is raised until the loudest within half a second is at this level. */
const SPEAKING_LEVEL = 0.15
const LEVEL_RADIUS = 16

/** 50 dB. More would only bring up the rounding of the samples. */
const GREATEST_GAIN = 300
const FULL_SCALE = 32_768

/** Longer than the gap before a consonant. */
const QUIET_MOMENT = 30

export async function detectSpeech(detector: SpeechDetector, samples: Int16Array): Promise<DetectedSpeech> {
  const levelled = level(samples)
  const lead = WARM_UP_WINDOWS * WINDOW_SAMPLES
  const input = new Float32Array(lead + levelled.length)
  input.set(levelled.subarray(0, lead))
  input.subarray(0, lead).reverse()
  input.set(levelled, lead)

  const probabilities = await detector(input)
  await hearAfresh(detector, input, probabilities)
  return speechIn(probabilities.subarray(WARM_UP_WINDOWS))
}

/**
 * After some seconds of music, Silero goes on taking a voice over it for more music. So each second that gave it a
 * little doubt is heard again with almost no past, and the higher probability counts.
 */
async function hearAfresh(detector: SpeechDetector, input: Float32Array, probabilities: Float32Array): Promise<void> {
  const lead = WARM_UP_WINDOWS / 2

  for (let first = WARM_UP_WINDOWS; first < probabilities.length; first += WINDOWS_A_SECOND) {
    const second = probabilities.subarray(first, first + WINDOWS_A_SECOND)
    const isMostlySpeech = second.filter((probability) => probability >= POSSIBLE).length > second.length / 2
    if (isMostlySpeech || Math.max(...second) < SLIGHT_DOUBT) continue

    const fresh = await detector(
      input.subarray((first - lead) * WINDOW_SAMPLES, (first + second.length) * WINDOW_SAMPLES),
    )
    second.set(second.map((probability, window) => Math.max(probability, fresh[lead + window] ?? 0)))
  }
}

function speechIn(probabilities: Float32Array): DetectedSpeech {
  const reaching = (threshold: number): FrameSpan[] => spansAbove(probabilities, threshold)
  const [possible, likely, certain] = [reaching(POSSIBLE), reaching(LIKELY), reaching(CERTAIN)]

  // A faint word does not stand alone, so each sound is judged together with those right beside it.
  const utterances = joined(possible, QUIET_MOMENT).filter((span) => totalLength(within(likely, span)) >= SHORTEST_WORD)
  const sounds = utterances.flatMap((span) => within(possible, span))
  const speech = joined(
    sounds.map(({ start, end }) => ({ start: Math.max(0, start - ONSET), end })),
    1,
  )

  return { speech, certain: speech.filter((span) => within(certain, span).length > 0) }
}

function spansAbove(probabilities: Float32Array, threshold: number): FrameSpan[] {
  const frameOf = (window: number): number => Math.round(window * FRAMES_PER_WINDOW)
  const windows = [...probabilities.keys()].filter((window) => (probabilities[window] as number) >= threshold)

  return joined(
    windows.map((window) => ({ start: frameOf(window), end: frameOf(window + 1) })),
    1,
  )
}

/** The samples from -1 to 1, with each quiet passage as loud as ordinary speech. */
function level(samples: Int16Array): Float32Array {
  const powers = framePowers(samples, WINDOW_SAMPLES)
  const gainAt = (window: number): number => {
    const loudest = Math.max(0, ...powers.subarray(Math.max(0, window - LEVEL_RADIUS), window + LEVEL_RADIUS + 1))
    return Math.min(GREATEST_GAIN, Math.max(1, (SPEAKING_LEVEL * FULL_SCALE) / Math.sqrt(loudest))) / FULL_SCALE
  }

  const levelled = new Float32Array(samples)
  for (let start = 0; start < samples.length; start += WINDOW_SAMPLES) {
    const gain = gainAt(start / WINDOW_SAMPLES)
    // A sudden change would sound like a click.
    const slope = (gainAt(start / WINDOW_SAMPLES + 1) - gain) / WINDOW_SAMPLES
    const end = Math.min(samples.length, start + WINDOW_SAMPLES)

    for (let index = start; index < end; index++) {
      levelled[index] = (samples[index] as number) * (gain + slope * (index - start))
    }
  }
  return levelled
}

/** The middle of the quietest moment within the bounds, where a cut is least likely to split a word. */
export function quietestFrame({ power, bands, frames }: Spectrogram, bounds: FrameSpan): number {
  let quietest = { frame: bounds.start, level: Number.POSITIVE_INFINITY }

  for (let frame = bounds.start; frame + QUIET_MOMENT <= bounds.end; frame++) {
    let level = 0
    for (let band = 0; band < bands; band++) {
      for (let offset = 0; offset < QUIET_MOMENT; offset++) level += power[band * frames + frame + offset] ?? 0
    }

    if (level < quietest.level) quietest = { frame: frame + QUIET_MOMENT / 2, level }
  }

  return quietest.frame
}
