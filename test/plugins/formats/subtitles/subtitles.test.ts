import { execa } from 'execa'
import { describe, expect, it } from 'vitest'
import webvtt from 'webvtt-parser'
import { srt, vtt } from '../../../../src/plugins/formats/subtitles/index.js'
import { formatContract } from '../contract.js'
import { complaintAbout } from '../host.js'
import { Document, translated } from '../keyless/document.js'

const time = (second: number, mark: string) => `00:00:${String(second).padStart(2, '0')}${mark}000`

/** Cues of one second each, at the given seconds. */
function cues(texts: Record<number, string>, mark = ',') {
  return Object.entries(texts)
    .map(([second, text], at) => `${at + 1}\n${time(+second, mark)} --> ${time(+second + 1, mark)}\n${text}\n`)
    .join('\n')
}

const bySecond = (messages: { key: string; text: string }[]) =>
  Object.fromEntries(messages.map(({ text }, at) => [at * 2, text]))

const RICH_VTT = `WEBVTT - A walk
Kind: captions

STYLE
::cue { color: lime }

REGION
id:top

NOTE Checked twice,
and once more

intro
00:01.000 --> 00:02.000 region:top align:left
<v Ann>We walked to

00:02.000 --> 00:03.000
<v Ann>the old mill.

00:04.000 --> 00:05.000
- Salt &amp; pepper?
- <i>No</i> thanks.

00:06.000 --> 00:07.000

00:08.000 --> 00:09.000
♪ ♪
`
const common = {
  gaps: 'refused' as const,
  normalise: (text: string) => text.replace(/\s+/g, '').replaceAll('&amp;', '&').replaceAll('&lt;', '<'),
}

formatContract('SubRip', {
  ...common,
  format: srt,
  path: 'film.srt',
  build: (messages) => cues(bySecond(messages)),
  samples: {
    film: {
      source: cues({
        1: '{\\an8}<i>We walked to</i>',
        2: '{\\an8}<i>the old mill.</i>',
        5: 'It <b>rained</b>\nall day.',
      }),
    },
    untidy: {
      source: '\n\n1\n0:00:01.5-->0:00:02.5\nHello.\n2\n00:00:03,000 --> 00:00:04,000 X1:4\nOne\n\nTwo.  \n\n\n',
    },
    'partly translated': { source: cues({ 1: 'One.', 5: 'Two.' }), target: cues({ 1: 'Raz.' }) },
  },
  malformed: {
    'broken arrow': { text: '1\n00:00:01,000 -> 00:00:02,000\nHi\n', line: 2 },
    'cut short': { text: `${cues({ 1: 'Hi' })}\n2\n00:00:0`, line: 6 },
    'no cue': { text: 'Hello\n', line: 1 },
  },
})

formatContract('WebVTT', {
  ...common,
  format: vtt,
  path: 'film.vtt',
  build: (messages) => `WEBVTT\n\n${cues(bySecond(messages), '.')}`,
  samples: { rich: { source: RICH_VTT } },
  malformed: {
    'no header': { text: cues({ 1: 'Hi' }, '.'), line: 1 },
    'bad time': { text: 'WEBVTT\n\n00:01.000 --> soon\nHi\n', line: 3 },
    'stray text': { text: 'WEBVTT\n\n00:01.000 --> 00:02.000\nHi\n\nthere\n', line: 6 },
  },
})

const WALK = { 1: 'We walked to', 2: 'the old mill.', 5: 'It rained.', 9: 'We went home.' }
const SHOUTED = { 1: 'WE WALKED TO', 2: 'THE OLD MILL.', 5: 'IT RAINED.', 9: 'WE WENT HOME.' }

describe('a sentence that spans cues', () => {
  it('is one unit without times, shared out over the same cues', () => {
    const document = new Document(srt, cues(WALK))

    expect(document.run()).toEqual(['We walked to the old mill.', 'It rained.', 'We went home.'])
    expect(document.target).toBe(cues(SHOUTED))
  })

  it.each([
    ['私たちは、古い水車小屋へ歩いた。', '私たちは、', '古い水車小屋へ歩いた。'],
    ['مشينا إلى الطاحونة القديمة.', 'مشينا إلى', 'الطاحونة القديمة.'],
    ['Poszliśmy.', 'Poszliśmy.', 'Poszliśmy.'],
  ])('leaves no cue empty for %s', (sentence, first, second) => {
    const document = new Document(srt, cues({ 1: WALK[1], 2: WALK[2] }))
    document.run(() => sentence)

    expect(document.target).toBe(cues({ 1: first, 2: second }))
    expect(document.read().units[0]!.translation!.forms).toEqual([sentence])
  })

  it("keeps a person's edit of one cue while the source changes around it", () => {
    const document = translated(srt, cues(WALK)).edit('target', 'THE OLD MILL.', 'starego\nmłyna')
    document.source = cues({ 0: 'Listen.', ...WALK, 5: 'It snowed.' })

    expect(document.run()).toEqual(['Listen.', 'It snowed.'])
    expect(document.target).toBe(cues({ 0: 'LISTEN.', ...SHOUTED, 2: 'starego\nmłyna', 5: 'IT SNOWED.' }))
  })

  it('is asked again when the source joins or parts its sentences', () => {
    const document = translated(srt, cues(WALK))
      .edit('source', 'walked to', 'walked.')
      .edit('source', 'the old', 'An old')
    expect(document.run()).toEqual(['We walked.', 'An old mill.'])
    expect(document.target).toBe(document.source.toUpperCase())

    document.source = cues(WALK)
    expect(document.run()).toEqual(['We walked to the old mill.'])
    expect(document.target).toBe(cues(SHOUTED))
  })
})

