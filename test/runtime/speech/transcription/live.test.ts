import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import { describe, expect, onTestFinished, test } from 'vitest'
import { wavOf } from '../../../../src/runtime/contracts/index.js'
import { followFolder } from '../../../../src/runtime/speech/transcription/intake/follow.js'
import { record } from '../../../../src/runtime/speech/transcription/intake/record.js'
import { sealJob } from '../../../../src/runtime/speech/transcription/jobs/create.js'
import { resumeTranscription } from '../../../../src/runtime/speech/transcription/jobs/resume.js'
import {
  finishOpenRecording,
  listRecordings,
  removeRecording,
} from '../../../../src/runtime/speech/transcription/operations/recordings.js'
import { noise } from '../../../support/speech.js'
import { marked, Studio, said, until } from '../../../support/transcription.js'

function live<Result>(
  studio: Studio,
  start: (workspace: ReturnType<Studio['open']>, stop: AbortSignal) => Promise<Result>,
) {
  const [stop, interruption] = [new AbortController(), new AbortController()]
  const done = start(studio.open({ signal: interruption.signal }), stop.signal)
  const interrupt = () => {
    interruption.abort(new Error('Interrupted'))
    return done.catch(() => {})
  }
  done.catch(() => {})
  onTestFinished(async () => void (await interrupt()))

  return {
    done,
    interrupt,
    stop() {
      stop.abort()
      return done
    },
  }
}

function follow(studio: Studio) {
  return live(studio, (workspace, stop) => followFolder(workspace, 'audio', { stop }))
}

function capture(studio: Studio, options: object = {}) {
  const stream = new PassThrough()
  const send = (samples: Int16Array) => stream.write(Buffer.from(samples.buffer))
  return {
    stream,
    send,
    ...live(studio, (workspace, stop) => record(workspace, { input: { stream }, stop, ...options })),
  }
}

function reach(studio: Studio, state: object) {
  const matches = expect.objectContaining(state)
  return until(async () => (await studio.jobs()).find((job) => matches.asymmetricMatch(job)))
}

async function storedAudio(studio: Studio) {
  const { folder } = (await studio.perform(listRecordings)).recordings[0]!
  const names = readdirSync(folder).sort()
  return { names, pcm: Buffer.concat(names.map((name) => readFileSync(join(folder, name)).subarray(44))) }
}

