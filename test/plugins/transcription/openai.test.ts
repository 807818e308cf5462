import { expect, test } from 'vitest'
import { languageCodeOf } from '../../../src/plugins/transcription/language-names.js'
import { type Canned, httpServer, type Received } from '../../support/http-server.js'
import { concatenate, narrate, noise, SENTENCES, silence, tone } from '../../support/speech.js'
import { Studio } from '../../support/transcription.js'

const SOUND = concatenate(tone(1), silence(1))
const VERBOSE = { language: 'german', text: 'Hallo.', segments: [{ start: 0.25, end: 9, text: ' Hallo.' }] }

function field({ text }: Received, name: string) {
  return new RegExp(`name="${name}"\r\n\r\n(.*)\r\n`).exec(text)?.[1]
}

async function setUp(audio: Int16Array[], respond: (request: Received, count: number) => Canned, settings = {}) {
  const server = await httpServer((request) => respond(request, server.received.length))
  const studio = new Studio()
  studio.addChunks(audio)
  studio.configure({
    transcription: { model: 'own/large' },
    providers: { own: { base_url: `${server.url}/v1` } },
    ...settings,
  })
  Object.assign(studio.env, {
    DRAGOMAN_KEY_OWN: 'own-secret-key',
    OPENAI_API_KEY: 'sk-other-key',
    OPENAI_BASE_URL: server.url,
  })
  return { studio, requests: server.received }
}

test("sends each chunk as WAV with the server's own key, and then with the language that was detected", async () => {
  const settings = { local_only: true, glossary: { keep: ['Acme', 'Zed'] } }
  const { studio, requests } = await setUp([SOUND, SOUND], () => ({ body: VERBOSE }), settings)

  expect(await studio.transcribe()).toMatchObject({ status: 'complete', language: 'de' })
  expect(requests[0]).toMatchObject({
    path: '/v1/audio/transcriptions',
    headers: { authorization: 'Bearer own-secret-key' },
  })
  expect(requests[0]?.text).toMatch(/filename="chunk.wav"\r\nContent-Type: audio\/wav\r\n\r\nRIFF/)
  expect(requests.map((request) => ['model', 'language', 'prompt'].map((name) => field(request, name)))).toEqual([
    ['large', undefined, 'Acme, Zed'],
    ['large', 'de', 'Acme, Zed'],
  ])
  expect(await studio.query('select start_ms, end_ms from turns')).toEqual([
    { start_ms: 250, end_ms: 2000 },
    { start_ms: 2250, end_ms: 4000 },
  ])
})

const storedTurns = async (studio: Studio) =>
  (await studio.query('select speaker, words from turns')).map(({ speaker, words }) => [
    speaker,
    JSON.parse(`${words}`),
  ])

test('asks for word times, and keeps each with its segment', async () => {
  const segments = [
    { start: 0, end: 1, text: ' Ja, gut.' },
    { start: 1, end: 2, text: ' Danke.' },
  ]
  const words = [
    { word: 'Ja', start: 0.1, end: 0.4 },
    { word: 'gut', start: 0.6, end: 1 },
    { word: 'Danke', start: 1, end: 1.5 },
  ]
  const { studio, requests } = await setUp([SOUND], () => ({ body: { text: 'Ja, gut. Danke.', segments, words } }))
  await studio.transcribe()

  expect(requests[0]?.text).toMatch(/granularities\[]"\s+word\s.*granularities\[]"\s+segment\s/s)
  expect(await storedTurns(studio)).toEqual([
    [
      null,
      [
        { text: 'Ja', startMs: 100, endMs: 400 },
        { text: 'gut', startMs: 600, endMs: 1000 },
      ],
    ],
    [null, [{ text: 'Danke', startMs: 1000, endMs: 1500 }]],
  ])
})

test('keeps the times of segments from a server that refuses to give those of words', async () => {
  const refusal = { status: 400, body: { error: { message: 'Unknown field timestamp_granularities[]' } } }
  const { studio, requests } = await setUp([SOUND, SOUND], ({ text }) =>
    text.includes('granularities') ? refusal : { body: VERBOSE },
  )
  await studio.transcribe()

  expect(requests.map((request) => field(request, 'response_format'))).toEqual(Array(3).fill('verbose_json'))
  expect(await studio.texts()).toEqual(['Hallo.', 'Hallo.'])
})

test("asks OpenAI's diarizing model for its own format, without a prompt, and keeps the speakers", async () => {
  const body = { text: 'Hi.', segments: [{ id: 'seg_0', start: 0, end: 1, speaker: 'A', text: 'Hi.' }] }
  const { studio, requests } = await setUp([SOUND], () => ({ body }), { glossary: { keep: ['Acme'] } })
  await studio.transcribe({ model: 'openai/gpt-4o-transcribe-diarize' })

  const sent = ['response_format', 'chunking_strategy', 'prompt'].map((name) => field(requests[0]!, name))
  expect([sent, await storedTurns(studio)]).toEqual([['diarized_json', 'auto', undefined], [['A', null]]])
})