describe('times', () => {
  it('follow the source without a request', () => {
    const shifted = (texts: object) =>
      cues(Object.fromEntries(Object.entries(texts).map(([at, text]) => [+at + 4, text])))
    const document = translated(srt, cues(WALK)).edit('target', 'IT RAINED.', 'Padało.')
    document.source = shifted(WALK)

    expect(document.read().outdated).toBe(true)
    expect(document.run()).toEqual([])
    expect(document.target).toBe(shifted({ ...SHOUTED, 5: 'Padało.' }))
  })

  it('follow the source when cues move onto the times of other sentences', () => {
    const document = translated(srt, cues({ 1: 'It rained.', 2: 'Look.', 3: 'We walked to', 4: 'the mill.' }))
    document.source = cues({ 1: 'We walked to', 2: 'the mill.', 3: 'It rained.' })

    expect(document.run()).toEqual([])
    expect(document.target).toBe(document.source.toUpperCase())
  })

  it('that a person changed stay, also when the text is translated again', () => {
    const document = translated(srt, cues(WALK)).edit('target', '00:00:06,000', '00:00:06,800')
    document.run()
    document.edit('source', 'rained', 'snowed').run()

    expect(document.target).toContain('00:00:05,000 --> 00:00:06,800\nIT SNOWED.')
  })
})

it('adopts subtitles whose cues a person cut differently', () => {
  const target = `1\n00:00:01,100 --> 00:00:03,000\nPoszliśmy do młyna.\n\n2\n00:00:09,000 --> 00:00:10,000\nWróciliśmy.\n`
  const document = new Document(srt, cues(WALK), { target })

  expect(document.run()).toEqual(['It rained.'])
  expect(document.target).toBe(target.replace('2\n', '2\n00:00:05,000 --> 00:00:06,000\nIT RAINED.\n\n3\n'))
})

it('keeps the blocks, settings and tags of WebVTT, and escapes its text', () => {
  const document = new Document(vtt, RICH_VTT)
  const asked = document.run(({ forms }) => forms[0]!.text.replace('old', '<3').replace('pepper', 'oil'))

  expect(asked).toEqual(['We walked to the old mill.', '- Salt & pepper?\n- <i>No</i> thanks.'])
  expect(document.target).toBe(RICH_VTT.replace('old', '&lt;3').replace('pepper', 'oil'))
})

it('breaks a long translation into two even lines', () => {
  const document = new Document(srt, cues({ 1: 'Hello.' }))
  document.run(() => 'Szliśmy bardzo długo przez las, aż doszliśmy do starego młyna.')

  expect(document.target).toContain('Szliśmy bardzo długo przez las,\naż doszliśmy do starego młyna.')
})

it('finds subtitles that are named or filed by language', () => {
  const paths = ['media/talk.en.srt', 'media/talk.pt-BR.srt', 'subs/en/a.srt', 'subs/ja/a.srt', 'other.srt']

  expect(srt.findLayouts!(paths, 'en')).toEqual([
    { source: 'subs/en/**/*.srt', output: 'subs/{locale}/{relpath}', locales: ['ja'] },
    { source: 'media/talk.en.srt', output: 'media/talk.{locale}.srt', locales: ['pt-BR'] },
    { source: '*.srt', output: '{locale}/{relpath}', locales: [] },
  ])
})

describe('a cue with a misplaced line break', () => {
  it('keeps a tag that the break falls in', () => {
    const source = 'WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann\nLee>Go home.\n'
    expect(new Document(vtt, source).run()).toEqual(['Go home.'])
  })

  it("is refused if the next cue's times have run into its text", () => {
    const source = '1\n00:00:01,000 --> 00:00:02,000\nGo home. 00:00:03,000 --> 00:00:04,000\nNow.\n'
    expect(() => new Document(srt, source).read()).toThrow(expect.objectContaining({ line: 3 }))
  })
})

