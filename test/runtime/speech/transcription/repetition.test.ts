import { expect, test } from 'vitest'
import { hasLoop, withoutLoops } from '../../../../src/runtime/speech/transcription/engine/repetition.js'
import { SENTENCES } from '../../../support/speech.js'

const timed = (...texts: string[]) => texts.map((text, at) => ({ startMs: at, endMs: at + 1, text }))

test.each([
  [SENTENCES],
  [['No, no, no, no, no, no, no.']],
  [Array(3).fill(SENTENCES[0])],
  [[Array.from({ length: 60 }, (_, at) => at + 1).join(', ')]],
])('what people really say is no loop: %#', (texts) => {
  expect(hasLoop(timed(...texts))).toBe(false)
})

test.each([
  [
    ['Hello.', ...Array(20).fill('I do not know.'), 'Goodbye.'],
    ['Hello.', 'I do not know.', 'Goodbye.'],
  ],
  [[`So ${'and then '.repeat(30)}we left.`], ['So and then we left.']],
  [['ご視聴ありがとう'.repeat(8)], ['ご視聴ありがとう']],
])('a loop is cut down to its first round: %#', (texts, kept) => {
  expect(withoutLoops(timed(...texts)).map(({ text }) => text)).toEqual(kept)
})
