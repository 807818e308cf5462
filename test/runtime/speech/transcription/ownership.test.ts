import { existsSync } from 'node:fs'
import { describe, expect, onTestFinished, test } from 'vitest'
import { wavOf } from '../../../../src/runtime/contracts/index.js'
import { deleteSession } from '../../../../src/runtime/speech/sessions/deletion.js'
import { correctTurn } from '../../../../src/runtime/speech/sessions/source.js'
import { ensureTrack, saveEntry } from '../../../../src/runtime/speech/tracks/tracks.js'
import { Attempt } from '../../../../src/runtime/speech/transcription/jobs/attempt.js'
import { requeue } from '../../../../src/runtime/speech/transcription/jobs/claim.js'
import { resumeTranscription } from '../../../../src/runtime/speech/transcription/jobs/resume.js'
import { jobLease } from '../../../../src/runtime/speech/transcription/jobs/rows.js'
import {
  cancelJob,
  restartTranscription,
  retryJob,
} from '../../../../src/runtime/speech/transcription/operations/jobs.js'
import {
  exportRecording,
  moveToSession,
  removeRecording,
} from '../../../../src/runtime/speech/transcription/operations/recordings.js'
import { pendingChunks } from '../../../../src/runtime/speech/transcription/stages/manifest.js'
import { commitResult } from '../../../../src/runtime/speech/transcription/stages/results.js'
import { marked, Studio, said, until } from '../../../support/transcription.js'

/** A job that is held inside its second chunk. */
async function midway(signal?: AbortSignal) {
  const studio = new Studio([1, 2, 3])
  const gate = studio.engine.holdAt(2)
  const workspace = studio.open({ signal })
  const running = studio.transcribe({}, workspace)
  running.catch(() => {})
  onTestFinished(gate.open)

  await gate.reached
  return { studio, gate, workspace, running, job: (await studio.jobs())[0]! }
}

/** A runtime that tells when it has begun to wait for another. */
function waiting(studio: Studio, signal?: AbortSignal) {
  let info!: () => void
  const hasWaited = new Promise<void>((resolve) => {
    info = resolve
  })
  return { hasWaited, workspace: studio.open({ signal, reporter: { info, warn() {}, progress() {} } }) }
}

describe('duplicate requests', () => {
  test('meet in one job, and leave its attempt and its count alone', async () => {
    const { studio, gate, running, job } = await midway()
    await studio.execute('update transcription_jobs set recoveries = 1')
    const owner = 'select attempt_id, recoveries, status from transcription_jobs'
    const before = await studio.query(owner)

    const [start, retry] = [waiting(studio), waiting(studio)]
    const duplicates = [
      studio.transcribe({}, start.workspace),
      studio.perform(retryJob, { id: job.id, wait: true }, retry.workspace),
    ]
    await Promise.all([start.hasWaited, retry.hasWaited, studio.retry(job.id, { wait: false })])

    expect(await resumeTranscription(studio.open())).toEqual([])
    expect(await studio.query(owner)).toEqual(before)

    gate.open()
    const done = { id: job.id, status: 'complete' }
    expect(await Promise.all([running, ...duplicates])).toMatchObject([done, done, { job: done }])
    expect([studio.engine.received, await studio.versions()]).toEqual([[1, 2, 3], ['1 raw']])
  })

  test('import a file once', async () => {
    const studio = new Studio()
    studio.write('talk.wav', wavOf(marked(4, 40)))
    const [first, second] = await Promise.all([1, 2].map(() => studio.transcribe({ path: 'talk.wav' })))

    expect([second?.id, studio.engine.received]).toEqual([first?.id, [4, 4]])
  })

  test("share their owner's failure", async () => {
    const { studio, gate, running } = await midway()
    const { workspace, hasWaited } = waiting(studio)
    const duplicate = studio.transcribe({}, workspace)
    await hasWaited
    studio.engine.failAt(3)
    gate.open()

    expect(await duplicate).toEqual(await running)
    expect(studio.engine.received).toEqual([1, 2, 3])
  })
})

