import { execa } from 'execa'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import webvtt from 'webvtt-parser'
import { layOutCues } from '../../../../src/runtime/speech/transcripts/cues.js'
import { formatOfPath, renderTranscript } from '../../../../src/runtime/speech/transcripts/render.js'

const TURNS = [
  { startMs: 310, endMs: 2500, text: 'Good morning.' },
  { startMs: 3_600_000, endMs: 3_604_050, text: 'If anything is left over, it will taste even better tomorrow.' },
]

test('the four formats', () => {
  const long = 'If anything is left over,\nit will taste even better tomorrow.\n\n'

  expect(renderTranscript('txt', TURNS)).toBe(`${TURNS[0]!.text}\n${TURNS[1]!.text}\n`)
  expect(renderTranscript('srt', TURNS)).toBe(
    `1\n00:00:00,310 --> 00:00:02,500\nGood morning.\n\n2\n01:00:00,000 --> 01:00:04,050\n${long}`,
  )
  expect(renderTranscript('vtt', TURNS)).toBe(
    `WEBVTT\n\n00:00:00.310 --> 00:00:02.500\nGood morning.\n\n01:00:00.000 --> 01:00:04.050\n${long}`,
  )
  expect(JSON.parse(renderTranscript('json', TURNS, { header: { language: 'en' } }))).toEqual({
    language: 'en',
    turns: TURNS,
  })
  expect([renderTranscript('srt', []), renderTranscript('vtt', [])]).toEqual(['', 'WEBVTT\n\n'])
})

test('an extension names the format, in any case', () => {
  expect(formatOfPath('Talk.SRT')).toBe('srt')
  expect(() => formatOfPath('talk.docx')).toThrow(expect.objectContaining({ code: 'OUTPUT_FORMAT_UNKNOWN' }))
})

test('speakers appear in every format, and a parser of WebVTT finds them', () => {
  const turns = [
    { startMs: 0, endMs: 2000, speaker: 'Ann', text: 'Is it far?' },
    { startMs: 2000, endMs: 4000, speaker: 'Ann', text: 'I am tired.' },
    { startMs: 4000, endMs: 6000, speaker: 'R&D', text: 'No.' },
  ]
  const { cues, errors } = new webvtt.WebVTTParser({ '&amp': '&', '&amp;': '&' }).parse(renderTranscript('vtt', turns))

  expect(renderTranscript('txt', turns)).toBe('Ann: Is it far?\nAnn: I am tired.\nR&D: No.\n')
  expect(renderTranscript('srt', turns).match(/^\D.*[.?]$/gm)).toEqual(['Ann: Is it far?', 'I am tired.', 'R&D: No.'])
  expect(errors).toEqual([])
  expect(cues.map(({ tree }) => tree.children[0]?.name)).toEqual(['v', 'v', 'v'])
  expect(renderTranscript('vtt', turns).match(/<v .*?>/g)).toEqual(['<v Ann>', '<v Ann>', '<v R&amp;D>'])
})

test.each(['srt', 'vtt'] as const)(
  'text that looks like markup stays text when ffmpeg reads the %s',
  async (format) => {
    const texts = ['<b>a & b</b>', '00:00:05,000 --> 00:00:06,000']
    const input = renderTranscript(
      format,
      texts.map((text, at) => ({ text, startMs: at * 5000, endMs: at * 5000 + 1000 })),
    )
    const { stdout } = await execa(
      'ffmpeg',
      ['-f', format === 'vtt' ? 'webvtt' : 'srt', '-i', 'pipe:0', '-f', 'ass', '-'],
      { input },
    )

    expect(
      [...stdout.matchAll(/^Dialogue:.*?,,0,0,0,,(.*?)\r?$/gm)].map(([, text]) => text!.replaceAll('\u2060', '')),
    ).toEqual(texts)
  },
)

test.each(['srt', 'vtt'] as const)('any text at any time gives well-formed cues in %s', (format) => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom(' ', '\n\n', '-->', '\u0301', '\u3000', '\u00a0', '今(', '\ud800'),
  )
  const text = fc.array(piece, { maxLength: 20 }).map((pieces) => pieces.join(''))
  const time = fc.option(fc.oneof(fc.nat(), fc.maxSafeNat()))
  const cue = /^(\d+\n)?\d{2,}:\d\d:\d\d[,.]\d{3} --> \d{2,}:\d\d:\d\d[,.]\d{3}(\n(?![^\n]*-->)[^\n]*\S[^\n]*){1,4}$/

  fc.assert(
    fc.property(
      fc.array(fc.record({ text, translation: fc.option(text), startMs: time, endMs: time }), { maxLength: 3 }),
      (turns) => {
        const blocks = renderTranscript(format, turns)
          .replace(/^WEBVTT\n\n/, '')
          .split('\n\n')

        expect(blocks.pop()).toBe('')
        for (const block of blocks) expect(block).toMatch(cue)
      },
    ),
  )
})

test('a turn of the largest size is laid out whole in a script without spaces', () => {
  const text = '今(日'.repeat(150_000)

  expect(
    layOutCues([{ text }])
      .flatMap(({ lines }) => lines)
      .join('') === text,
  ).toBe(true)
})
