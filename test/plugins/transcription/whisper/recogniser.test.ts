// A scripted network stands in for Whisper, because the real one does not go wrong on demand.
import { expect, it } from 'vitest'
import type { Network } from '../../../../src/plugins/transcription/whisper/network/network.js'
import { recognise } from '../../../../src/plugins/transcription/whisper/recogniser.js'
import { WINDOW_SAMPLES } from '../../../../src/plugins/transcription/whisper/silero.js'
import type { Vocabulary } from '../../../../src/plugins/transcription/whisper/vocabulary.js'
import { synthesise } from '../../../support/speech.js'
import { textOf } from './engine.js'

const WORDS = ['.', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten']
const BANDS = 8

const vocabulary: Vocabulary = {
  endOfText: 20,
  startOfTranscript: 21,
  languages: new Map([['en', 22]]),
  transcribe: 23,
  startOfPrompt: 24,
  noSpeech: 25,
  firstTimestamp: 26,
  suppressed: [],
  encode: (text) => (text.match(/\w+|\S/g) ?? []).map((word) => Math.max(0, WORDS.indexOf(word))),
  decode: (tokens) => tokens.map((token) => ` ${WORDS[token]}`).join(''),
}

/** A reply holds words and times in seconds. Each word takes an equal share of the time between two of those. */
function stepsOf(reply: string) {
  const items = reply.split(' ')
  const isTime = (item: string) => /^\d/.test(item)

  return items.map((item, index) => {
    if (isTime(item)) return { token: vocabulary.firstTimestamp + Number(item) * 50, start: 0, end: 0 }

    const from = items.findLastIndex((other, at) => at < index && isTime(other))
    const to = items.findIndex((other, at) => at > index && isTime(other))
    const share = (Number(items[to]) - Number(items[from])) / (to - from - 1)
    const start = Number(items[from]) + share * (index - from - 1)

    return { token: WORDS.indexOf(item.replace('?', '')), start, end: start + share, isUnsure: item.endsWith('?') }
  })
}

/**
 * Recognises sound between the given seconds, which the detector takes for speech with the given probability. Each
 * pass of the encoder gets the next of the replies. A word that ends in "?" is one of several that are as likely.
 */
async function run(sounds: [number, number][], replies: string[], { terms = [] as string[], probability = 1 } = {}) {
  const isLoud = (time: number) => sounds.some(([from, to]) => time >= from && time < to)
  const samples = synthesise(sounds.at(-1)![1], (time) => Number(isLoud(time)))
  const frames = sounds.at(-1)![1] * 100
  const power = Float32Array.from({ length: BANDS * frames }, (_, index) => Number(isLoud((index % frames) / 100)))
  const prompted: boolean[] = []

  const detector = async (input: Float32Array) =>
    input.filter((_, index) => index % WINDOW_SAMPLES === 0).map((sample) => (sample > 0 ? probability : 0))

  const network: Network = {
    spectrogram: async () => ({ power, bands: BANDS, frames }),

    async encode() {
      const reading = prompted.push(false) - 1

      return () => {
        const steps = stepsOf(replies[reading]!)

        return async (tokens) => {
          prompted[reading] ||= tokens.includes(vocabulary.startOfPrompt)
          const { token = vocabulary.endOfText, start = 0, end = 0, isUnsure = false } = steps.shift() ?? {}

          const logits = new Float32Array(vocabulary.firstTimestamp + 1501).fill(-30)
          logits[vocabulary.endOfText] = -10
          if (isUnsure) logits.fill(-0.01, 11, 15)
          logits[token] = 0

          return { logits, attention: new Float32Array(1500).fill(1, start * 50, end * 50) }
        }
      }
    },
  }

  const transcript = await recognise(
    { detector, network, vocabulary, takesShortWindows: true },
    { samples, vocabulary: terms },
  )
  return { text: textOf(transcript), prompted }
}

it('decodes a loop again, in halves and without the prompt', async () => {
  const loop = Array.from({ length: 20 }, (_, index) => `${index / 2} one two three four ${(index + 1) / 2}`).join(' ')
  const { text, prompted } = await run(
    [
      [0, 3],
      [4, 7],
    ],
    [loop, '0 three four 3.5', '0 one two 3'],
    { terms: ['ten'] },
  )

  expect(text).toBe('one two three four')
  expect(prompted).toEqual([true, false, false])
})

it('cuts off a loop that comes back in speech too short to halve', async () => {
  const loop = `0 ${'one two '.repeat(40)}1`
  const { text, prompted } = await run([[0, 1]], [loop, loop])

  expect(text.split(' ').length).toBeLessThan(12)
  expect(prompted).toHaveLength(2)
})

it('reads the speech that is left after the last phrase', async () => {
  const { text } = await run(
    [
      [0, 3],
      [5, 7],
    ],
    ['0 one two 3 3', '0 three 2.5'],
  )
  expect(text).toBe('one two three')
})

it('keeps unsure words from a first reading, and not from a second', async () => {
  const unsure = '0 three? four? five? six? 2'
  const sounds: [number, number][] = [
    [0, 3],
    [5, 7],
  ]

  expect((await run([[0, 2]], [unsure])).text).toBe('three four five six')
  expect((await run(sounds, ['0 one two 3 3', unsure])).text).toBe('one two')
})

it('keeps only sure words where the detector is unsure', async () => {
  expect((await run([[0, 2]], ['0 three? four? five? six? 2'], { probability: 0.6 })).text).toBe('')
  expect((await run([[0, 2]], ['0 three four five six 2'], { probability: 0.6 })).text).toBe('three four five six')
})

it('does not double a last word that was only timed too early', async () => {
  const { text } = await run(
    [
      [0, 3],
      [5, 6],
    ],
    ['0 one two 3', '0 two 1.5'],
  )
  expect(text).toBe('one two')
})

it('ignores what is invented after the audio has ended', async () => {
  const { text } = await run([[0, 3]], ['0 one two 3 3 nine ten 6'])
  expect(text).toBe('one two')
})

it('reads again when more is crammed into the last moment than anyone could say', async () => {
  const { text } = await run([[0, 3]], ['0 one two three four 2.7 2.7 one two three four 3', '0 one two three four 3'])
  expect(text).toBe('one two three four')
})

it('reads nothing when there is no sound', async () => {
  expect(await run([[4, 4]], [])).toEqual({ text: '', prompted: [] })
})