describe('a stale attempt', () => {
  test('cannot commit after another owner has taken over', async () => {
    const { studio, gate, running, job } = await midway()
    // A frozen owner renews nothing either.
    await studio.execute(`update leases set expires_at = 0;
      create trigger frozen before update on leases when old.expires_at = 0 and old.token = new.token
      begin select raise(abort, 'Frozen'); end`)
    studio.engine.hook = (mark) => ({ segments: [{ start: 0, end: 1, text: `New ${mark}.` }] })
    const successor = studio.retry(job.id)
    await until(async () => (await studio.query('select 1 from transcription_jobs where timing_incomplete')).length)
    gate.open()

    expect(await Promise.all([running, successor])).toMatchObject([{ status: 'complete' }, { status: 'complete' }])
    expect(await studio.texts()).toEqual(['Chunk 1.', 'New 2.', 'New 3.'])
  })

  test('is stopped by a cancellation, without waiting for its chunk', async () => {
    const { studio, gate, running, job } = await midway()
    await studio.perform(cancelJob, { id: job.id })

    expect(await running).toMatchObject({ status: 'cancelled', chunksDone: 1 })
    gate.open()
    expect(await resumeTranscription(studio.open())).toEqual([])
    expect(await studio.retry(job.id)).toMatchObject({ status: 'complete' })
    expect(studio.engine.received).toEqual([1, 2, 2, 3])
  })

  test('gives way to a restart, whose result its caller gets', async () => {
    const { studio, gate, running, job } = await midway()
    await studio.perform(restartTranscription, { id: job.id })
    gate.open()

    expect(await running).toMatchObject({ generation: 2, status: 'complete' })
    expect([await studio.texts(), (await studio.jobs())[0]?.chunksDone]).toEqual([said(1, 2, 3), 1])
  })
})

test('the same result twice is harmless, and a different one is an error', async () => {
  const studio = new Studio([1])
  studio.engine.failAt(1)
  const { id } = await studio.transcribe()
  const workspace = studio.open()
  const database = await workspace.database()
  const lease = (await workspace.leases.tryAcquire(jobLease(id)))!
  requeue(workspace, database, id, 'person', lease.token)
  const attempt = new Attempt(workspace, database, id, lease, workspace.signal)
  const [entry] = pendingChunks(database, id)
  const commit = (text: string, workMs: number) =>
    commitResult(attempt, entry!, { segments: [{ startMs: 0, endMs: 1, text }], workMs })

  commit('One.', 5)
  commit('One.', 9)
  expect(() => commit('Two.', 5)).toThrow(expect.objectContaining({ code: 'CHUNK_CONFLICT' }))
  expect(() => attempt.commit('publishing', () => ({}))).toThrow(expect.objectContaining({ code: 'ATTEMPT_STALE' }))
  expect(await studio.query('select text, work_ms from transcription_chunks')).toEqual([{ text: 'One.', work_ms: 5 }])

  attempt.end()
  await lease.release()
})

describe('a conflict pauses the job for review', () => {
  async function editedAndRestarted() {
    const studio = new Studio([1, 2])
    const first = await studio.transcribe()
    const workspace = studio.open()
    const database = await workspace.database()
    const edit = (text: string) => correctTurn(workspace, database, first.sessionId, { turnId: 1, text })

    studio.engine.hook = () => void edit('Edited.')
    const { job } = await studio.perform(restartTranscription, { id: first.id, wait: true })
    return { studio, job, edit }
  }

  test("when it would replace a person's edit, which an overwrite keeps as a version", async () => {
    const { studio, job } = await editedAndRestarted()

    expect(await studio.retry(job.id)).toMatchObject({ stage: 'incorporating', reason: { code: 'EDIT_CONFLICT' } })
    expect(await studio.texts()).toEqual(['Edited.', 'Chunk 2.'])

    await studio.retry(job.id, { overwrite: true })
    expect([await studio.texts(), await studio.versions()]).toEqual([said(1, 2), ['1 raw', '2 raw', '3 edited']])
    expect((await studio.perform(exportRecording, { id: 'audio', version: '3' })).content).toBe('Edited.\nChunk 2.\n')
  })

  test('again, for an edit that came after the leave to overwrite', async () => {
    const { studio, job, edit } = await editedAndRestarted()
    await studio.retry(job.id, { overwrite: true, wait: false })
    edit('Edited again.')

    expect(await resumeTranscription(studio.open())).toMatchObject([{ reason: { code: 'EDIT_CONFLICT' } }])
  })

  test('until it is cancelled, which lets the earlier generation stand and take appends', async () => {
    const { studio, job } = await editedAndRestarted()
    await studio.perform(cancelJob, { id: job.id })
    studio.addChunks([3], 2)

    expect(await studio.transcribe()).toMatchObject({ kind: 'append', status: 'complete' })
    expect(await studio.texts()).toEqual(['Edited.', ...said(2, 3)])
  })

  test('when a newer raw version has appeared', async () => {
    const { studio, gate, running, job } = await midway()
    await studio.execute(`insert into transcript_versions (recording_id, job_id, kind, first_chunk, segments, created_at)
      values ('${job.recordingId}', 'another', 'raw', 0, '[]', 0)`)
    gate.open()

    expect(await running).toMatchObject({ stage: 'publishing', reason: { code: 'VERSION_CONFLICT' } })
    expect(await studio.versions()).toEqual(['1 raw'])
  })

  test('when the recording has moved to another session', async () => {
    const { studio, gate, running, job } = await midway()
    await studio.perform(moveToSession, { id: job.recordingId, session: 'elsewhere' })
    gate.open()

    expect(await running).toMatchObject({ stage: 'incorporating', reason: { code: 'MEMBERSHIP_CHANGED' } })
    await studio.retry(job.id)
    expect(await studio.query('select distinct name from turns join sessions on sessions.id = session_id')).toEqual([
      { name: 'elsewhere' },
    ])
  })
})

