// Runs the real model. It is the smallest that understands espeak-ng well enough.
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { type ChunkRequest, SAMPLE_RATE, type TranscriptionEngine } from '../../../../src/runtime/contracts/index.js'
import {
  concatenate,
  narrate,
  noise,
  SENTENCES,
  silence,
  speak,
  synthesise,
  tone,
  tune,
  wordErrorRate,
} from '../../../support/speech.js'
import { NEVER, openEngine, textOf } from './engine.js'

const OPENING = SENTENCES.slice(0, 2)
const SPANISH = 'Buenos días a todos. Hoy vamos a hablar de la historia de nuestra ciudad.'

let engine: TranscriptionEngine

beforeAll(async () => {
  engine = await openEngine('base')
})
afterAll(() => engine.close())

function transcribe(samples: Int16Array, options: Partial<ChunkRequest> = {}) {
  return engine.transcribe({ samples, ...options }, NEVER)
}

describe('speech', () => {
  it('transcribes a full chunk up to its last word, with times fit for subtitles', async () => {
    const sentences = SENTENCES.slice(0, 6)
    const { samples, times } = narrate(sentences)
    const transcript = await transcribe(samples.slice(0, times.at(-1)!.end * SAMPLE_RATE))

    expect(transcript.language).toBe('en')
    expect(wordErrorRate(sentences.join(' '), textOf(transcript))).toBeLessThanOrEqual(0.1)
    expect(textOf(transcript)).toMatch(/arrived late\.$/)
    expect(transcript.segments).toMatchObject(
      times.map(({ start, end }) => ({ start: expect.closeTo(start, 0), end: expect.closeTo(end, 0) })),
    )
  })

  it("transcribes all of a recorder's chunk that is longer than 30 seconds", async () => {
    const sentences = SENTENCES.slice(0, 10)
    const transcript = await transcribe(narrate(sentences).samples)

    expect(wordErrorRate(sentences.join(' '), textOf(transcript))).toBeLessThanOrEqual(0.1)
    expect(transcript.segments.at(-1)!.end).toBeGreaterThan(40)
  })

  it('keeps speech that is 50 dB too quiet', async () => {
    const quiet = narrate(OPENING).samples.map((sample) => Math.round(sample / 316))
    expect(wordErrorRate(OPENING.join(' '), textOf(await transcribe(quiet)))).toBeLessThanOrEqual(0.1)
  })

  it('keeps quiet speech that follows loud speech', async () => {
    const quiet = speak(SENTENCES[1]!).map((sample) => Math.round(sample / 30))
    const transcript = await transcribe(concatenate(speak(SENTENCES[0]!), silence(1), quiet))

    expect(wordErrorRate(OPENING.join(' '), textOf(transcript))).toBeLessThanOrEqual(0.1)
  })

  it('keeps a single word', async () => {
    expect(textOf(await transcribe(concatenate(silence(9), speak('Hello.'), silence(9))))).toMatch(/^hello\W?$/i)
  })

  it('keeps a sentence as often as it was really said', async () => {
    const { samples } = narrate(Array(6).fill('Thank you very much for listening.'))
    expect(textOf(await transcribe(samples)).match(/thank you very much/gi)).toHaveLength(6)
  })

  it('ends a segment before a long tone and starts the next after it', async () => {
    const [first, second] = OPENING.map((sentence) => speak(sentence)) as [Int16Array, Int16Array]
    const transcript = await transcribe(concatenate(first, tone(20), second))
    const toneStart = first.length / SAMPLE_RATE

    expect(transcript.segments).toMatchObject([
      { text: expect.stringMatching(/^Good morning.*weather\.$/), end: expect.closeTo(toneStart, 0) },
      { text: expect.stringMatching(/^Today.*library\.$/), start: expect.closeTo(toneStart + 20, 0) },
    ])
  })

  it('spells a name as the vocabulary does', async () => {
    const samples = speak('Yesterday I spoke with Kathryn Smyth about the new library.')

    expect(textOf(await transcribe(samples))).not.toContain('Kathryn Smyth')
    expect(textOf(await transcribe(samples, { vocabulary: ['Kathryn Smyth', ' ', '<|endoftext|>'] }))).toContain(
      'Kathryn Smyth',
    )
  })

  it('gives the same result for the same audio', async () => {
    const samples = speak(SENTENCES[2]!)
    expect(await transcribe(samples)).toEqual(await transcribe(samples))
  })
})

describe('sound without speech', () => {
  const hiss = noise(12, 0.3)

  it.each([
    ['silence', silence(30)],
    ['quiet noise', noise(30)],
    ['loud noise', hiss],
    ['a tone', tone(30)],
    ['a tone between silences', concatenate(silence(5), tone(10, 1234), silence(5))],
    ['mains hum', tone(30, 50)],
    ['beeps', synthesise(12, (time) => (time % 1 < 0.3 ? 0.3 * Math.sin(2000 * Math.PI * time) : 0))],
    ['knocks', hiss.map((sample, index) => sample * Math.exp(-(index % 6000) / 300))],
    ['a tune', tune(15)],
    ['one sample', Int16Array.of(1000)],
    ['a hundredth of a second', noise(0.01, 0.5)],
  ])('gives no text and no language for %s', async (_, samples) => {
    expect(await transcribe(samples, { vocabulary: ['Dragoman'] })).toEqual({ segments: [] })
  })
})

describe('language', () => {
  it('is detected from the speech after music', async () => {
    const transcript = await transcribe(concatenate(tune(22), speak(SPANISH, { voice: 'es' })))

    expect(transcript.language).toBe('es')
    expect(textOf(transcript)).toContain('Buenos días a todos')
    expect(transcript.segments[0]!.start).toBeCloseTo(22, 0)
  })

  describe('that changes', () => {
    const samples = concatenate(narrate(OPENING).samples, speak(SPANISH, { voice: 'es' }))

    it('is named for each passage, which is read in its own', async () => {
      const { segments, language } = await transcribe(samples, { language: 'en', detectsLanguage: true })
      const textIn = (code: string) => textOf({ segments: segments.filter((segment) => segment.language === code) })

      expect(language).toBe('en')
      expect(wordErrorRate(OPENING.join(' '), textIn('en'))).toBeLessThanOrEqual(0.1)
      expect(textIn('es')).toContain('Buenos días a todos')
    })

    it('is not followed when the user chose one', async () => {
      const transcript = await transcribe(samples, { language: 'en' })

      expect(textOf(transcript)).toContain('Good morning')
      expect(transcript.segments.filter(({ language }) => language)).toEqual([])
    })
  })

  it('can be given as a locale', async () => {
    expect(textOf(await transcribe(speak(SPANISH, { voice: 'es' }), { language: 'es_MX' }))).toContain('Buenos días')
  })

  it('is refused when the model does not know it', async () => {
    await expect(transcribe(silence(1), { language: 'tlh' })).rejects.toMatchObject({
      code: 'LANGUAGE_UNSUPPORTED',
      exit: 2,
      hint: expect.stringContaining('de, el, en'),
    })
  })
})
