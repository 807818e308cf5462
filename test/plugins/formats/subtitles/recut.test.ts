import fc from 'fast-check'
import { expect, it } from 'vitest'
import webvtt from 'webvtt-parser'
import { vtt } from '../../../../src/plugins/formats/subtitles/index.js'
import { DEFAULT_CUE_LIMITS } from '../../../../src/runtime/contracts/cue-limits.js'
import type { Format, Unit } from '../../../../src/runtime/contracts/index.js'
import { renderTranscript } from '../../../../src/runtime/speech/transcripts/render.js'
import { Document } from '../keyless/document.js'

const subtitles = { limits: DEFAULT_CUE_LIMITS, isRecut: () => true }
const recutting: Format<Parameters<typeof vtt.read>[0]['source']> = {
  ...vtt,
  read: (pair) => vtt.read({ ...pair, subtitles }),
  write: (pair, changes) => vtt.write({ ...pair, subtitles }, changes),
}

const longer = ({ forms }: Unit) => forms[0]!.text.replace(/[a-z]{3}/g, (letters) => `${letters}z`)
const cuesIn = (text = '') => new webvtt.WebVTTParser().parse(text).cues

/** Said at `speed` characters a second, each after its pause. */
function transcript(sentences: [pauseMs: number, text: string][], speed = 15) {
  let endMs = 0
  const turns = sentences.map(([pauseMs, text]) => {
    const startMs = endMs + pauseMs
    endMs = startMs + Math.round((1000 * text.length) / speed)
    return { text, startMs, endMs, speaker: 'Ann' }
  })
  return renderTranscript('vtt', turns)
}

function expectWithinLimits(text: string | undefined) {
  const { cues, errors } = new webvtt.WebVTTParser().parse(text!)
  expect(errors).toEqual([])

  for (const [at, { startTime, endTime, text }] of cues.entries()) {
    expect(text).toMatch(/^<v Ann>.{1,42}(\n.{1,42})?$/)
    expect(Math.round(1000 * (endTime - startTime))).toSatisfy((ms) => ms >= 800 && ms <= 7000)
    expect(startTime).toBeGreaterThanOrEqual(cues[at - 1]?.endTime ?? 0)
  }
}

const FULL = 'When every single vote had been counted, our oldest volunteer clearly stood first.'

it('any longer translation keeps the limits, is read back whole, and is not written again', () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{1,11},?$/), { maxLength: 45, size: 'max' })
  const sentence = fc.oneof(
    words.map((own) => `So ${own.join(' ')} then.`),
    fc.constantFrom('Yes.', FULL),
  )

  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom(0, 200, 3000), sentence), { minLength: 1, maxLength: 6 }), (said) => {
      const document = new Document(recutting, transcript(said))
      document.run(longer)
      const written = document.target
      const spoken = document.read().units.filter(({ verbatim }) => !verbatim)

      expectWithinLimits(written)
      expect(spoken.map(({ translation }) => translation?.forms[0])).toEqual(spoken.map(longer))
      expect([document.run(), document.run(), document.target]).toEqual([[], [], written])
    }),
    { numRuns: 60 },
  )
})

it("follows the source to new times without a request, and keeps a person's words", () => {
  const at = (startMs: number) =>
    transcript([
      [startMs, FULL],
      [0, 'She cried.'],
    ])
  const document = new Document(recutting, at(0))
  document.run(longer)
  expect([cuesIn(document.source).length, cuesIn(document.target).length]).toEqual([2, 3])

  document.edit('target', 'firzst', 'best').run()
  document.source = at(20_000)

  expect(document.run()).toEqual([])
  expect(document.target).toContain('best')
  expect(cuesIn(document.target)[0]?.startTime).toBe(20)
  expectWithinLimits(document.target)
})

it('leaves the times that a person gave a translation', () => {
  const document = new Document(recutting, transcript([[1000, FULL]]))
  document.run(longer)
  document.run()
  const edited = document.edit('target', '00:00:01.000', '00:00:00.700').target

  expect([document.run(), document.target]).toEqual([[], edited])
})

const HURRIED: [number, string][] = [
  [2000, 'We are talking rather quickly here.'],
  [0, 'Nobody stops for breath.'],
  [0, FULL],
  [0, 'Then she thanked them all.'],
]

it('a longer sentence borrows time from its neighbours, to keep the reading speed', () => {
  const document = new Document(recutting, transcript(HURRIED, 19))
  document.run(longer)

  expectWithinLimits(document.target)
  expect(cuesIn(document.target)[0]?.startTime).toSatisfy((seconds) => seconds >= 1.1 && seconds < 2)
  for (const { startTime, endTime, text } of cuesIn(document.target)) {
    expect(text.replace('<v Ann>', '').length / (endTime - startTime)).toBeLessThanOrEqual(20)
  }
})

it('sentences that borrowed time are told apart without a lock, after corrections, and when one changes', () => {
  const sentence = fc.constantFrom('Yes, we did', 'Not at all', FULL.slice(0, -1), 'Nobody ever stops for breath')
  const said = fc.array(fc.tuple(fc.constantFrom(0, 0, 300, 1500), sentence), { minLength: 2, maxLength: 7 })
  const translationsIn = (document: Document) =>
    document.read().units.flatMap(({ verbatim, translation }) => (verbatim ? [] : [translation?.forms[0]]))

  fc.assert(
    fc.property(said, fc.nat(), (sentences, chosen) => {
      const source = transcript(
        sentences.map(([pauseMs, text], at) => [pauseMs, `${text} #${at}.`]),
        19,
      )
      const document = new Document(recutting, source)
      document.run(longer)
      const written = translationsIn(document)
      fc.pre(written.length === sentences.length)
      expect(translationsIn(new Document(recutting, source, { target: document.target }))).toEqual(written)

      const [changed, corrected] = [chosen % sentences.length, (chosen + 1) % sentences.length]
      expect(document.edit('target', `#${corrected}.`, `#${corrected}!`).run()).toEqual([])
      expect(document.edit('source', `#${changed}.`, `#${changed}?`).run(longer)).toHaveLength(1)

      expectWithinLimits(document.target)
      expect(translationsIn(document)).toEqual(
        written.map((text) => text?.replace(`${corrected}.`, `${corrected}!`).replace(`${changed}.`, `${changed}?`)),
      )
    }),
    { numRuns: 60 },
  )
})

it('a sentence that began early makes way for a new one', () => {
  const document = new Document(recutting, transcript(HURRIED, 19))
  document.run(longer)
  document.edit('source', 'WEBVTT\n\n', 'WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n<v Ann>Listen.\n\n')

  expect(document.run(longer)).toEqual(['Listen.'])
  expectWithinLimits(document.target)
})
