import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { wavOf } from '../../../../src/runtime/contracts/index.js'
import { packagePath } from '../../../../src/runtime/core/package-path.js'
import { openDatabase } from '../../../../src/runtime/core/store/sqlite/database.js'
import { appendTurns, correctTurn } from '../../../../src/runtime/speech/sessions/source.js'
import { transcribeMedia } from '../../../../src/runtime/speech/transcription/intake/transcribe.js'
import { resumeTranscription } from '../../../../src/runtime/speech/transcription/jobs/resume.js'
import { restartTranscription } from '../../../../src/runtime/speech/transcription/operations/jobs.js'
import { exportRecording } from '../../../../src/runtime/speech/transcription/operations/recordings.js'
import { temporaryFolder } from '../../../support/project.js'
import { marked, Studio, said } from '../../../support/transcription.js'

describe('a first range', () => {
  test('becomes one raw version, and turns in a session named after the input', async () => {
    const studio = new Studio([1, 2, 3])
    const job = await studio.transcribe()

    expect(job).toMatchObject({ kind: 'first', stage: 'complete', status: 'complete', sessionName: 'audio' })
    expect(job).toMatchObject({ chunksDone: 3, chunksTotal: 3, audioMs: 3000, language: 'en', timingIncomplete: false })
    expect(await studio.texts()).toEqual(said(1, 2, 3))
    expect(await studio.versions()).toEqual(['1 raw'])
    expect(studio.engine.events).toEqual(['open', 'close'])
  })

  test('is never replayed', async () => {
    const studio = new Studio([1, 2])
    const job = await studio.transcribe()

    expect(await studio.transcribe()).toEqual(job)
    expect(await studio.retry(job.id)).toEqual(job)
    expect(await resumeTranscription(studio.open())).toEqual([])
    expect(studio.engine.received).toEqual([1, 2])
    expect(await studio.versions()).toEqual(['1 raw'])
  })

  test('is ordered by the number in each name', async () => {
    const studio = new Studio()
    for (let index = 0; index <= 10; index++) studio.write(`audio/CHUNK_${index}.WAV`, wavOf(marked(index + 1)))
    studio.write('audio/notes.wav', '')
    await studio.transcribe()

    expect(studio.engine.received).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11])
    expect(studio.warnings).toEqual([expect.stringContaining('notes.wav')])
  })

  test('takes its times from real sample counts', async () => {
    const studio = new Studio()
    studio.addChunks(Array.from({ length: 10 }, (_, index) => marked(index + 1, 29.5)))
    await studio.transcribe()

    expect((await studio.query('select start_ms, end_ms from turns')).at(-1)).toEqual({
      start_ms: 265_500,
      end_ms: 295_000,
    })
  })

  test('shows no prefix as a transcript', async () => {
    const studio = new Studio([1, 2])
    studio.engine.failAt(2)
    const job = await studio.transcribe()

    expect([await studio.texts(), await studio.versions()]).toEqual([[], []])
    await expect(studio.perform(exportRecording, { id: job.recordingId })).rejects.toMatchObject({
      code: 'TRANSCRIPT_UNFINISHED',
    })
  })
})

describe('empty text', () => {
  test('is a finished chunk, and one without samples needs no inference', async () => {
    const studio = new Studio()
    studio.addChunks([0, marked(9, 0), 3])
    studio.engine.failAt(3)
    const job = await studio.transcribe()

    expect(await studio.query('select text from transcription_chunks')).toEqual([
      { text: '' },
      { text: '' },
      { text: null },
    ])
    expect(job.chunksDone).toBe(2)

    await studio.retry(job.id)
    expect(studio.engine.received).toEqual([0, 3, 3])
    expect(await studio.texts()).toEqual(said(3))
  })

  test('throughout completes with an empty version, no turn and no title', async () => {
    const studio = new Studio([0, 0])

    expect(await studio.transcribe()).toMatchObject({ status: 'complete', language: null })
    expect([await studio.texts(), await studio.versions()]).toEqual([[], ['1 raw']])
    expect(await studio.query('select title from sessions union all select session_id from title_queue')).toEqual([
      { title: null },
    ])
  })
})