test("passes on Together's option for speakers and no other, and keeps them", async () => {
  const words = [{ word: 'Hi.', start: 0.2, end: 1, speaker_id: 'SPEAKER_01' }]
  const speaker_segments = [{ start: 0.2, end: 1, speaker_id: 'SPEAKER_01', text: 'Hi.', words }]
  const providers = { openai: { options: { diarize: true, top_p: 1 } } }
  const { studio, requests } = await setUp([SOUND], () => ({ body: { ...VERBOSE, speaker_segments } }), { providers })
  await studio.transcribe({ model: 'openai/large' })

  expect(['diarize', 'top_p'].map((name) => field(requests[0]!, name))).toEqual(['true', undefined])
  expect(await storedTurns(studio)).toEqual([['SPEAKER_01', [{ text: 'Hi.', startMs: 200, endMs: 1000 }]]])
})

test('falls back to plain JSON for a model without times, once', async () => {
  const refusal = { status: 400, body: { error: { message: "response_format 'verbose_json' is not compatible" } } }
  const { studio, requests } = await setUp([SOUND, SOUND], (request) =>
    field(request, 'response_format') === 'json' ? { body: { text: 'Hello.' } } : refusal,
  )
  await studio.transcribe({ model: 'openai/untimed' })

  expect([await studio.texts(), requests.length]).toEqual([['Hello.', 'Hello.'], 3])
  expect(requests[0]?.headers.authorization).toBe('Bearer sk-other-key')
})

test('gpt-transcribe gets its own fields, and each sentence the time at which it is said', async () => {
  const sentences = SENTENCES.slice(0, 3)
  const { samples, times } = narrate(sentences)
  const body = { text: sentences.join(' '), languages: [{ code: 'en' }], usage: { type: 'duration', seconds: 14 } }
  const { studio, requests } = await setUp([samples, samples], () => ({ body }), { glossary: { keep: ['<Acme>'] } })

  expect(await studio.transcribe({ model: 'openai/gpt-transcribe' })).toMatchObject({ language: 'en' })
  const names = ['response_format', 'language', 'languages\\[]', 'keywords\\[]']
  expect(requests.map((request) => names.map((name) => field(request, name)))).toEqual([
    ['json', undefined, undefined, 'Acme'],
    ['json', undefined, 'en', 'Acme'],
  ])
  expect(await studio.query('select start_ms, end_ms from turns order by start_ms limit 3')).toEqual(
    times.map(({ start, end }) => ({
      start_ms: expect.closeTo(1000 * start, -2.7),
      end_ms: expect.closeTo(1000 * end, -2.7),
    })),
  )
})

test('a missing model is to be changed under `transcription`', async () => {
  const { studio } = await setUp([SOUND], () => ({ status: 404, body: { error: { code: 'model_not_found' } } }))
  const { reason } = await studio.transcribe({ model: 'openai/whisper-1' })

  expect(reason?.hint).toMatch(/`transcription.model` in L10N.md, such as openai\/gpt-transcribe/)
})

test('waits out a rate limit', async () => {
  const limited = { status: 429, headers: { 'retry-after-ms': 20 }, body: {} }
  const { studio, requests } = await setUp([SOUND], (_, count) => (count === 1 ? limited : { body: VERBOSE }))

  expect([(await studio.transcribe()).status, requests.length]).toEqual(['complete', 2])
})

test('a refused key pauses the job, and is stored nowhere', async () => {
  const { studio } = await setUp([SOUND], () => ({
    status: 401,
    body: { error: { message: 'Bad key own-secret-key' } },
  }))

  expect((await studio.transcribe()).reason).toMatchObject({ code: 'PROVIDER_AUTH', exit: 2 })
  expect(JSON.stringify(await studio.query('select * from transcription_jobs'))).not.toContain('own-secret-key')
})

test('a reply without a transcript is not taken for silence', async () => {
  const { studio } = await setUp([SOUND], () => ({ body: { ok: true } }))

  expect(await studio.transcribe()).toMatchObject({ status: 'paused', chunksDone: 0 })
})

test('silence and steady noise are not sent, and what the server takes for silence is dropped', async () => {
  const invented = {
    text: 'Thanks!',
    segments: [{ start: 0, end: 1, text: 'Thanks!', no_speech_prob: 0.9, avg_logprob: -1.4 }],
  }
  const quietSound = SOUND.map((sample) => sample / 300)
  const { studio, requests } = await setUp([silence(40), noise(40), tone(40), quietSound], () => ({ body: invented }))

  expect([(await studio.transcribe()).status, await studio.texts(), requests.length]).toEqual(['complete', [], 1])
})

test.each([
  ['English', 'en'],
  ['hebrew', 'he'],
  ['lao', 'lo'],
  ['pt-BR', 'pt'],
  ['gibberish', undefined],
])('the language %s is %s', (reported, code) => {
  expect(languageCodeOf(reported)).toBe(code)
})

test('a missing key suggests a model that transcribes', async () => {
  const { reason } = await new Studio([1]).transcribe({ model: 'groq/whisper-large-v3' })

  expect(reason).toMatchObject({ code: 'PROVIDER_AUTH', hint: expect.stringContaining('--model whisper/base') })
})
