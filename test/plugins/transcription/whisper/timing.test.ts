import { expect, it } from 'vitest'
import { missedStretches, splitAtMissedSpeech } from '../../../../src/plugins/transcription/whisper/timing.js'
import { spans } from './spans.js'

const BOUNDS = { start: 0, end: 3000 }

it('finds a last word after a pause, and a sentence left out in the middle', () => {
  expect(missedStretches(spans(0, 500), spans(0, 500, 560, 590), BOUNDS)).toEqual(spans(500, 3000))
  expect(missedStretches(spans(0, 300, 600, 900), spans(0, 900), BOUNDS)).toEqual(spans(300, 600))
})

it.each([
  ['a first word that was timed late', spans(70, 500), spans(0, 50, 70, 500)],
  ['the end of a word', spans(0, 450), spans(0, 500)],
  ['a hesitation', spans(0, 300, 500, 900), spans(0, 300, 360, 420, 500, 900)],
  ['the first moment of what follows the bounds', spans(0, 2900), spans(0, 2900, 2995, 3000)],
])('does not take %s for missed speech', (_, phrases, speech) => {
  expect(missedStretches(phrases, speech, BOUNDS)).toEqual([])
})

it('breaks a phrase where speech is missed, and not at a pause', () => {
  const words = spans(0, 50, 250, 300, 600, 650)
  expect(splitAtMissedSpeech(words, spans(0, 50, 250, 650))).toEqual([spans(0, 50, 250, 300), spans(600, 650)])
})
