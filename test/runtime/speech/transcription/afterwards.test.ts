import { describe, expect, test } from 'vitest'
import { builtin } from '../../../../src/plugins/builtin.js'
import { systemClock } from '../../../../src/runtime/core/system-clock.js'
import { deleteSession } from '../../../../src/runtime/speech/sessions/deletion.js'
import { correctTurn } from '../../../../src/runtime/speech/sessions/source.js'
import { writeOwnSettings } from '../../../../src/runtime/speech/tracks/settings.js'
import { resumeTranscription } from '../../../../src/runtime/speech/transcription/jobs/resume.js'
import {
  adoptRecordingText,
  exportRecording,
} from '../../../../src/runtime/speech/transcription/operations/recordings.js'
import { requireSession } from '../../../../src/runtime/speech/transcripts/sessions.js'
import { simulator } from '../../../support/provider.js'
import type { Answer, Exchange } from '../../../support/simulator.js'
import { Studio, said, until } from '../../../support/transcription.js'
import { HostedProvider } from '../tracks/desk.js'

async function withModel(transcription: object, answer: (exchange: Exchange) => Answer | Promise<Answer>) {
  const studio = new Studio([1, 2])
  const { url } = await simulator({ answer })
  studio.configure({ model: 'own/model', providers: { own: { base_url: url, attempts: 1 } }, transcription })
  return studio
}

const shout = ({ texts }: Exchange) => texts.map((text) => text.toUpperCase())
const titleOf = async (studio: Studio) => (await studio.query('select title from sessions'))[0]?.title

describe('polish', () => {
  test("stands beside the raw text until it is adopted, and spares a person's edits", async () => {
    const studio = await withModel({ polish: true }, shout)
    const { sessionId } = await studio.transcribe()

    expect([await studio.versions(), await studio.texts()]).toEqual([['1 raw', '2 polished'], said(1, 2)])
    expect((await studio.perform(exportRecording, { id: 'audio', version: 'polished' })).content).toBe(
      'CHUNK 1.\nCHUNK 2.\n',
    )
    expect(await studio.query('select * from checkpoints')).toEqual([])

    const workspace = studio.open()
    correctTurn(workspace, await workspace.database(), sessionId, { turnId: 2, text: 'Edited.' })
    expect(await studio.perform(adoptRecordingText, { id: 'audio' })).toEqual({ changed: 1, keptEdits: 1 })
    expect(await studio.query('select text, revision from turns')).toEqual([
      { text: 'CHUNK 1.', revision: 2 },
      { text: 'Edited.', revision: 2 },
    ])

    await studio.perform(adoptRecordingText, { id: 'audio', version: 'raw' })
    expect(await studio.texts()).toEqual(['Chunk 1.', 'Edited.'])
  })

  test('that fails pauses the job in its stage, and a retry infers nothing', async () => {
    let isDown = true
    const studio = await withModel({ polish: 'own/other' }, (exchange) => (isDown ? { status: 503 } : shout(exchange)))
    const job = await studio.transcribe()
    expect(job).toMatchObject({
      status: 'paused',
      stage: 'polishing',
      reason: { code: 'PROVIDER_UNAVAILABLE', exit: 1 },
    })

    isDown = false
    await studio.retry(job.id)
    expect([await studio.versions(), studio.engine.received]).toEqual([
      ['1 raw', '2 polished'],
      [1, 2],
    ])
  })

  /** Polish takes two requests. The command is killed once the first answer is stored, with the second on its way. */
  async function killedMidway() {
    const studio = new Studio(Array.from({ length: 30 }, (_, index) => index + 1))
    const answered: string[] = []
    let requests = 0
    const { url } = await simulator({
      answer(exchange) {
        if (++requests === 2) return new Promise<Answer>(() => {})
        answered.push(...exchange.texts)
        return shout(exchange)
      },
    })
    studio.forCommands({ providers: { own: { base_url: url } }, transcription: { polish: 'own/model' } })

    const child = studio.run('transcribe', 'audio')
    await until(async () => requests === 2 && (await studio.query('select * from transcription_drafts')).length > 0)
    child.kill('SIGKILL')
    await child
    return { studio, answered }
  }

  test('that is killed pays for nothing twice, and keeps speech out of the shared checkpoints', async () => {
    const { studio, answered } = await killedMidway()
    expect(await studio.query('select * from checkpoints')).toEqual([])

    expect((await studio.run('transcribe', 'audio')).exitCode).toBe(0)
    expect(answered.sort()).toEqual((await studio.texts()).sort())
    expect(await studio.query('select * from transcription_drafts')).toEqual([])
  })

  test('that is unfinished is deleted with its session', async () => {
    const { studio } = await killedMidway()
    await deleteSession(studio.open(), 'audio')

    expect(await studio.query('select * from transcription_drafts')).toEqual([])
  })

  test('sends nothing more to a hosted model once the session is made local_only', async () => {
    const studio = new Studio([1])
    const hosted = new HostedProvider()
    studio.configure({ transcription: { polish: 'hosted/large' } })
    const workspace = studio.open({ plugins: [studio.engine.plugin, { providers: [hosted.entry] }, builtin] })
    const database = await workspace.database()
    hosted.onConnect = async () =>
      writeOwnSettings(database, requireSession(database, 'audio').id, { local_only: true })

    expect(await studio.transcribe({}, workspace)).toMatchObject({ stage: 'polishing', reason: { code: 'LOCAL_ONLY' } })
    expect(hosted.requests).toEqual([])
  })

  test('needs a language model, and is passed over once it is turned off', async () => {
    const studio = new Studio([1])
    studio.configure({ model: 'pseudo', transcription: { polish: true } })
    const job = await studio.transcribe()
    expect(job.reason).toMatchObject({ code: 'CONFIG_INVALID', file: 'L10N.md' })

    studio.configure({})
    expect((await studio.retry(job.id)).status).toBe('complete')
    await expect(studio.perform(adoptRecordingText, { id: 'audio' })).rejects.toMatchObject({
      code: 'VERSION_NOT_FOUND',
    })
  })
})

