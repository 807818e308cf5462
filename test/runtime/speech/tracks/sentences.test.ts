import { expect, it } from 'vitest'
import {
  appendToSession,
  editTranslation,
  exportSession,
  translateSession,
} from '../../../../src/runtime/speech/sessions/operations.js'
import { shareOverTurns } from '../../../../src/runtime/speech/transcripts/sentences.js'
import { accent } from '../../../support/simulator.js'
import { Desk } from './desk.js'

const WALK = ['We walked for hours', 'and came to the old mill.', 'It was shut.']

/** Two seconds for each turn. */
function say(desk: Desk, texts: string[], first = 0, speakers: string[] = []) {
  const turns = texts.map((text, at) => {
    return { text, speaker: speakers[at], startMs: 2000 * (first + at), endMs: 2000 * (first + at + 1) }
  })
  return desk.perform(appendToSession, { turns })
}

it('a sentence that spans turns is asked for whole, once, and each turn gets its share', async () => {
  const desk = await Desk.withTalk()
  await say(desk, WALK)
  await say(desk, ['We went home.'], 3)
  await desk.perform(translateSession)

  expect(desk.provider.strings()).toEqual([`${WALK[0]} ${WALK[1]}`, WALK[2], 'We went home.'])
  expect(await desk.translations()).toEqual([...WALK, 'We went home.'].map(accent))
})

it('a sentence is asked for again when its end arrives, and no other is', async () => {
  const desk = await Desk.withTalk()
  await say(desk, ['Listen.', WALK[0]!])
  desk.provider.reset()
  await say(desk, [WALK[1]!], 2)

  expect(desk.provider.strings()).toEqual([`${WALK[0]} ${WALK[1]}`])
})

it('another speaker begins another sentence, and typed turns are joined only if they read as one', async () => {
  const desk = await Desk.withTalk()
  await say(desk, ['We walked to', 'the shop, I know.'], 0, ['Ann', 'Ben'])
  await desk.append(['hi all', 'any news?', 'We ship the new', 'release on Friday.'])

  expect(desk.provider.strings()).toEqual([
    ...['We walked to', 'the shop, I know.'],
    ...['hi all', 'any news?', 'We ship the new release on Friday.'],
  ])
})

it("a person's part of a sentence stays when the rest is corrected, and the model sees it", async () => {
  const desk = await Desk.withTalk()
  await say(desk, WALK)
  await desk.correct(1, 'Stundenlang gingen wir', 'de')
  desk.provider.reset()
  await desk.correct(2, 'and came to the new mill.')

  expect(desk.provider.ledger.billed[0]?.items).toMatchObject([
    { text: `${WALK[0]} and came to the new mill.`, earlier: `Stundenlang gingen wir ${accent(WALK[1]!)}` },
  ])
  expect(await desk.translations()).toEqual([
    'Stundenlang gingen wir',
    accent('and came to the new mill.'),
    accent(WALK[2]!),
  ])
})

it('both halves of a sentence that a correction parts are translated again', async () => {
  const desk = await Desk.withTalk()
  await say(desk, WALK)
  desk.provider.reset()
  await desk.correct(1, 'We walked for hours!')

  expect(desk.provider.strings()).toEqual(['We walked for hours!', WALK[1]])
  expect((await desk.show()).tracks).toMatchObject([{ translated: 3 }])
})

it('speech without any full stop is sent in bounded parts, each once, across the pages of a pass', async () => {
  const desk = await Desk.withTalk({ auto_translate: false })
  const texts = Array.from({ length: 530 }, (_, at) => `and then came number ${at}`)
  await say(desk, texts)
  await desk.perform(translateSession)

  expect(desk.provider.strings()).toHaveLength(Math.ceil(530 / 12))
  expect((await desk.translations()).join(' ')).toBe(accent(texts.join(' ')))
})

it.each([
  ['de', 'Ja. Wir gingen sehr lange zu der Mühle. Gut.', ['Ja. Wir gingen sehr lange', 'zu der Mühle. Gut.']],
  ['ja', 'はい。長い間歩いて、水車小屋に着いた。よし。', ['はい。長い間歩いて、', '水車小屋に着いた。よし。']],
  ['pl', 'Poszliśmy.', ['Poszliśmy.', '']],
])('a translation into %s is shared out at a good break', (language, translation, shares) => {
  expect(shareOverTurns(translation, language, ['Yes. We walked on to', 'the old mill. Good.'])).toEqual(shares)
})

it('subtitles are cut for each language within the limits of the project and of its overlay', async () => {
  const desk = await Desk.withTalk({}, { subtitles: { max_lines: 1, line_width: 26 } })
  desk.write('L10N/de.md', '---\nsubtitles:\n  line_width: 50\n---\n')
  await say(desk, WALK)
  const linesIn = async (language?: string) =>
    (await desk.perform(exportSession, { format: 'srt', language })).content.match(/^[^\d\n].*/gm)

  expect(await linesIn()).toEqual(WALK)
  expect(await linesIn('de')).toEqual([`${WALK[0]} ${WALK[1]}`, WALK[2]!].map(accent))
})

it('the second of two edits from the same copy of a translation is refused, with both', async () => {
  const desk = await Desk.withTalk()
  const [turn] = (await desk.append('Thanks.')).turns
  const edit = (text: string, replaces = turn!.translation!.text) =>
    desk.perform(editTranslation, { turnId: turn!.id, language: 'de', text, replaces })

  await edit('Danke.')
  await edit('Danke.')
  await expect(edit('Vielen Dank.')).rejects.toMatchObject({
    code: 'STALE_EDIT',
    message: expect.stringMatching(/Saved: Danke\.\s+Yours: Vielen Dank\./),
  })
  expect(await desk.translations()).toEqual(['Danke.'])

  await edit('Vielen Dank.', 'Danke.')
  expect(await desk.translations()).toEqual(['Vielen Dank.'])
})
