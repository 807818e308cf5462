// A scripted network stands in for Whisper, because the real one does not go wrong on demand.
import { expect, it } from 'vitest'
import type { Network } from '../../../../src/plugins/transcription/whisper/network/network.js'
import { recognise } from '../../../../src/plugins/transcription/whisper/recogniser.js'
import type { Vocabulary } from '../../../../src/plugins/transcription/whisper/vocabulary.js'
import { silence } from '../../../support/speech.js'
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

/** A word, or a time in seconds. */
function tokenOf(item: string) {
  return WORDS.includes(item) ? WORDS.indexOf(item) : vocabulary.firstTimestamp + Number(item) * 50
}

/** Recognises sound that pulses between the given seconds. Each reading gets the next of the replies. */
async function run(sounds: [number, number][], replies: string[], terms: string[] = []) {
  const frames = sounds.at(-1)![1] * 100
  const isLoud = (frame: number) =>
    frame % 25 < 18 && sounds.some(([from, to]) => frame >= from * 100 && frame < to * 100)
  const power = Float32Array.from({ length: BANDS * frames }, (_, index) => Number(isLoud(index % frames)))
  const prompted: boolean[] = []

  const network: Network = {
    spectrogram: async () => ({ power, bands: BANDS, frames }),

    async encode() {
      const reading = prompted.push(false) - 1
      const script = replies[reading]!.split(' ').map(tokenOf)

      return () => {
        let step = 0

        return async (tokens) => {
          prompted[reading] ||= tokens.includes(vocabulary.startOfPrompt)

          const logits = new Float32Array(vocabulary.firstTimestamp + 1501).fill(-30)
          logits[vocabulary.endOfText] = -10
          logits[script[step++] ?? vocabulary.endOfText] = 0
          return { logits, attention: new Float32Array(0) }
        }
      }
    },
  }

  const transcript = await recognise(
    { network, vocabulary, takesShortWindows: true },
    { samples: silence(1), vocabulary: terms },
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
    [loop, '0 one two 3', '0 three four 3.5'],
    ['ten'],
  )

  expect(text).toBe('one two three four')
  expect(prompted).toEqual([true, false, false])
})

it('cuts off a loop that comes back in speech too short to halve', async () => {
  const loop = `0 ${'one two '.repeat(40)}3`
  const { text, prompted } = await run([[0, 3]], [loop, loop])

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
