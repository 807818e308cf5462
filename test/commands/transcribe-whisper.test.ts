// The whole command with its default model, in a folder that has no L10N.md and no git.
import { beforeAll, expect, test } from 'vitest'
import { SAMPLE_RATE } from '../../src/runtime/contracts/index.js'
import { fingerprint } from '../../src/runtime/core/digest.js'
import { TEXT_RULE } from '../../src/runtime/speech/transcription/engine/decode.js'
import { resumeTranscription } from '../../src/runtime/speech/transcription/jobs/resume.js'
import { openEngine } from '../plugins/transcription/whisper/engine.js'
import {
  concatenate,
  narrate,
  noise,
  SENTENCES,
  silence,
  speak,
  tone,
  wordErrorRate,
  writeAudio,
} from '../support/speech.js'
import { Studio, until } from '../support/transcription.js'

// Downloads the model, if this is the first test to need it.
beforeAll(async () => (await openEngine('base')).close())

async function transcribe(samples: Int16Array) {
  const studio = new Studio()
  writeAudio(studio.path('talk.mp3'), samples)
  const { stdout, stderr } = await studio.run('transcribe', 'talk.mp3', '--format', 'json')
  if (stdout === '') throw new Error(stderr)

  const transcript: { language: string; turns: { startMs: number; endMs: number; text: string }[] } = JSON.parse(stdout)
  return { ...transcript, text: transcript.turns.map(({ text }) => text).join(' ') }
}

test('after kill -9 in a chunk, the rerun infers no committed chunk and doubles no text', async () => {
  const studio = new Studio()
  writeAudio(studio.path('talk.mp3'), narrate(SENTENCES).samples)
  const finished = 'select * from transcription_chunks where text is not null'

  // The second chunk's commit never ends, so the job cannot outrun the kill.
  const database = (await studio.open().database()).$client
  database.exec(`create trigger endless before update on transcription_chunks when new.chunk_index = 1
    begin select count(*) from (with recursive ever(n) as (select 1 union all select n from ever) select n from ever); end`)

  const child = studio.run('transcribe', 'talk.mp3')
  await until(() => database.prepare(finished).get())
  child.kill('SIGKILL')
  await child
  const committed = await studio.query(finished)

  // A chunk that reached the engine again would have its result written again.
  await studio.execute(`drop trigger endless;
    create trigger once before update on transcription_chunks when old.text is not null
    begin select raise(abort, 'Inferred twice'); end`)
  const { stdout, stderr } = await studio.run('transcribe', 'talk.mp3')

  expect(committed).toHaveLength(1)
  expect(stderr).toMatch(/^talk.mp3: 1\/3\n/)
  expect((await studio.query(finished)).slice(0, 1)).toEqual(committed)
  expect(wordErrorRate(SENTENCES.join(' '), stdout)).toBeLessThanOrEqual(0.1)
})

test('a job that the first release left half done finishes, and keeps its chunk', async () => {
  const studio = new Studio([1, 2])
  studio.engine.failAt(2)
  const { id } = await studio.transcribe()

  const engine = await openEngine('tiny')
  const decoder = fingerprint('whisper 1, greedy, onnx-int8-2, onnxruntime 1.23.2', undefined, [], TEXT_RULE)
  await studio.execute(`update transcription_jobs set settings = json_set(settings, '$.model', 'whisper/tiny'),
    identity = '${JSON.stringify({ model: engine.modelFingerprint, decoder })}'`)
  await engine.close()

  expect(await studio.retry(id)).toMatchObject({ status: 'complete', model: 'whisper/tiny' })
  expect(await studio.query('select text from transcription_chunks')).toEqual([{ text: 'Chunk 1.' }, { text: '' }])
})

test('silence and quiet noise give no cue', async () => {
  expect((await transcribe(concatenate(silence(60), noise(40)))).turns).toEqual([])
})

test('a word across the 30-second mark appears once, and times only rise', async () => {
  const opening = concatenate(narrate(SENTENCES.slice(2, 6)).samples, speak('This is why we all came to the'))
  const word = speak('library')
  const lead = silence(30 - (opening.length + word.length / 2) / SAMPLE_RATE)
  const { text, turns } = await transcribe(concatenate(lead, opening, word, speak('on such a cold morning.')))
  const times = turns.flatMap(({ startMs, endMs }) => [startMs, endMs])

  expect(text.match(/library/gi)).toHaveLength(1)
  expect(text).toMatch(/came to the library,? on such/)
  expect(times).toEqual(times.toSorted((a, b) => a - b))
})

test('a minute of tone between two sentences starts no loop', async () => {
  const { text } = await transcribe(
    concatenate(speak(SENTENCES[0]!), silence(0.5), tone(60), silence(0.5), speak(SENTENCES[1]!)),
  )

  expect(wordErrorRate(SENTENCES.slice(0, 2).join(' '), text)).toBeLessThanOrEqual(0.1)
})

test('the language is detected from speech after a silent opening', async () => {
  const spanish = speak('Buenos días a todos. Hoy vamos a hablar de la historia de nuestra ciudad.', { voice: 'es' })
  const { language, turns } = await transcribe(concatenate(silence(35), spanish))

  expect(language).toBe('es')
  expect(Math.abs(turns[0]!.startMs - 35_000)).toBeLessThan(500)
})

test('recovery downloads nothing, and names the command that does', async () => {
  const studio = new Studio([1])
  studio.env.DRAGOMAN_CACHE_DIR = studio.path('empty-cache')
  await studio.transcribe({ model: 'whisper/tiny', wait: false })

  expect(await resumeTranscription(studio.open())).toMatchObject([
    {
      status: 'paused',
      reason: { code: 'MODEL_NOT_DOWNLOADED', hint: expect.stringContaining('models pull whisper/tiny') },
    },
  ])
})