describe('a title', () => {
  test('comes from the opening words', async () => {
    const studio = new Studio([1, 2, 3, 4, 5, 6, 7, 8])
    await studio.transcribe()

    expect(await titleOf(studio)).toBe('Chunk 1. Chunk 2. Chunk 3. Chunk 4. Chunk 5. Chunk 6. Chunk…')
  })

  test('from a model that is down waits in its queue, and does not hold up the job', async () => {
    let requests = 0
    const studio = await withModel({ title_model: 'own/model' }, () =>
      ++requests === 1 ? { status: 503 } : ['"Two chunks"'],
    )
    const later = { ...systemClock, now: () => Date.now() + 31_000 }

    expect([(await studio.transcribe()).status, await titleOf(studio)]).toEqual(['complete', null])
    await resumeTranscription(studio.open())
    expect(await titleOf(studio)).toBeNull()

    await resumeTranscription(studio.open({ clock: later }))
    expect(await titleOf(studio)).toBe('Two chunks')
    expect([requests, await studio.query('select * from title_queue')]).toEqual([2, []])
  })

  test('falls back to the opening words when the model refuses for good', async () => {
    const studio = await withModel({ title_model: 'own/model' }, () => ({ status: 401 }))
    await studio.transcribe()

    expect([await titleOf(studio), studio.warnings]).toEqual(['Chunk 1. Chunk 2.', [expect.stringContaining('401')]])
  })

  test('that cannot be committed is not paid for again, nor left in the shared checkpoints', async () => {
    let requests = 0
    const studio = await withModel({ title_model: 'own/model' }, () => [`Title ${++requests}`])
    await studio.execute("create trigger fail before delete on title_queue begin select raise(abort, 'No'); end")
    await studio.transcribe()
    expect([await titleOf(studio), await studio.query('select * from checkpoints')]).toEqual([null, []])

    await studio.execute('drop trigger fail')
    await resumeTranscription(studio.open())
    expect([await titleOf(studio), await studio.query('select * from transcription_drafts')]).toEqual(['Title 1', []])
  })

  test('never replaces one that a person gives meanwhile', async () => {
    const studio: Studio = await withModel({ title_model: 'own/model' }, async () => {
      await studio.execute("update sessions set title = 'Mine'")
      return ['Theirs']
    })
    await studio.transcribe()

    expect(await titleOf(studio)).toBe('Mine')
  })
})

test('notify runs once, after the commit and without keys, and its failure changes nothing', async () => {
  const studio = new Studio([1])
  const script = 'echo "$DRAGOMAN_JOB_ID $DRAGOMAN_SESSION_TITLE $OPENAI_API_KEY" >> notified; exit 3'
  studio.configure({ transcription: { notify: ['sh', '-c', script] } })
  studio.env.OPENAI_API_KEY = 'sk-not-for-children'
  const job = await studio.transcribe()
  await studio.transcribe()

  expect([job.status, studio.read('notified')]).toEqual(['complete', `${job.id} Chunk 1. \n`])
  expect(studio.warnings).toEqual([expect.stringContaining('exit 3')])
})