describe('following a folder', () => {
  test('catches up without publishing, and Stop completes it', async () => {
    const studio = new Studio([1, 2])
    const following = follow(studio)
    await reach(studio, { chunksDone: 2 })
    studio.addChunks([3], 2)

    expect(await reach(studio, { chunksDone: 3 })).toMatchObject({ stage: 'transcribing', endChunk: null })
    expect([await studio.versions(), await studio.texts()]).toEqual([[], []])

    expect(await following.stop()).toMatchObject({ status: 'complete', endChunk: 3 })
    expect([await studio.texts(), studio.engine.received]).toEqual([said(1, 2, 3), [1, 2, 3]])
    expect(studio.engine.events).toEqual(['open', 'close'])
  })

  test('takes a chunk that comes during inference', async () => {
    const studio = new Studio([1])
    studio.engine.hook = (mark) => void (mark === 1 && studio.addChunks([2], 1))
    follow(studio)
    await reach(studio, { chunksDone: 2 })

    expect(studio.engine.received).toEqual([1, 2])
  })

  test('takes a Stop during inference, with a tail that is not registered yet', async () => {
    const studio = new Studio([1])
    const gate = studio.engine.holdAt(1)
    const following = follow(studio)
    await gate.reached
    studio.write(studio.chunkPath(1), wavOf(marked(2)))
    following.stop()

    expect(await studio.jobs()).toMatchObject([{ endChunk: 2, chunksDone: 0 }])
    gate.open()
    await following.done
    expect([await studio.texts(), studio.engine.received]).toEqual([said(1, 2), [1, 2]])
  })

  test('takes a Stop that comes before the job exists', async () => {
    const studio = new Studio([1, 2])

    expect(await follow(studio).stop()).toMatchObject({ status: 'complete', endChunk: 2 })
  })

  test('leaves nothing behind when no chunk ever comes', async () => {
    const studio = new Studio()
    studio.write('audio/.keep', '')

    await expect(follow(studio).stop()).rejects.toMatchObject({ code: 'NO_CHUNKS' })
    expect(await studio.query('select * from sessions')).toEqual([])
  })

  test('registers only the unbroken run of finished chunks', async () => {
    const studio = new Studio([1])
    studio.write(studio.chunkPath(1), wavOf(marked(2)).subarray(0, 500))
    studio.addChunks([4], 3)
    const following = follow(studio)
    expect(await reach(studio, { chunksDone: 1 })).toMatchObject({ chunksTotal: 1, status: 'running' })

    studio.addChunks([2], 1)
    expect(await reach(studio, { chunksDone: 2 })).toMatchObject({ chunksTotal: 2 })
    expect((await following.stop()).reason).toMatchObject({
      code: 'CHUNK_MISSING',
      file: studio.path(studio.chunkPath(2)),
    })
  })

  test('does not drop a registered chunk that has vanished by Stop', async () => {
    const studio = new Studio([1, 2])
    const following = follow(studio)
    await reach(studio, { chunksDone: 2 })
    rmSync(studio.path(studio.chunkPath(1)))

    expect((await following.stop()).reason?.code).toBe('CHUNK_MISSING')
  })

  test('reopens the same job after an interruption, and appends to a finished one', async () => {
    const studio = new Studio([1])
    const first = follow(studio)
    const { id } = await reach(studio, { chunksDone: 1 })
    await first.interrupt()

    studio.addChunks([2], 1)
    expect(await follow(studio).stop()).toMatchObject({ id, status: 'complete' })

    const third = follow(studio)
    studio.addChunks([3], 2)
    await reach(studio, { kind: 'append', chunksDone: 1 })
    await third.stop()
    expect([await studio.texts(), studio.engine.received]).toEqual([said(1, 2, 3), [1, 2, 3]])
  })

  test('loses no chunk that comes as the worker exits', async () => {
    const studio = new Studio([1])
    const following = follow(studio)
    await reach(studio, { chunksDone: 1 })
    await following.interrupt()
    studio.addChunks([2], 1)

    expect(await resumeTranscription(studio.open())).toMatchObject([{ status: 'waiting', chunksDone: 2 }])
    expect([await resumeTranscription(studio.open()), await studio.versions()]).toEqual([[], []])

    studio.addChunks([3], 2)
    await studio.perform(finishOpenRecording, { id: 'audio' })
    expect(await resumeTranscription(studio.open())).toMatchObject([{ status: 'complete' }])
    expect([await studio.texts(), studio.engine.received]).toEqual([said(1, 2, 3), [1, 2, 3]])
  })

  test('may be sealed twice alike, but not differently', async () => {
    const studio = new Studio([1, 2])
    const following = follow(studio)
    const { id } = await reach(studio, { chunksDone: 2 })
    const workspace = studio.open()
    const database = await workspace.database()

    expect(sealJob(workspace, database, id, 2)).toEqual(sealJob(workspace, database, id, 2))
    expect(() => sealJob(workspace, database, id, 3)).toThrow(expect.objectContaining({ code: 'SEAL_CONFLICT' }))
    expect(await following.done).toMatchObject({ status: 'complete', endChunk: 2 })
  })

  test('lets other jobs through while it waits for audio', async () => {
    const studio = new Studio([1])
    follow(studio)
    await reach(studio, { chunksDone: 1 })
    studio.addChunks([2], 0, 'other')

    expect((await studio.transcribe({ path: 'other' })).status).toBe('complete')
  })
})