test('the language comes from the first speech, and a retry keeps it', async () => {
  const studio = new Studio([0, 1, 2])
  studio.engine.hook = (mark) => {
    if (mark === 2) throw new Error('The engine broke')
    return mark === 0
      ? { segments: [], language: 'cy' }
      : { segments: [{ start: 0, end: 1, text: 'Hola.' }], language: 'es' }
  }
  const job = await studio.transcribe()
  studio.engine.hook = undefined

  expect((await studio.retry(job.id)).language).toBe('es')
  expect(studio.engine.requests.map(({ language }) => language)).toEqual([undefined, undefined, 'es', 'es'])
})

describe('appends', () => {
  test("add a job each, and leave earlier jobs, versions and a person's edits alone", async () => {
    const studio = new Studio([1, 2])
    const { sessionId } = await studio.transcribe()
    const workspace = studio.open()
    correctTurn(workspace, await workspace.database(), sessionId, { turnId: 1, text: 'Edited.' })

    studio.addChunks([3], 2)
    await studio.transcribe()
    studio.addChunks([4, 5], 3)
    const last = await studio.transcribe()

    expect(last).toMatchObject({ firstChunk: 3, endChunk: 5, chunksDone: 2, chunksTotal: 2 })
    expect((await studio.jobs()).map(({ kind, status }) => `${kind} ${status}`)).toEqual([
      'first complete',
      'append complete',
      'append complete',
    ])
    expect(studio.engine.received).toEqual([1, 2, 3, 4, 5])
    expect(await studio.texts()).toEqual(['Edited.', ...said(2, 3, 4, 5)])
    expect(await studio.query('select id, parent_id from transcript_versions')).toEqual([
      { id: 1, parent_id: null },
      { id: 2, parent_id: 1 },
      { id: 3, parent_id: 2 },
    ])
    expect((await studio.query('select start_ms from turns')).map((row) => row.start_ms)).toEqual([
      0, 1000, 2000, 3000, 4000,
    ])
  })

  test("stand with their recording, ahead of the session's later turns", async () => {
    const studio = new Studio([0])
    const { sessionId } = await studio.transcribe({ session: 'both' })
    studio.addChunks([9], 0, 'second')
    await studio.transcribe({ path: 'second', session: 'both' })
    const workspace = studio.open()
    appendTurns(workspace, await workspace.database(), sessionId, [{ text: 'Typed.' }])

    for (const index of [1, 2]) {
      studio.addChunks([index], index)
      await studio.transcribe()
    }

    expect(await studio.texts()).toEqual([...said(1, 2, 9), 'Typed.'])
    expect((await studio.query('select position from turns order by 1')).map((row) => row.position)).toEqual([
      1, 2, 3, 4,
    ])
  })

  test('show their pause although a transcript exists, and do not count the first index as progress', async () => {
    const studio = new Studio([1, 2])
    await studio.transcribe()
    studio.addChunks([3, 4], 2)
    studio.engine.failAt(3)
    const job = await studio.transcribe()

    expect(job).toMatchObject({ kind: 'append', status: 'paused', chunksDone: 0, chunksTotal: 2 })
    expect(await studio.perform(exportRecording, { id: 'audio' })).toMatchObject({
      content: 'Chunk 1.\nChunk 2.\n',
      unfinishedJob: { id: job.id, reason: { message: 'The engine broke' } },
    })
  })

  test('stay in place when an earlier range is done again', async () => {
    const studio = new Studio([1, 2])
    const first = await studio.transcribe()
    studio.addChunks([3], 2)
    await studio.transcribe()

    studio.addChunks([7])
    const { job } = await studio.perform(restartTranscription, { id: first.id, wait: true })

    expect(job).toMatchObject({ kind: 'first', generation: 2, endChunk: 2, status: 'complete' })
    expect(await studio.texts()).toEqual(said(7, 2, 3))
  })
})

