// Runs the real detector, which needs no Whisper.
import { beforeAll, expect, it } from 'vitest'
import { loadOnnxRuntime } from '../../../../src/plugins/embedded/onnx-runtime.js'
import { SIZES } from '../../../../src/plugins/transcription/whisper/models.js'
import { loadSpeechDetector, type SpeechDetector } from '../../../../src/plugins/transcription/whisper/silero.js'
import { extent, totalLength, within } from '../../../../src/plugins/transcription/whisper/spans.js'
import { detectSpeech } from '../../../../src/plugins/transcription/whisper/speech-detection.js'
import { concatenate, noise, SENTENCES, silence, speak, tune } from '../../../support/speech.js'
import { models, NEVER } from './engine.js'

const voice = speak(SENTENCES[0]!)
const spoken = voice.length / 160

let detector: SpeechDetector

beforeAll(async () => {
  const { packages } = await models.ensure(SIZES[0]!, NEVER)
  detector = await loadSpeechDetector(loadOnnxRuntime(packages), packages)
})

const mix = (first: Int16Array, second: Int16Array, gain: number) =>
  first.map((sample, index) => sample / 2 + (gain * (second[index] ?? 0)) / 2)

it('finds a voice that begins over music, and nothing in the music around it', async () => {
  const { certain } = await detectSpeech(detector, mix(tune(20), concatenate(silence(10), voice), 1))
  const { start, end } = extent(certain)

  expect(Math.abs(start - 1000)).toBeLessThan(30)
  expect(Math.abs(end - 1000 - spoken)).toBeLessThan(50)
})

it('finds a voice that is 40 dB fainter than the one before', async () => {
  const faint = mix(noise(6, 0.0001), voice, 0.02)
  const { speech } = await detectSpeech(detector, concatenate(voice, silence(1), faint))

  expect(totalLength(within(speech, { start: spoken + 100, end: 2 * spoken + 100 }))).toBeGreaterThan(0.7 * spoken)
})

it.each([
  ['music', tune(30)],
  ['silence', silence(3)],
  ['less than one window', noise(0.01, 0.5)],
])('is sure of no speech in %s', async (_, samples) => {
  expect((await detectSpeech(detector, samples)).certain).toEqual([])
})
