import { hash } from 'node:crypto'
import { readFileSync, rmSync } from 'node:fs'
import { expect, it } from 'vitest'
import { wavOf } from '../../../src/runtime/contracts/index.js'
import { simulator } from '../../support/provider.js'
import { marked, Studio } from '../../support/transcription.js'

const ENGLISH = 'media/en/talk.vtt'
const GERMAN = 'media/de/talk.vtt'

async function studioWithTalk() {
  const sim = await simulator()
  const sources = { 'media/*.wav': 'media/{locale}/{basename}.vtt' }
  const studio = new Studio().forCommands({
    source_language: 'en',
    targets: ['de', 'fr'],
    model: 'openai/sim',
    sources,
  })

  Object.assign(studio.env, sim.env)
  studio.write('media/talk.wav', wavOf(marked(7, 2)))
  return { sim, studio }
}

function pointerTo(bytes: Buffer) {
  return `version https://git-lfs.github.com/spec/v1\noid sha256:${hash('sha256', bytes)}\nsize ${bytes.length}\n`
}

it('a recording is transcribed once for all locales, and not again in a fresh clone, even one without LFS', async () => {
  const { studio } = await studioWithTalk()
  expect(await studio.json('check')).toMatchObject({ exitCode: 1, problems: [{ code: 'TRANSCRIPT_MISSING' }] })
  expect(await studio.json('translate')).toMatchObject({
    exitCode: 0,
    files: [{ output: GERMAN }, { output: ENGLISH }, { locale: 'fr' }],
  })
  expect(studio.read(GERMAN)).toBe(studio.read(ENGLISH).replace('Chunk', 'Chúnk'))

  rmSync(studio.path('.dragoman/state'), { recursive: true })
  studio.write('media/talk.wav', pointerTo(readFileSync(studio.path('media/talk.wav'))))
  expect(await studio.json('translate')).toMatchObject({ exitCode: 0, files: [] })
  expect(studio.logged).toEqual([7])
})

it("a changed recording is transcribed again, but never over a person's corrections", async () => {
  const { studio } = await studioWithTalk()
  await studio.run('translate')
  studio.write('media/talk.wav', wavOf(marked(8, 2)))
  await studio.run('translate')
  expect(studio.read(GERMAN)).toContain('Chúnk 8.')

  studio.edit(ENGLISH, 'Chunk 8', 'Part 8')
  studio.write('media/talk.wav', wavOf(marked(9, 2)))
  expect(await studio.json('translate')).toMatchObject({
    exitCode: 0,
    reviews: [{ code: 'RECORDING_CHANGED', file: ENGLISH }],
  })
  expect([studio.read(GERMAN), studio.logged]).toEqual([expect.stringContaining('Párt 8.'), [7, 8]])
})

it('a Git LFS pointer that would have to be transcribed is named, and other files go on', async () => {
  const { studio } = await studioWithTalk()
  studio.write('media/other.wav', pointerTo(Buffer.from('audio')))

  expect(await studio.json('translate')).toMatchObject({
    exitCode: 1,
    problems: [{ code: 'LFS_POINTER', file: 'media/other.wav' }],
  })
  expect(studio.read(GERMAN)).toContain('Chúnk 7.')
})

it('a half-transcribed recording goes on when only the database was kept, as in a CI cache', async () => {
  const { studio } = await studioWithTalk()
  studio.write('media/talk.wav', wavOf(Int16Array.from([...marked(7, 30), ...marked(8, 30)])))
  studio.env.ENGINE_DIE_AT = '8'
  expect((await studio.run('translate')).signal).toBe('SIGKILL')

  studio.env.ENGINE_DIE_AT = undefined
  rmSync(studio.path('.dragoman/state/audio'), { recursive: true })
  await studio.run('recover')

  expect(await studio.json('translate')).toMatchObject({ exitCode: 0 })
  expect([studio.read(GERMAN), studio.logged]).toEqual([expect.stringMatching(/Chúnk 7.*Chúnk 8/s), [7, 8, 8]])
})

it('subtitles that a person corrects while their recording is being transcribed again stay', async () => {
  const { studio } = await studioWithTalk()
  await studio.run('translate')
  studio.write('media/talk.wav', wavOf(marked(8, 2)))
  studio.env.ENGINE_EDIT = studio.path(ENGLISH)

  expect(await studio.json('translate')).toMatchObject({
    exitCode: 1,
    problems: [{ code: 'OUTPUT_CHANGED', file: ENGLISH }],
  })
  expect(studio.read(ENGLISH)).toMatch(/Chunk 7.*A correction/s)
})

it("a person's subtitles stay flagged after their recording has changed, until they are approved", async () => {
  const { studio } = await studioWithTalk()
  await studio.run('translate')
  studio.edit(ENGLISH, 'Chunk 7', 'Part 7')
  studio.write('media/talk.wav', wavOf(marked(9, 2)))
  await studio.run('translate')

  expect((await studio.json('review', 'list', '--state', 'flagged')).units).toMatchObject([{ file: ENGLISH }])
  await studio.run('review', 'approve', '--state', 'flagged')
  expect(await studio.json('translate')).toMatchObject({ exitCode: 0, reviews: [] })
})

it('a recording in a folder under local_only makes its session local only', async () => {
  const { studio } = await studioWithTalk()
  studio.write('media/L10N.md', '---\nlocal_only: true\n---\n')
  await studio.run('translate')

  expect(JSON.stringify(await studio.json('sessions', 'show', 'talk'))).toContain('"local_only":true')
})

it('only subtitles that Dragoman made are cut anew, also after a correction and in a fresh clone', async () => {
  const { studio } = await studioWithTalk()
  const sources = { 'media/*.wav': 'media/{locale}/{basename}.vtt', '*.en.srt': '{locale}/{basename}.srt' }
  const configure = (subtitles: object) =>
    studio.forCommands({ source_language: 'en', targets: ['de'], model: 'openai/sim', sources, subtitles })
  const cuesIn = (path: string) => studio.read(path).match(/-->/g)?.length
  const corrected = ['Chunk 7.', 'This is the seventh chunk.'] as const

  configure({ max_lines: 1, line_width: 16 })
  await studio.run('transcribe', 'media/talk.wav', '--language', 'en', '--output', 'made.en.srt')
  studio.edit('made.en.srt', ...corrected)
  studio.write('own.en.srt', studio.read('made.en.srt').replace(',000 -->', ',010 -->'))
  rmSync(studio.path('.dragoman/state'), { recursive: true })
  await studio.run('translate')
  expect([cuesIn('de/made.en.srt'), cuesIn('de/own.en.srt')]).toEqual([2, 1])

  rmSync(studio.path('.dragoman/state'), { recursive: true })
  studio.edit(ENGLISH, ...corrected)
  expect(await studio.json('translate')).toMatchObject({ exitCode: 0, files: [{ output: GERMAN }] })
  expect(cuesIn(GERMAN)).toBe(2)
})
