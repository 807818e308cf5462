import { existsSync, readdirSync, readFileSync, truncateSync } from 'node:fs'
import { request } from 'node:http'
import { json } from 'node:stream/consumers'
import { execa } from 'execa'
import { expect, it } from 'vitest'
import { wavOf } from '../../../../src/runtime/contracts/index.js'
import { serveStudio } from '../../../support/studio-service.js'
import { marked, Studio, said, until } from '../../../support/transcription.js'

const TALK = wavOf(marked(4, 40))

async function served() {
  const studio = new Studio()
  const { url, token, stop } = await serveStudio(studio)
  const folder = studio.path('.dragoman/state/audio')

  /** The test writes the body. */
  function begin(query: Record<string, string>, headers: object = {}) {
    const sending = request(`${url}/api/jobs/upload?${new URLSearchParams(query)}`, {
      method: 'POST',
      agent: false,
      headers: { authorization: `Bearer ${token}`, ...headers },
    })
    const answer = new Promise<ReturnType<typeof JSON.parse>>((resolve) => {
      sending.on('response', async (response) =>
        resolve({ ...((await json(response)) as object), http: response.statusCode }),
      )
    })
    return { sending: sending.on('error', () => {}), answer }
  }

  function send(body: Buffer | string, query: Record<string, string>, headers?: object) {
    const { sending, answer } = begin(query, headers)
    sending.end(body)
    return answer
  }

  const stored = () => (existsSync(folder) ? readdirSync(folder) : [])
  const ended = (status: string) => until(async () => (await studio.jobs()).at(-1)?.status === status)
  return { studio, begin, send, stored, ended, stop }
}

it('keeps only the chunks of an upload, takes its name as text, and knows the same file again', async () => {
  const { studio, send, stored, ended } = await served()
  const { job } = await send(TALK, { name: '../../$(touch x) <b>Ü%20.wav', language: 'de' })
  await ended('complete')

  expect(job).toMatchObject({ sessionName: '$(touch x) <b>Ü%20', sourceName: '$(touch x) <b>Ü%20.wav', language: 'de' })
  expect((await send(TALK, { name: 'copy.wav' })).job).toMatchObject({ id: job.id, sourceName: job.sourceName })
  expect([await studio.texts(), studio.engine.received]).toEqual([said(4, 4), [4, 4]])
  expect([stored(), studio.snapshot()]).toEqual([[job.recordingId], {}])
})

it('takes the sound track that is asked for, and says which', async () => {
  const { studio, send, ended } = await served()
  for (const mark of [1, 2]) studio.write(`${mark}.wav`, wavOf(marked(mark)))
  await execa('ffmpeg', '-i 1.wav -i 2.wav -map 0 -map 1 -c copy film.mkv'.split(' '), { cwd: studio.root })

  const { job } = await send(readFileSync(studio.path('film.mkv')), { name: 'film.mkv', track: '2' })
  await ended('complete')
  expect([job.soundTrack, await studio.texts()]).toEqual([{ taken: 2, total: 2 }, said(2)])
})

it('refuses a playlist under any name, though the command would play it', async () => {
  const { studio, send, stored } = await served()
  studio.write('private.wav', TALK)
  await execa('ffmpeg', ['-i', 'private.wav', 'private.ts'], { cwd: studio.root })
  const playlist = `#EXTM3U\n#EXT-X-TARGETDURATION:40\n#EXTINF:40,\n${studio.path('private.ts')}\n#EXT-X-ENDLIST\n`
  // ffmpeg looks for a file's format behind its ID3 tag.
  const emptyTag = 'ID3\x04\0\0\0\0\0\0'

  for (const [name, body] of Object.entries({ 'list.m3u8': playlist, 'song.mp3': emptyTag + playlist })) {
    expect((await send(body, { name })).error).toMatchObject({
      file: name,
      message: expect.stringMatching(/not an audio/),
    })
  }
  expect(stored()).toEqual([])

  studio.write('list.m3u8', playlist)
  expect(await studio.transcribe({ path: 'list.m3u8' })).toMatchObject({ status: 'complete' })
})

it('mends a broken chunk from the same file, sent again', async () => {
  const { studio, send, ended } = await served()
  studio.engine.failAt(4)
  const { job } = await send(TALK, { name: 'talk.wav' })
  await ended('paused')
  truncateSync(studio.path(studio.chunkPath(1, `.dragoman/state/audio/${job.recordingId}`)), 1000)

  await send(TALK, { name: 'talk.wav' })
  await ended('complete')
  expect(await studio.texts()).toEqual(said(4, 4))
})

it('refuses what is not allowed or not media, and keeps nothing of it', async () => {
  const { studio, begin, send, stored } = await served()
  const name = 'talk.wav'
  const refusal = (http: number, code: string, more: object = {}) => ({ http, error: { code, ...more } })

  expect(await send('', { name }, { authorization: 'Bearer wrong' })).toMatchObject(refusal(401, 'TOKEN_REQUIRED'))
  expect(await send('', { name }, { origin: 'https://example.com' })).toMatchObject(refusal(403, 'ORIGIN_REFUSED'))
  expect(await send(TALK, { name, path: 'other' })).toMatchObject(refusal(400, 'INPUT_INVALID'))
  expect(await send(TALK, { name, language: 'nonsense' })).toMatchObject(refusal(400, 'LANGUAGE_UNKNOWN'))
  expect(await send(TALK, { name, model: 'whisper/../beside' })).toMatchObject(refusal(403, 'PATH_OUTSIDE_PROJECT'))
  expect(await send(TALK.subarray(0, 9000), { name })).toMatchObject({ error: { code: 'AUDIO_TRUNCATED', file: name } })
  for (const body of ['', 'Only some words.', '#EXTM3U\n#EXTINF:1,\nother.ts\n']) {
    expect(await send(body, { name: 'notes.mp3' })).toMatchObject(
      refusal(400, 'AUDIO_UNREADABLE', { file: 'notes.mp3' }),
    )
  }

  const large = begin({ name }, { 'content-length': 4_000_000_001 })
  large.sending.flushHeaders()
  expect(await large.answer).toMatchObject(refusal(413, 'BODY_TOO_LARGE'))
  expect([stored(), await studio.query('select * from sessions')]).toEqual([[], []])
})

it.each(['the sender goes away', 'the service stops'])('leaves nothing behind when %s midway', async (event) => {
  const { studio, begin, stored, stop } = await served()
  const { sending } = begin({ name: 'talk.wav' }, { 'content-length': TALK.length })
  sending.write(TALK.subarray(0, 100_000))
  await until(() => stored().length === 1)

  if (event === 'the service stops') await stop()
  else sending.destroy()

  await until(() => stored().length === 0)
  expect([await studio.jobs(), studio.warnings]).toEqual([[], []])
})
