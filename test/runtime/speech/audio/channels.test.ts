import { execa } from 'execa'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { SAMPLE_RATE, wavOf } from '../../../../src/runtime/contracts/index.js'
import { withoutCrosstalk } from '../../../../src/runtime/speech/audio/crosstalk.js'
import { Cutter } from '../../../../src/runtime/speech/audio/cutter.js'
import { chunksOfFile } from '../../../../src/runtime/speech/audio/media-file.js'
import { Project } from '../../../support/project.js'
import {
  amountOf,
  concatenate,
  interleave,
  noise,
  overlay,
  SENTENCES,
  scaled,
  silence,
  speak,
  tone,
} from '../../../support/speech.js'

const voice = speak(SENTENCES[0]!)
const other = speak(SENTENCES[1]!, { voice: 'en-us+f3' })
const seconds = voice.length / SAMPLE_RATE

/** Through a file of the kind that the name says. */
async function mixOf(channels: Int16Array[], name = 'sound.wav') {
  const project = new Project({ 'sound.wav': wavOf(interleave(...channels), channels.length) })
  if (name !== 'sound.wav') await execa('ffmpeg', ['-i', 'sound.wav', name], { cwd: project.root })

  const chunks = []
  for await (const chunk of chunksOfFile(project.workspace(), project.path(name))) chunks.push(chunk)
  return concatenate(...chunks)
}

describe('stereo', () => {
  test('is mixed evenly, also while two people talk at once', async () => {
    const mix = await mixOf([voice, other])

    expect(amountOf(voice, mix)).toBeCloseTo(0.5, 1)
    expect(amountOf(other, mix)).toBeCloseTo(0.5, 1)
  })

  test.each([
    ['wholly', [voice, scaled(voice, -1)], 'sound.wav'],
    ['after lossy coding', [voice, scaled(voice, -1)], 'sound.m4a'],
    ['partly', [scaled(voice, -0.6), voice], 'sound.wav'],
    [
      'under a common hum',
      [voice, scaled(voice, -1)].map((own) => overlay(own, scaled(tone(seconds, 50), 0.3))),
      'sound.wav',
    ],
  ])('that cancels %s keeps its speech', async (_, channels, name) => {
    expect(amountOf(voice, await mixOf(channels, name))).toBeGreaterThan(0.9)
  })

  test('that cancels only in a later part keeps the speech before, in and after it', async () => {
    const pause = silence(31)
    const mix = await mixOf([
      concatenate(voice, pause, voice, silence(other.length / SAMPLE_RATE)),
      concatenate(voice, pause, scaled(voice, -1), other),
    ])

    expect(amountOf(voice, mix)).toBeCloseTo(1, 1)
    expect(Math.abs(amountOf(voice, mix.subarray(voice.length + pause.length)))).toBeGreaterThan(0.9)
    expect(amountOf(other, mix.subarray(-other.length))).toBeGreaterThan(0.45)
  })
})

describe.each([6, 8])('surround sound of %d channels', (count) => {
  const channelsOf = (left: Int16Array, right: Int16Array, centre: Int16Array, rest = silence(0)) =>
    [left, right, centre].concat(Array(count - 3).fill(rest))

  test('favours the centre over louder sides', async () => {
    const music = tone(seconds, 880)
    const mix = await mixOf(channelsOf(music, music, voice, music), 'film.flac')

    expect(amountOf(voice, mix)).toBeCloseTo(1, 1)
    expect(amountOf(music, mix)).toBeLessThan(0.25)
  })

  test.each([1, -1])(
    'keeps speech at the sides when the centre has only hiss (right channel times %d)',
    async (sign) => {
      const mix = await mixOf(channelsOf(voice, scaled(voice, sign), noise(seconds, 0.001)), 'film.flac')
      expect(amountOf(voice, mix)).toBeGreaterThan(0.24)
    },
  )
})

test('several channels are cut into whole frames, wherever the stream is divided', () => {
  const samples = interleave(noise(33), tone(33), silence(33))
  const bytes = new Uint8Array(samples.buffer)

  fc.assert(
    fc.property(fc.nat(bytes.length), (at) => {
      const cutter = new Cutter(3)
      const chunks = [...cutter.push(bytes.subarray(0, at)), ...cutter.push(bytes.subarray(at)), ...cutter.finish()]

      expect(chunks.map(({ length }) => length % 3)).toEqual([0, 0])
      expect(Buffer.compare(new Uint8Array(concatenate(...chunks).buffer), bytes)).toBe(0)
    }),
    { numRuns: 10 },
  )
})

describe('crosstalk', () => {
  const later = (delay: number, samples: Int16Array) => concatenate(silence(delay), samples)
  const separate = (...channels: Int16Array[]) => withoutCrosstalk(interleave(...channels), channels.length)

  test.each([
    [0.3, 0],
    [0.1, 0.01],
    [-0.3, 0.25],
    [0.03, 0.45],
  ])('of strength %d and %d s late is removed, and each voice stays', (gain, delay) => {
    const [first, second] = [voice, later(seconds + 0.5, other)]
    const echoOf = (samples: Int16Array) => later(delay, scaled(samples, gain))
    const [left, right] = separate(
      overlay(first, echoOf(second), noise(10, 0.0005)),
      overlay(second, echoOf(first), noise(10, 0.0005).reverse()),
    )

    expect(Math.min(amountOf(first, left!), amountOf(second, right!))).toBeGreaterThan(0.99)
    expect(Math.max(amountOf(echoOf(second), left!), amountOf(echoOf(first), right!))).toBeLessThan(0.02)
  })

  test.each([1, 0.1])('is not seen in someone who talks at the same time, at %d of the level', (level) => {
    const quiet = scaled(other, level)
    const [left, right] = separate(voice, quiet)

    expect(Math.min(amountOf(voice, left!), amountOf(quiet, right!))).toBeGreaterThan(0.97)
  })

  test('that is as strong as its source stays in the first channel, and a quiet voice in the second is kept', () => {
    const reply = later(seconds + 0.5, scaled(other, 0.2))
    const [left, right] = separate(voice, overlay(scaled(voice, 1.1), reply))

    expect([amountOf(voice, left!), amountOf(voice, right!)]).toEqual([1, 0])
    expect(amountOf(reply, right!)).toBeGreaterThan(0.99)
  })
})
