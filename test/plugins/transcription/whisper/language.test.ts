import fc from 'fast-check'
import { expect, it } from 'vitest'
import {
  languageChanges,
  languageFor,
  passagesOf,
  rivalOf,
} from '../../../../src/plugins/transcription/whisper/language.js'
import { extent, lengthOf, totalLength, within } from '../../../../src/plugins/transcription/whisper/spans.js'
import { spans } from './spans.js'

const odds = (byLanguage: Record<string, number>) => new Map(Object.entries({ en: 0, es: 0, ...byLanguage }))

it.each([
  ['a clear passage in another language', { fr: 0.97, en: 0.01 }, 400, ['en'], 'fr'],
  ['an accent', { cy: 0.7, en: 0.2 }, 900, ['en'], 'en'],
  ['a single word', { pl: 0.95 }, 60, ['en'], 'en'],
  ['two words beyond doubt', { fr: 0.99 }, 100, ['en'], 'fr'],
  ['two words that are less clear', { fr: 0.8 }, 100, ['en'], 'en'],
  ['speech that resembles nothing', { hi: 0.2, ar: 0.2 }, 400, ['es'], 'es'],
  ['a word among two languages', { it: 0.5, es: 0.3, en: 0.1 }, 60, ['en', 'es'], 'es'],
  ['the first speech', { fr: 0.4, en: 0.3 }, 60, [], 'fr'],
])('chooses the language for %s', (_, heard, frames, expected, language) => {
  expect(languageFor(odds(heard), frames, new Set(expected))).toBe(language)
})

it('has a rival for the chosen language only where another is probable, in enough speech', () => {
  expect(rivalOf('en', odds({ es: 0.6, en: 0.3 }), 400)).toBe('es')
  expect(rivalOf('en', odds({ es: 0.6, en: 0.3 }), 60)).toBeUndefined()
  expect(rivalOf('en', odds({ es: 0.4, en: 0.3 }), 400)).toBeUndefined()
})

it('cuts in the pauses around a passage in another language', async () => {
  const speech = spans(0, 400, 440, 800, 900, 1200, 1240, 1280, 1400, 1800)
  const oddsIn = async ({ start }: { start: number }) => odds(start === 900 ? { es: 0.9 } : { en: 0.9 })

  expect(await languageChanges(speech, odds({ en: 0.9, es: 0.1 }), oddsIn)).toEqual(spans(850, 850, 1340, 1340))
})

it('asks about no passage when the whole is beyond doubt', async () => {
  const oddsIn = () => Promise.reject(new Error('A passage was examined'))
  expect(await languageChanges(spans(0, 400, 500, 900), odds({ en: 0.9995 }), oddsIn)).toEqual([])
})

it('puts all of any speech in passages that are long enough to judge', () => {
  const anySpeech = fc
    .uniqueArray(fc.integer({ min: 0, max: 3000 }), { maxLength: 30 })
    .map((edges) => spans(...edges.sort((a, b) => a - b)))

  fc.assert(
    fc.property(anySpeech, (speech) => {
      const passages = passagesOf(speech)

      expect(extent(passages)).toEqual(extent(speech))
      expect(totalLength(passages.flatMap((passage) => within(speech, passage)))).toBe(totalLength(speech))
      expect(passages.length < 2 || passages.every((passage) => lengthOf(passage) >= 150)).toBe(true)
    }),
  )
})
