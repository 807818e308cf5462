import fc from 'fast-check'
import { expect, test } from 'vitest'
import { placeOnSpeech } from '../../../src/plugins/transcription/word-times.js'
import { SAMPLE_RATE } from '../../../src/runtime/contracts/index.js'
import { concatenate, silence, speak, tone } from '../../support/speech.js'

/** Sounds of these lengths, with two seconds of silence around each. */
const bursts = (...seconds: number[]) =>
  concatenate(silence(2), ...seconds.flatMap((length) => [tone(length), silence(2)]))

test('a long pause inside a sentence is left without text', () => {
  const parts = ['When the votes were counted,', 'our oldest volunteer had won.']
  const [first, second] = parts.map((part) => speak(part))
  const segments = placeOnSpeech(parts.join(' '), concatenate(silence(3), first!, silence(4), second!, silence(5)))

  expect(segments).toMatchObject([
    { text: parts[0], start: expect.closeTo(3, 0) },
    { text: parts[1], start: expect.closeTo(7 + first!.length / SAMPLE_RATE, 0) },
  ])
})

test.each([
  [['你好。', '今天天气很好。'], ''],
  [['Ça va ?', 'Très bien, merci.'], ' '],
  [['Dr. Lee?', 'She has just left.'], ' '],
])('%j are two sentences', (sentences, space) => {
  expect(placeOnSpeech(sentences.join(space), bursts(0.4, 0.9))).toMatchObject([
    { text: sentences[0], start: expect.closeTo(2, 1) },
    { text: sentences[1], start: expect.closeTo(4.4, 1) },
  ])
})

test('any text comes back whole, in order and within the chunk', () => {
  const sounds = [silence(1), bursts(0.2), bursts(0.9, 0.2, 0.5)]
  const unit = fc.constantFrom('a', 'word', ' ', '. ', ', ', '?', '\n', '語', '。', '12', '«')

  fc.assert(
    fc.property(fc.string({ unit, maxLength: 60 }), fc.constantFrom(...sounds), (text, samples) => {
      const segments = placeOnSpeech(text, samples)
      const times = segments.flatMap(({ start, end }) => [start, end]).map((time) => Math.round(time * 1000))

      expect(
        segments
          .map((segment) => segment.text)
          .join('')
          .replace(/\s/g, ''),
      ).toBe(text.replace(/\s/g, ''))
      expect(times).toEqual(times.toSorted((a, b) => a - b))
      expect(times.every((time) => time >= 0 && time <= (1000 * samples.length) / SAMPLE_RATE)).toBe(true)
    }),
    { numRuns: 40 },
  )
})
