import fc from 'fast-check'
import { expect, it } from 'vitest'
import type { Vocabulary } from '../../../../src/plugins/transcription/whisper/vocabulary.js'
import { placeWords, wordsOf } from '../../../../src/plugins/transcription/whisper/words.js'
import { narrate } from '../../../support/speech.js'
import { engineForTest, NEVER } from './engine.js'

/** Each token lasts ten frames and has a probability of a half. */
function wordsFrom(spellings: (string | Uint8Array)[]) {
  const decode = (tokens: number[]) => Buffer.concat(tokens.map((token) => Buffer.from(spellings[token]!))).toString()
  const tokens = spellings.map((_, token) => ({ token, start: token * 10, end: token * 10 + 10, probability: 0.5 }))

  return wordsOf(tokens, { decode } as Vocabulary)
}

it('joins tokens into words, whose times and confidence leave out the punctuation', () => {
  expect(wordsFrom([' «', 'Bon', 'jour', ',', ' toi', ' !'])).toEqual([
    { text: '«Bonjour, ', start: 10, end: 30, confidence: 0.25 },
    { text: 'toi !', start: 40, end: 50, confidence: 0.5 },
  ])
})

it('finds the words of a language without spaces, in tokens that split a character or hold two words', () => {
  const cat = Buffer.from('猫')

  expect(wordsFrom(['私は', cat.subarray(0, 2), cat.subarray(2), 'です', '。'])).toEqual([
    { text: '私', start: 0, end: 5, confidence: 0.5 },
    { text: 'は', start: 5, end: 10, confidence: 0.5 },
    { text: '猫', start: 10, end: 30, confidence: 0.25 },
    { text: 'です。', start: 30, end: 40, confidence: 0.5 },
  ])
})

it('loses no text and keeps words in order, however the bytes are divided', () => {
  const text = fc.string({ unit: fc.constantFrom(' ', 'a', 'é', '.', '?', '猫', 'は', 'ก', '𠮷', '🙂') })

  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 5 }), (text, size) => {
      const bytes = Buffer.from(text)
      const count = Math.ceil(bytes.length / size)
      const words = wordsFrom(Array.from({ length: count }, (_, at) => bytes.subarray(at * size, at * size + size)))
      const times = words.flatMap(({ start, end }) => [start, end])

      expect(words.map((word) => word.text).join('')).toBe(text.trimStart())
      expect(times).toEqual(times.toSorted((a, b) => a - b))
    }),
  )
})

it('takes words back across a shortened pause, and leaves none lying over it', () => {
  const source = (frame: number) => (frame < 125 ? frame : frame + 400)
  const speech = [
    { start: 0, end: 40 },
    { start: 45, end: 100 },
    { start: 550, end: 650 },
  ]
  const word = (start: number, end: number) => ({ text: 'word', start, end, confidence: 1 })

  expect(placeWords([word(20, 90), word(90, 200), word(200, 270)], source, speech)).toEqual([
    word(20, 90),
    word(550, 600),
    word(600, 650),
  ])
})

it('gives the times at which the real model hears words, inside a sentence and after a shortened pause', async () => {
  const parts = ['The train to London', 'will leave at seven', 'from the second platform.']
  const { samples, times } = narrate(parts, 1.5)
  const { segments } = await (await engineForTest('tiny')).transcribe({ samples, language: 'en' }, NEVER)
  const words = segments.flatMap((segment) => segment.words ?? [])

  expect(words.map(({ text }) => text).join(' ')).toBe(segments.map(({ text }) => text).join(' '))
  expect(words.every(({ start, end, confidence = 0 }) => start < end && confidence > 0 && confidence <= 1)).toBe(true)

  for (const time of times) {
    const spoken = words.filter(({ start, end }) => end > time.start && start < time.end)
    expect(spoken.length).toBeGreaterThanOrEqual(3)
    expect(Math.abs(spoken[0]!.start - time.start)).toBeLessThan(0.15)
    expect(Math.abs(spoken.at(-1)!.end - time.end)).toBeLessThan(0.25)
  }
})