describe('recording', () => {
  test('never waits for inference, and a long capture loses no sample', async () => {
    const studio = new Studio()
    const sound = Buffer.concat(Array(20).fill(Buffer.from(noise(61, 0.2).buffer)))
    const gate = studio.engine.holdAt(sound.readInt16LE(0))
    const recording = capture(studio)

    for (let at = 0; at < sound.length; at += 99_999) recording.stream.write(sound.subarray(at, at + 99_999))
    recording.stream.end()
    await Promise.all([gate.reached, until(async () => (await studio.jobs())[0]?.endChunk)])
    const { names, pcm } = await storedAudio(studio)

    expect([pcm.equals(sound), studio.engine.requests.length]).toEqual([true, 1])
    gate.open()
    expect(await recording.done).toMatchObject({ status: 'complete', endChunk: names.length })
    expect(Buffer.concat(studio.engine.requests.map(({ samples }) => Buffer.from(samples.buffer))).equals(sound)).toBe(
      true,
    )
  })

  test('has only the tail left to infer after Stop', async () => {
    const studio = new Studio()
    const recording = capture(studio)
    for (const samples of [marked(1, 30), marked(2, 30), marked(3, 5)]) recording.send(samples)
    await reach(studio, { chunksDone: 2 })
    studio.engine.requests.length = 0

    await recording.stop()
    expect([await studio.texts(), studio.engine.received]).toEqual([said(1, 2, 3), [3]])
  })

  test('goes on through a failure, and a retry catches up', async () => {
    const studio = new Studio()
    studio.engine.failAt(1)
    const recording = capture(studio)
    for (const samples of [marked(1, 30), marked(2, 1)]) recording.send(samples)
    const { id } = await reach(studio, { status: 'paused' })

    for (const samples of [marked(2, 29), marked(3, 1)]) recording.send(samples)
    await until(async () => (await storedAudio(studio).catch(() => undefined))?.names.includes('chunk_000001.wav'))
    expect(await studio.retry(id)).toMatchObject({ chunksDone: 2, endChunk: null })

    expect((await recording.stop()).status).toBe('complete')
    expect([await studio.texts(), studio.engine.received]).toEqual([said(1, 2, 3), [1, 1, 2, 3]])
  })

  test('does not retry a failure at Stop, and takes no more audio until it is complete', async () => {
    const studio = new Studio()
    studio.engine.failAt(1)
    const recording = capture(studio)
    for (const samples of [marked(1, 30), marked(2, 1)]) recording.send(samples)
    await reach(studio, { status: 'paused' })
    const { recordingId, ...job } = await recording.stop()

    expect([job, studio.engine.received]).toMatchObject([{ status: 'paused', endChunk: 2 }, [1]])
    await expect(capture(studio, { resume: recordingId }).done).rejects.toMatchObject({ code: 'RECORDING_UNFINISHED' })
  })

  test('is resumed as an append, by one recorder at a time', async () => {
    const studio = new Studio()
    const first = capture(studio, { session: 'standup' })
    first.send(marked(1))
    await first.stop()

    const second = capture(studio, { resume: 'standup' })
    second.send(marked(2))
    await reach(studio, { kind: 'append' })
    await expect(capture(studio, { resume: 'standup' }).done).rejects.toMatchObject({ code: 'RECORDING_LIVE' })

    expect(await second.stop()).toMatchObject({ kind: 'append', firstChunk: 1, status: 'complete' })
    expect(await studio.texts()).toEqual(said(1, 2))
  })

  test('keeps its tail through an interruption, for recovery to finish', async () => {
    const studio = new Studio()
    const recording = capture(studio)
    recording.send(marked(1))
    await reach(studio, { status: 'running' })
    await recording.interrupt()

    expect(await resumeTranscription(studio.open())).toMatchObject([{ status: 'complete', audioMs: 1000 }])
  })

  test('stores nothing when no sound arrives', async () => {
    const studio = new Studio()

    await expect(capture(studio).stop()).rejects.toMatchObject({ code: 'NO_AUDIO' })
    expect(await studio.query('select * from sessions')).toEqual([])
  })

  test('ends when its recording is deleted, and leaves no audio', async () => {
    const studio = new Studio()
    const recording = capture(studio)
    recording.send(marked(1))
    await studio.perform(removeRecording, { id: (await reach(studio, { status: 'running' })).recordingId })

    await expect(recording.done).rejects.toMatchObject({ code: 'JOB_NOT_FOUND' })
    expect(readdirSync(studio.path('.dragoman/state/audio'))).toEqual([])
  })
})
