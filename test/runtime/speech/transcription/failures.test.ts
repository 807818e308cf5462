import { readFileSync, rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { UsageError, wavOf } from '../../../../src/runtime/contracts/index.js'
import { writeOwnSettings } from '../../../../src/runtime/speech/tracks/settings.js'
import { resumeTranscription } from '../../../../src/runtime/speech/transcription/jobs/resume.js'
import { restartTranscription } from '../../../../src/runtime/speech/transcription/operations/jobs.js'
import { repairRecording } from '../../../../src/runtime/speech/transcription/operations/recordings.js'
import { createSession } from '../../../../src/runtime/speech/transcripts/sessions.js'
import { marked, Studio, said } from '../../../support/transcription.js'

/** A job with two chunks done, paused at its third. */
async function halfDone(input: object = {}) {
  const studio = new Studio([1, 2, 3, 4])
  studio.engine.failAt(3)
  const job = await studio.transcribe(input)
  studio.engine.requests.length = 0
  return { studio, job }
}

describe('a failure', () => {
  test('of the engine pauses the job, which only a person takes up again', async () => {
    const { studio, job } = await halfDone()

    expect(job).toMatchObject({
      status: 'paused',
      stage: 'transcribing',
      chunksDone: 2,
      reason: { message: 'The engine broke' },
    })
    expect(await resumeTranscription(studio.open())).toEqual([])

    studio.progress.length = 0
    expect(await studio.retry(job.id)).toMatchObject({ status: 'complete', reason: null })
    expect([studio.engine.received, await studio.texts()]).toEqual([[3, 4], said(1, 2, 3, 4)])
    expect(studio.progress.map(({ done, total }) => `${done}/${total}`)).toEqual(['2/4', '3/4', '4/4'])
  })

  test("keeps its duration apart from the chunks'", async () => {
    const studio = new Studio([1])
    studio.engine.hook = () => new Promise((_, reject) => setTimeout(reject, 20, new Error('The engine broke')))
    const job = await studio.transcribe()

    expect(job.workMs).toBe(0)
    expect(job.failedMs).toBeGreaterThan(0)
  })

  test('of storage pauses the job and loses nothing', async () => {
    const studio = new Studio([1, 2, 3])
    const workspace = studio.open()
    const client = (await workspace.database()).$client
    studio.engine.hook = (mark) => {
      if (mark !== 2) return undefined
      client.pragma(`max_page_count = ${client.pragma('page_count', { simple: true })}`)
      return { segments: [{ start: 0, end: 1, text: 'x'.repeat(100_000) }] }
    }
    const job = await studio.transcribe({}, workspace)

    expect(job).toMatchObject({ status: 'paused', chunksDone: 1, reason: { code: 'DISK_FULL' } })
    expect(await studio.jobs()).toEqual([job])

    studio.engine.hook = undefined
    await studio.retry(job.id)
    expect([studio.engine.received, await studio.texts()]).toEqual([[1, 2, 2, 3], said(1, 2, 3)])
  })

  test('that cannot even be stored is still reported, and the job is resumed later', async () => {
    const studio = new Studio([1, 2])
    const workspace = studio.open()
    const client = (await workspace.database()).$client
    studio.engine.hook = (mark) => void (mark === 2 && client.pragma('query_only = 1'))

    expect(await studio.transcribe({}, workspace)).toMatchObject({
      status: 'paused',
      reason: { code: 'PERMISSION_DENIED' },
    })

    studio.engine.hook = undefined
    await studio.execute('delete from leases')
    expect(await resumeTranscription(studio.open())).toMatchObject([{ status: 'complete' }])
    expect(studio.engine.received).toEqual([1, 2, 2])
  })

  test.each([
    { stage: 'publishing', next: 'polishing', versions: [] },
    { stage: 'incorporating', next: 'complete', versions: ['1 raw'] },
  ])('of SQL at the very end of $stage rolls all of it back', async ({ stage, next, versions }) => {
    const studio = new Studio([1, 2])
    await studio.execute(`create trigger fault before update on transcription_jobs when new.stage = '${next}'
      begin select raise(abort, 'A fault'); end`)
    const job = await studio.transcribe()

    expect(job).toMatchObject({ status: 'paused', stage, reason: { message: expect.stringContaining('A fault') } })
    expect([await studio.versions(), await studio.texts()]).toEqual([versions, []])
    expect(await studio.query('select last_change from sessions')).toEqual([{ last_change: 0 }])

    await studio.execute('drop trigger fault')
    await studio.retry(job.id)
    expect([await studio.versions(), await studio.texts(), studio.engine.received]).toEqual([
      ['1 raw'],
      said(1, 2),
      [1, 2],
    ])
  })
})

describe('bad audio', () => {
  const whole = wavOf(marked(2))
  const patched = (offset: number, value: number, bytes = Buffer.from(whole)) => {
    bytes.writeUInt32LE(value, offset)
    return bytes
  }

  test.each([
    ['a truncated file', whole.subarray(0, 1000), 'CHUNK_BROKEN'],
    ['an incomplete header', whole.subarray(0, 30), 'CHUNK_BROKEN'],
    ['an empty file', Buffer.alloc(0), 'CHUNK_BROKEN'],
    ['an unfinished header', patched(40, 0), 'CHUNK_BROKEN'],
    ['half a sample', patched(40, 31_999).subarray(0, -1), 'CHUNK_BROKEN'],
    ['another rate', patched(24, 44_100), 'CHUNK_FORMAT'],
    ['a gap', undefined, 'CHUNK_MISSING'],
  ])('pauses the job and names the file: %s', async (_, bytes, code) => {
    const studio = new Studio([1, 2, 3])
    const path = studio.chunkPath(1)
    if (bytes) studio.write(path, bytes)
    else rmSync(studio.path(path))
    const job = await studio.transcribe()

    expect(job).toMatchObject({ status: 'paused', reason: { code, file: studio.path(path) } })
    if (bytes) expect(readFileSync(studio.path(path)).equals(bytes)).toBe(true)

    studio.write(path, whole)
    await studio.retry(job.id)
    expect(await studio.texts()).toEqual(said(1, 2, 3))
  })

  test('pauses the job for a duplicate number', async () => {
    const studio = new Studio([1, 2])
    studio.write('audio/chunk_1.wav', whole)

    expect((await studio.transcribe()).reason).toMatchObject({
      code: 'CHUNK_DUPLICATE',
      message: expect.stringContaining('chunk_1.wav'),
    })
  })

  test.each([
    ['truncated', whole.subarray(0, 1045), 31],
    ['with an unfinished header', patched(40, 0), 1000],
    ['with half a header', whole.subarray(0, 20), 0],
  ])('at the end is rescued by repair, which keeps the original: %s', async (_, bytes, audioMs) => {
    const studio = new Studio([1])
    studio.write(studio.chunkPath(1), bytes)
    const job = await studio.transcribe()
    const { rescued } = await studio.perform(repairRecording, { id: job.recordingId })

    expect(rescued?.audioMs).toBe(audioMs)
    expect(readFileSync(rescued!.original).equals(bytes)).toBe(true)
    expect(await studio.retry(job.id)).toMatchObject({ status: 'complete', audioMs: 1000 + audioMs })
    expect((await studio.perform(repairRecording, { id: job.recordingId })).rescued).toBeNull()
  })
})

describe('changed audio', () => {
  test.each([0, 3])('in chunk %i pauses the job and keeps its results', async (index) => {
    const { studio, job } = await halfDone()
    studio.addChunks([9], index)

    expect(await studio.retry(job.id)).toMatchObject({
      status: 'paused',
      chunksDone: 2,
      reason: { code: 'CHUNK_CHANGED', file: studio.path(studio.chunkPath(index)) },
    })

    studio.addChunks([index + 1], index)
    await studio.retry(job.id)
    expect([studio.engine.received, await studio.texts()]).toEqual([[3, 4], said(1, 2, 3, 4)])
  })

  test('is noticed in the bytes that would be decoded', async () => {
    const studio = new Studio([1, 2])
    studio.engine.hook = () => void studio.addChunks([9], 1)

    expect((await studio.transcribe()).reason?.code).toBe('CHUNK_CHANGED')
    expect(studio.engine.received).toEqual([1])
  })

  test('is taken by a restart, which infers only what differs', async () => {
    const { studio, job } = await halfDone()
    studio.addChunks([9])
    await studio.retry(job.id)
    await studio.perform(restartTranscription, { id: job.id, wait: true })

    expect([studio.engine.received, await studio.texts()]).toEqual([[9, 3, 4], said(9, 2, 3, 4)])
  })

  test('under a finished transcript is refused, not answered with the old text', async () => {
    const studio = new Studio([1, 2])
    await studio.transcribe()
    studio.addChunks([9])

    await expect(studio.transcribe()).rejects.toMatchObject({ code: 'CHUNK_CHANGED' })
  })

  test('includes a new chunk under a sealed job, even one that comes during its last inference', async () => {
    const studio = new Studio([1, 2])
    studio.engine.hook = (mark) => void (mark === 2 && studio.addChunks([3], 2))
    const job = await studio.transcribe()

    expect(job).toMatchObject({ status: 'paused', chunksDone: 2, reason: { code: 'CHUNK_ADDED' } })
    expect(await studio.transcribe()).toMatchObject({ id: job.id, reason: { code: 'CHUNK_ADDED' } })

    await studio.perform(restartTranscription, { id: job.id, wait: true })
    expect([studio.engine.received, await studio.texts()]).toEqual([[1, 2, 3], said(1, 2, 3)])
  })
})

describe('a changed identity', () => {
  test.each([
    ['contents', 'MODEL_CHANGED'],
    ['decoder', 'DECODER_CHANGED'],
  ] as const)('in the %s pauses the job, and a restart keeps the old generation', async (part, code) => {
    const { studio, job } = await halfDone()
    studio.engine[part] = 'changed'

    expect(await studio.retry(job.id)).toMatchObject({ status: 'paused', chunksDone: 2, reason: { code } })
    await studio.perform(restartTranscription, { id: job.id, wait: true })

    expect(await studio.jobs()).toMatchObject([
      { generation: 1, status: 'superseded', chunksDone: 2 },
      { generation: 2, status: 'complete', chunksDone: 4 },
    ])
    expect(studio.engine.received).toEqual([1, 2, 3, 4])
    await expect(studio.retry(job.id)).rejects.toMatchObject({ code: 'JOB_SUPERSEDED' })
  })

  test.each([
    [{ model: 'counting/two' }, 'MODEL_CHANGED'],
    [{ language: 'de' }, 'DECODER_CHANGED'],
  ])('by %o pauses the job, as a flag or in L10N.md, and a retry goes on as it began', async (change, code) => {
    const { studio, job } = await halfDone()

    expect((await studio.transcribe(change)).reason?.code).toBe(code)
    studio.configure({ transcription: change })
    expect((await studio.transcribe()).reason?.code).toBe(code)

    expect(await studio.retry(job.id)).toMatchObject({ status: 'complete', model: 'counting/one', language: 'en' })
    expect(studio.engine.received).toEqual([3, 4])
  })

  test('is not a flag that was left out, nor another thread count', async () => {
    const { studio } = await halfDone({ model: 'counting/two', language: 'de', threads: 7 })

    expect(await studio.transcribe({ threads: 1 })).toMatchObject({
      status: 'complete',
      model: 'counting/two',
      language: 'de',
    })
    expect(studio.engine.opened.map(({ threads }) => threads)).toEqual([7, 7])
  })

  test('does not bind a job that has no result yet', async () => {
    const studio = new Studio([1])
    studio.engine.failAt(1)
    const job = await studio.transcribe()

    expect(await studio.transcribe({ model: 'counting/two' })).toMatchObject({
      id: job.id,
      status: 'complete',
      model: 'counting/two',
    })
  })

  test.each([false, true])('that was refused does not outlast its flag (finished before: %s)', async (isFinished) => {
    const studio = new Studio([1])
    if (isFinished) await studio.transcribe()
    studio.engine.failAt(1, new UsageError('MODEL_UNSUPPORTED', 'There is no such size.'))
    expect((await studio.transcribe({ model: 'counting/typo' })).reason?.exit).toBe(2)

    expect(await studio.transcribe()).toMatchObject({ status: 'complete', model: 'counting/one', generation: 1 })
  })

  test('by a flag gives a finished recording a new generation, once', async () => {
    const studio = new Studio([1])
    await studio.transcribe()
    const job = await studio.transcribe({ model: 'counting/two' })

    expect(job).toMatchObject({ generation: 2, status: 'complete' })
    expect(await studio.transcribe({ model: 'counting/two' })).toEqual(job)
    expect([await studio.texts(), await studio.versions()]).toEqual([said(1), ['1 raw', '2 raw']])
  })
})

describe('a repetition loop', () => {
  const loop = {
    segments: Array.from({ length: 20 }, (_, at) => ({ start: at / 20, end: at / 20, text: 'Thanks for watching.' })),
  }

  test('is decoded again without context before anything is saved', async () => {
    const studio = new Studio([1])
    studio.configure({ glossary: { keep: ['Acme'] } })
    studio.engine.hook = (_, { afterLoop }) => (afterLoop ? undefined : loop)
    await studio.transcribe()

    expect(studio.engine.requests.map(({ vocabulary }) => vocabulary)).toEqual([['Acme'], undefined])
    expect(await studio.query('select text from transcription_chunks')).toEqual([{ text: 'Chunk 1.' }])
  })

  test('that outlasts every decoding loses its repeats, with a warning that quotes no speech', async () => {
    const studio = new Studio([1])
    studio.engine.hook = () => loop
    await studio.transcribe()

    expect(await studio.texts()).toEqual(['Thanks for watching.', 'Thanks for watching.'])
    expect(studio.warnings).toEqual(['Chunk 0 kept looping. Its repeats were dropped.'])
  })
})

test.each(['the project', 'the session'])(
  'local_only on %s keeps audio from an engine on another host',
  async (place) => {
    const studio = new Studio([1])
    const database = await studio.open().database()
    writeOwnSettings(database, createSession(database, { name: 'private' }, 0).id, {
      local_only: place === 'the session',
    })
    studio.configure({ local_only: place === 'the project' })
    // The scripted engine only claims this address. It connects to nothing.
    studio.engine.endpoint = new URL('https://speech.invalid')

    expect((await studio.transcribe({ session: 'private' })).reason).toMatchObject({ code: 'LOCAL_ONLY', exit: 2 })
    expect(studio.engine.received).toEqual([])
  },
)