describe("in someone's own subtitles", () => {
  const complaint = (source: string, text: string) =>
    complaintAbout(srt, text, new Document(srt, cues({ 1: source })).read().units[0]!)

  it('each speaker keeps a line and a dash', () => {
    const source = '- Ready?\n- Nearly.'

    expect(complaint(source, '- Gotowy? - Prawie.')).toMatch(/2 lines/)
    expect(complaint(source, 'Gotowy?\nPrawie.')).toMatch(/dash/)
    expect(complaint(source, '– Gotowy?\n– Prawie.')).toBeUndefined()
  })

  it("a speaker's words stay in that speaker's cues", () => {
    const document = new Document(srt, cues({ 1: '- Why?\n- Well, we', 2: 'walked all the way to the old mill.' }))
    document.run(() => '- A dlaczego właściwie tak?\n- Cóż, szliśmy.')

    expect(document.target).toBe(cues({ 1: '- A dlaczego właściwie tak?\n- Cóż,', 2: 'szliśmy.' }))
  })

  it('a sign keeps its lines and joins no sentence, while speech at the top is wrapped as usual', () => {
    const texts = {
      1: '{\\pos(9,9)}Closed\nfor lunch',
      2: 'We came',
      5: '{\\an8}Bakery\nEst 1920',
      9: '{\\an8}It is\nshut.',
    }
    const document = new Document(srt, cues(texts))

    expect(document.run()).toEqual(['Closed\nfor lunch', 'We came', 'Bakery\nEst 1920', 'It is shut.'])
    document.edit('source', '9,9', '8,8')
    expect(document.run()).toEqual([])
    expect(document.target).toContain('{\\pos(8,8)}CLOSED\nFOR LUNCH')
    expect(complaint(texts[1], 'Przerwa obiadowa')).toMatch(/2 lines/)
  })

  it('a sign that was translated as part of a sentence is not asked for again', () => {
    // Without its position, it is locked as the first release locked it.
    const document = translated(srt, cues({ 1: 'Closed\nfor lunch', 2: 'We came' }))
    document.edit('source', 'Closed', '{\\pos(9,9)}Closed')

    expect(document.run()).toEqual([])
  })

  it('a number after a blank line is text', () => {
    const source = cues({ 1: 'Room\n\n101', 5: 'Go in.' })
    expect(new Document(srt, source).run()).toEqual(['Room 101', 'Go in.'])
  })

  it('automatic captions that roll are translated once, in sentences, and keep their times', () => {
    const blocks = [
      ['01.000', '02.990', ' \nwe<00:00:01.400><c> walked</c><00:00:02.000><c> far</c>'],
      ['02.990', '03.000', 'we walked far\n '],
      ['03.000', '04.990', 'we walked far\nto<00:00:03.500><c> town</c>'],
      ['04.990', '05.000', 'to town\n '],
      ['09.000', '10.000', 'to town\nlook'],
    ]
    const cuesIn = (text: string) => new webvtt.WebVTTParser().parse(text).cues
    const spelled = blocks.map(([from, to, text]) => `00:00:${from} --> 00:00:${to} align:start position:0%\n${text}\n`)
    const document = new Document(vtt, `WEBVTT\nKind: captions\n\n${spelled.join('\n')}`)

    expect(document.run()).toEqual(['we walked far to town', 'look'])
    expect(cuesIn(document.target!).map(({ startTime, text }) => [startTime, text.trim()])).toEqual([
      [1, 'WE WALKED FAR'],
      [2.99, 'WE WALKED FAR'],
      [3, 'TO TOWN'],
      [4.99, 'TO TOWN'],
      [9, 'LOOK'],
    ])
    expect(document.run()).toEqual([])
  })
})

it.each([
  ['a counter that no cue follows', `${cues({ 1: 'Hi.', 5: 'Go.' })}\n3\n`],
  ['a blank line after every line', cues({ 1: 'Hi.', 5: 'Go.' }).replaceAll('\n', '\n\n')],
  ['a time before zero', cues({ 1: 'Hi.', 5: 'Go.' }).replace('00:00:01', '-00:00:01')],
  ['four digits after the comma', cues({ 1: 'Hi.', 5: 'Go.' }).replaceAll(',000', ',0000')],
])('SubRip with %s is translated, as ffmpeg plays it', async (_, source) => {
  const { target } = translated(srt, source)
  const { stdout } = await execa('ffmpeg', ['-f', 'srt', '-i', 'pipe:0', '-f', 'ass', '-'], { input: target })

  expect(target).toBe(source.toUpperCase())
  expect(stdout).toMatch(/^Dialogue:.*GO\./m)
})