test("a recording that moves takes its turns' translations along", async () => {
  const studio = new Studio([1, 2])
  const { recordingId, sessionId } = await studio.transcribe()
  const database = await studio.open().database()
  const trackId = ensureTrack(database, sessionId, 'de').id
  saveEntry(database, {
    turnId: 2,
    trackId,
    revision: 1,
    origin: 'person',
    text: 'Zwei.',
    model: null,
    sentence: null,
    doubt: null,
  })
  await studio.perform(moveToSession, { id: recordingId, session: 'elsewhere' })

  expect(
    await studio.query(`select name, turns.text as source, track_entries.text, origin from track_entries
      join turns on turns.id = turn_id join tracks on tracks.id = track_id join sessions on sessions.id = tracks.session_id`),
  ).toEqual([{ name: 'elsewhere', source: 'Chunk 2.', text: 'Zwei.', origin: 'person' }])
})

describe.each([1, 0])('with foreign keys at %i, a late result cannot bring back', (foreignKeys) => {
  test.each(['a recording', 'a session'])('%s that was deleted', async (target) => {
    const { studio, gate, workspace, running, job } = await midway()
    ;(await workspace.database()).$client.pragma(`foreign_keys = ${foreignKeys}`)

    if (target === 'a session') await deleteSession(workspace, job.sessionId)
    else await studio.perform(removeRecording, { id: job.recordingId }, workspace)
    gate.open()

    await expect(running).rejects.toMatchObject({ code: 'JOB_NOT_FOUND' })
    for (const table of ['recordings', 'transcription_jobs', 'transcription_chunks', 'transcript_versions', 'turns']) {
      expect(await studio.query(`select * from ${table}`)).toEqual([])
    }
    expect(existsSync(studio.path(studio.chunkPath(0)))).toBe(true)
  })
})

describe('the worker', () => {
  test('takes jobs first in, first out, and loads the model once', async () => {
    const studio = new Studio()
    for (const [folder, mark] of Object.entries({ c: 1, a: 2, b: 3 })) {
      studio.addChunks([mark, mark], 0, folder)
      expect((await studio.transcribe({ path: folder, wait: false })).status).toBe('queued')
    }

    expect((await resumeTranscription(studio.open())).map(({ sessionName }) => sessionName)).toEqual(['c', 'a', 'b'])
    expect([studio.engine.received, studio.engine.events]).toEqual([
      [1, 1, 2, 2, 3, 3],
      ['open', 'close'],
    ])
  })

  test('keeps waiting requests in order, and one that gives up holds no place', async () => {
    const { studio, gate, running } = await midway()
    const impatient = new AbortController()
    const requests = []

    for (const mark of [4, 5, 6, 7]) {
      studio.addChunks([mark], 0, `folder${mark}`)
      const { workspace, hasWaited } = waiting(studio, mark === 4 ? impatient.signal : undefined)
      requests.push(studio.transcribe({ path: `folder${mark}` }, workspace).catch(String))
      await hasWaited
    }
    impatient.abort('Gave up')
    expect(await requests[0]).toBe('Gave up')

    gate.open()
    await Promise.all([running, ...requests])
    expect(studio.engine.received).toEqual([1, 2, 3, 5, 6, 7])
  })
})

test('an interruption returns at once, and a successor waits for the abandoned call', async () => {
  const interruption = new AbortController()
  const { studio, gate, running, job } = await midway(interruption.signal)
  interruption.abort(new Error('Interrupted'))

  await expect(running).rejects.toThrow('Interrupted')
  expect(await studio.query('select status, attempt_id from transcription_jobs')).toEqual([
    { status: 'interrupted', attempt_id: null },
  ])

  const successor = studio.retry(job.id)
  await until(async () => (await studio.jobs())[0]?.status === 'running')
  expect(studio.engine.events).toEqual(['open'])

  gate.open()
  expect(await successor).toMatchObject({ status: 'complete', timingIncomplete: false })
  expect([studio.engine.events, studio.engine.received]).toEqual([
    ['open', 'close', 'open', 'close'],
    [1, 2, 2, 3],
  ])
})
