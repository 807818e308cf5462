import fc from 'fast-check'
import { expect, it } from 'vitest'
import { fitToSpeech, missedStretches } from '../../../../src/plugins/transcription/whisper/timing.js'

const BOUNDS = { start: 0, end: 3000 }

function spans(...edges: number[]) {
  return Array.from({ length: edges.length >> 1 }, (_, index) => ({
    start: edges[2 * index]!,
    end: edges[2 * index + 1]!,
  }))
}

it('takes a pause from both phrases, even when their boundary is a little inside a word', () => {
  expect(fitToSpeech(spans(0, 720, 720, 1200), spans(50, 500, 700, 1000), BOUNDS)).toEqual(spans(50, 500, 700, 1000))
})

it('leaves a boundary alone in unbroken speech', () => {
  expect(fitToSpeech(spans(0, 400, 400, 1000), spans(0, 1000), BOUNDS)).toEqual(spans(0, 400, 400, 1000))
})

it('finds a last word after a pause, and a sentence left out in the middle', () => {
  expect(missedStretches(spans(0, 500), spans(0, 500, 560, 590), BOUNDS)).toEqual(spans(500, 3000))
  expect(missedStretches(spans(0, 300, 600, 900), spans(0, 900), BOUNDS)).toEqual(spans(300, 600))
})

it('does not stretch a phrase over a short last word that it lacks', () => {
  expect(fitToSpeech(spans(0, 565), spans(0, 500, 560, 590), BOUNDS)).toEqual(spans(0, 500))
})

it('does not take a first word that was timed late for missed speech', () => {
  expect(missedStretches(spans(70, 500), spans(0, 50, 70, 500), BOUNDS)).toEqual([])
})

it('does not take the end of a word for missed speech', () => {
  expect(missedStretches(spans(0, 450), spans(0, 500), BOUNDS)).toEqual([])
})

it('keeps any phrases in order and within the bounds', () => {
  const anySpans = fc
    .uniqueArray(fc.integer({ min: 0, max: 600 }), { maxLength: 20 })
    .map((edges) => spans(...edges.sort((a, b) => a - b)))

  fc.assert(
    fc.property(anySpans, anySpans, (phrases, speech) => {
      const fitted = fitToSpeech(phrases, speech, { start: 0, end: 600 })
      const edges = [0, ...fitted.flatMap(({ start, end }) => [start, end]), 600]

      expect(fitted).toHaveLength(phrases.length)
      expect(edges).toEqual(edges.toSorted((a, b) => a - b))
    }),
    { numRuns: 2000 },
  )
})