describe('a media file', () => {
  test('finds its job by its contents, under any name', async () => {
    const studio = new Studio()
    studio.write('talk.wav', wavOf(marked(5, 70)))
    const job = await studio.transcribe({ path: 'talk.wav' })
    cpSync(studio.path('talk.wav'), studio.path('copy.wav'))

    expect((await studio.transcribe({ path: 'copy.wav' })).id).toBe(job.id)
    expect(studio.engine.received).toEqual([5, 5, 5])

    studio.write('talk.wav', wavOf(marked(6, 70)))
    expect(await studio.transcribe({ path: 'talk.wav' })).toMatchObject({ sessionName: 'talk-2', status: 'complete' })
  })

  test('joins a second session without being inferred again', async () => {
    const studio = new Studio()
    studio.write('talk.wav', wavOf(marked(5)))
    await studio.transcribe({ path: 'talk.wav' })

    expect(await studio.transcribe({ path: 'talk.wav', session: 'other' })).toMatchObject({
      sessionName: 'other',
      language: 'en',
    })
    expect([await studio.texts(), studio.engine.received]).toEqual([said(5, 5), [5]])
  })

  test('gives its timed turns to a caller', async () => {
    const studio = new Studio()
    studio.write('talk.wav', wavOf(marked(5, 2)))
    studio.engine.failAt(5)
    studio.configure({ glossary: { keep: ['Acme'] } })
    const options = { language: 'pt_BR' }

    await expect(transcribeMedia(studio.open(), 'talk.wav', options)).rejects.toMatchObject({ file: 'talk.wav' })
    await expect(transcribeMedia(studio.open(), 'talk.wav', { ...options, unattended: true })).rejects.toThrow('broke')
    expect(await transcribeMedia(studio.open(), 'talk.wav', options)).toEqual([
      { startMs: 0, endMs: 2000, text: 'Chunk 5.', language: 'pt' },
    ])
    expect(studio.engine.requests.map(({ language }) => language)).toEqual(['pt', 'pt'])
    expect(studio.engine.requests.map(({ vocabulary }) => vocabulary)).toEqual([['Acme'], ['Acme']])
  })
})

test("the glossary's terms reach the engine", async () => {
  const studio = new Studio([1])
  studio.configure({ glossary: { keep: ['Dragoman'] } })
  await studio.transcribe()

  expect(studio.engine.requests[0]?.vocabulary).toEqual(['Dragoman'])
})

test('an unfinished job goes on after an upgrade of the database', async () => {
  const studio = new Studio([1, 2, 3])
  studio.engine.failAt(3)
  const job = await studio.transcribe()

  const migrations = temporaryFolder()
  cpSync(packagePath('migrations'), migrations, { recursive: true })
  const journalPath = join(migrations, 'meta/_journal.json')
  const journal = JSON.parse(readFileSync(journalPath, 'utf8'))
  const version = journal.entries.length
  journal.entries.push({ ...journal.entries.at(-1), idx: version, tag: 'next' })
  writeFileSync(journalPath, JSON.stringify(journal))
  writeFileSync(join(migrations, 'next.sql'), 'ALTER TABLE transcription_jobs ADD note text;')

  // A later release: this one's code, on the upgraded database.
  const later = studio.open()
  const upgraded = await openDatabase(later.stateDirectory, migrations)
  later.database = async () => upgraded
  const resumed = await studio.transcribe({}, later)
  const texts = upgraded.$client.prepare('select text from turns').pluck().all()
  upgraded.$client.close()

  expect(resumed).toMatchObject({ id: job.id, status: 'complete' })
  expect([texts, studio.engine.received]).toEqual([said(1, 2, 3), [1, 2, 3, 3]])
  expect(existsSync(join(later.stateDirectory, `state.db.v${version}.backup`))).toBe(true)
})

test('a folder that has lost its chunks is not passed off as transcribed', async () => {
  const studio = new Studio([1])
  await studio.transcribe()
  rmSync(studio.path(studio.chunkPath(0)))

  await expect(studio.transcribe()).rejects.toMatchObject({ code: 'CHUNK_MISSING' })
})
