import fc from 'fast-check'
import { expect, test } from 'vitest'
import { SAMPLE_RATE } from '../../../../src/runtime/contracts/index.js'
import { Cutter, LONGEST_CHUNK } from '../../../../src/runtime/speech/audio/cutter.js'
import { concatenate, narrate, noise, SENTENCES, silence } from '../../../support/speech.js'

function cut(samples: Int16Array, blockBytes = 65_536) {
  const bytes = new Uint8Array(samples.buffer)
  const cutter = new Cutter()
  const chunks = []

  for (let at = 0; at < bytes.length; at += blockBytes) chunks.push(...cutter.push(bytes.subarray(at, at + blockBytes)))
  return [...chunks, ...cutter.finish()]
}

function cutTimes(chunks: Int16Array[]) {
  let samples = 0
  return chunks.slice(0, -1).map(({ length }) => {
    samples += length
    return samples / SAMPLE_RATE
  })
}

const loud = noise(100, 0.3)
const sound = (seconds: number) => loud.slice(0, Math.round(seconds * SAMPLE_RATE))

test('every sample lands in one chunk, however the stream is divided', () => {
  const stretch = fc.tuple(fc.boolean(), fc.integer({ min: 0, max: 35 * SAMPLE_RATE }))

  fc.assert(
    fc.property(
      fc.array(stretch, { maxLength: 5 }),
      fc.integer({ min: 999, max: 3_000_000 }),
      (stretches, blockBytes) => {
        const samples = concatenate(
          ...stretches.map(([isLoud, length]) => (isLoud ? loud.slice(0, length) : new Int16Array(length))),
        )
        const chunks = cut(samples, blockBytes)

        expect(Buffer.from(concatenate(...chunks).buffer).equals(Buffer.from(samples.buffer))).toBe(true)
        expect(chunks.every(({ length }) => length > 0 && length <= LONGEST_CHUNK)).toBe(true)
        expect(cutTimes(chunks)).toEqual(cutTimes(cut(samples)))
      },
    ),
    { numRuns: 25 },
  )
})

test.each([
  ['silence', silence(90)],
  ['steady noise', sound(90)],
])('%s fills its chunks', (_, samples) => {
  expect(cutTimes(cut(samples))[0]).toBeGreaterThan(29.5)
})

test('a real pause wins over a later gap inside a word, and over an earlier, deeper one', () => {
  const samples = concatenate(sound(17), silence(2), sound(7), noise(0.4), sound(3), silence(0.08), sound(10))
  const [time] = cutTimes(cut(samples))

  expect(time).toBeGreaterThan(26.1)
  expect(time).toBeLessThan(26.3)
})

test.each([0, 0.01])('speech is cut between sentences, in chunks close to 30 s (noise at %d)', (amplitude) => {
  const { samples, times } = narrate([...SENTENCES, ...SENTENCES], 0.4)
  const hiss = noise(samples.length / SAMPLE_RATE, amplitude)
  const cuts = cutTimes(cut(samples.map((sample, at) => 0.8 * sample + hiss[at]!)))

  expect(cuts.filter((time) => times.some(({ start, end }) => time > start && time < end))).toEqual([])
  expect(cuts.at(-1)! / cuts.length).toBeGreaterThan(26)
})
