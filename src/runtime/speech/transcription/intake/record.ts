// Capture and transcription run side by side, and meet only in the chunk folder and in the job's seal.
import { existsSync } from 'node:fs'
import { DragomanError, UsageError } from '../../../contracts/index.js'
import { goingOnWith } from '../../../core/interruption.js'
import { type Database, transact } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { type CaptureInput, captureSamples } from '../../audio/capture-input.js'
import { CaptureWriter, hasTail } from '../../audio/capture-writer.js'
import { ChunkFolder } from '../../audio/chunk-folder.js'
import { purgeDiscardedAudio } from '../../sessions/deletion.js'
import { newId } from '../../transcripts/ids.js'
import {
  addRecording,
  audioFolder,
  audioLease,
  chunkFolderOf,
  findRecording,
  ownAudioFolder,
  type Recording,
  requireRecording,
} from '../../transcripts/recordings.js'
import { assertSessionName } from '../../transcripts/sessions.js'
import { keepingEngine } from '../engine/engine.js'
import { addRange, assertComplete, type JobRequest, type JobSpec, orderOf, sealJob } from '../jobs/create.js'
import { whileAwake } from '../jobs/keep-awake.js'
import { currentJob, isHeld, type TranscriptionJob, unfinishedJob } from '../jobs/rows.js'
import { runJob } from '../jobs/run-job.js'

export interface RecordOptions extends JobRequest {
  input: CaptureInput
  session?: string
  /** An earlier recording to go on with. */
  resume?: string
  /** Ends the capture, and lets transcription finish. */
  stop: AbortSignal
}

const POLL_MS = 100

/** Records until Stop or the end of the input. Returns the job, which is complete unless transcription failed. */
export async function record(workspace: Workspace, options: RecordOptions): Promise<TranscriptionJob> {
  const { session, resume } = options
  if (session !== undefined) assertSessionName(session)

  const order = await orderOf(workspace, options)
  const database = await workspace.database()
  const id = resume === undefined ? newId('rec') : resumable(database, resume).id
  const lease = await workspace.leases.tryAcquire(audioLease(id))
  if (!lease) throw stillCapturing(id)

  /** A failure of the capture or of the transcription stops the other through this. A job that only pauses does not. */
  const failure = new AbortController()
  const workSignal = AbortSignal.any([workspace.signal, failure.signal, lease.signal])
  const captureStop = AbortSignal.any([options.stop, workSignal])
  let transcribing: Promise<TranscriptionJob> | undefined

  function begin(): void {
    const job = openJob(workspace, database, id, order, options)
    workspace.reporter.info(`Recording ${job.recordingId}.${options.input.stream ? '' : ' Press Ctrl-C to stop.'}`)
    transcribing = keepingEngine(workspace, () => keepTranscribing(workspace, database, id, order, workSignal))
    transcribing.catch((error: unknown) => {
      if (!findRecording(database, id)) failure.abort(error)
    })
  }

  try {
    const folder = ownAudioFolder(workspace, id)
    assertNoTail(id, folder)
    await whileAwake(workspace, () => capture(folder, captureSamples(workspace, options.input, captureStop), begin))
    if (transcribing && findRecording(database, id)) sealRecording(workspace, database, id)
  } catch (error) {
    // The job stays open, so that the recording can be resumed.
    failure.abort(error)
    if (transcribing) workspace.reporter.info(`What was captured is kept. ${howToContinue(workspace, id)}`)
  } finally {
    await lease.release()
  }

  await purgeDiscardedAudio(workspace)
  try {
    const job = await transcribing
    workSignal.throwIfAborted()
    if (job) return job
  } catch (error) {
    throw transcribing ? goingOnWith(`recordings finish ${id}`, error) : error
  }

  throw new DragomanError('NO_AUDIO', 'No sound arrived, so nothing was recorded.', {
    hint: 'Check the input. Give a whole file to `dragoman transcribe`.',
  })
}

/** Ends a recording whose recorder is gone, with the chunks that it has. Returns its last job. */
export async function finishRecording(workspace: Workspace, recording: Recording): Promise<TranscriptionJob> {
  const database = await workspace.database()
  await assertNotCapturing(workspace, recording.id)
  if (recording.kind === 'capture') assertNoTail(recording.id, audioFolder(workspace, recording))

  return sealRecording(workspace, database, recording.id)
}

/** What a person can do with an open recording whose recorder is gone. */
export function howToContinue(workspace: Workspace, id: string): string {
  const folder = ownAudioFolder(workspace, id)
  const salvage = isCutOff(folder) ? `\`dragoman recordings repair ${id}\` rescues its last seconds. ` : ''
  const resume = existsSync(folder) ? `, and \`record --resume ${id}\` adds to it` : ''

  return `${salvage}\`dragoman recordings finish ${id}\` ends the recording${resume}.`
}

export async function assertNotCapturing(workspace: Workspace, recordingId: string): Promise<void> {
  if (await workspace.leases.isHeld(audioLease(recordingId))) throw stillCapturing(recordingId)
}

/** `begin` is called when the first sound arrives, so that a microphone that fails leaves no recording. */
async function capture(folder: string, samples: AsyncIterable<Buffer>, begin: () => void): Promise<void> {
  const writer = new CaptureWriter(folder, new ChunkFolder(folder).end)
  let hasBegun = false
  let isWriting = false

  try {
    for await (const bytes of samples) {
      if (!hasBegun) begin()
      hasBegun = true

      isWriting = true
      writer.write(bytes)
      isWriting = false
    }
  } finally {
    // After a write that failed, the tail on disk is the truth, and `recordings repair` rescues it.
    if (isWriting) writer.close()
    else writer.finish()
  }
}

function openJob(
  workspace: Workspace,
  database: Database,
  id: string,
  order: JobSpec,
  options: RecordOptions,
): TranscriptionJob {
  const now = workspace.clock.now()
  const source = options.input.stream ? 'standard input' : (options.input.device ?? 'microphone')
  const destination = {
    session: options.session,
    suggestedName: `recording-${new Date(now).toISOString().slice(0, 10)}`,
  }

  return transact(database, () => {
    const recording =
      options.resume === undefined
        ? addRecording(database, { id, kind: 'capture', source }, destination, now)
        : requireRecording(database, id)
    const unfinished = unfinishedJob(database, id)

    return unfinished?.endChunk === null
      ? unfinished
      : addRange(workspace, database, recording, order, { endChunk: null })
  })
}

/** Stays with the recording until its job is sealed and has gone as far as it can. It retries no failure itself. */
async function keepTranscribing(
  workspace: Workspace,
  database: Database,
  recordingId: string,
  order: JobSpec,
  signal: AbortSignal,
): Promise<TranscriptionJob> {
  let told: number | undefined

  for (let preference: JobSpec | undefined = order; ; preference = undefined) {
    const { id } = currentJob(database, requireRecording(database, recordingId).id) as TranscriptionJob
    const job = await runJob(workspace, id, { trigger: 'capture', signal, preference, live: true })
    if (job.endChunk !== null && job.status !== 'superseded' && job.status !== 'queued') return job

    if (isHeld(job) && told !== job.ticket) {
      const why = job.reason ? `: ${job.reason.message}` : '.'
      workspace.reporter.warn(
        `Recording goes on, but its job is ${job.status}${why} \`dragoman jobs retry ${id}\` takes it up.`,
      )
      told = job.ticket
    }
    await workspace.clock.sleep(POLL_MS, signal)
  }
}

function sealRecording(workspace: Workspace, database: Database, recordingId: string): TranscriptionJob {
  const { end } = chunkFolderOf(workspace, requireRecording(database, recordingId))
  return transact(database, () =>
    sealJob(workspace, database, (currentJob(database, recordingId) as TranscriptionJob).id, end),
  )
}

function resumable(database: Database, idOrSession: string): Recording {
  const recording = requireRecording(database, idOrSession)

  if (recording.kind !== 'capture') {
    throw new UsageError('RECORDING_NOT_CAPTURED', `${recording.id} was not made by \`dragoman record\`.`, {
      hint: 'To add a new recording to its session, use --session.',
    })
  }
  if (unfinishedJob(database, recording.id)?.endChunk !== null) assertComplete(database, recording.id)
  return recording
}

function isCutOff(folder: string): boolean {
  return hasTail(folder, new ChunkFolder(folder).end)
}

function assertNoTail(id: string, folder: string): void {
  if (!isCutOff(folder)) return

  throw new DragomanError('CAPTURE_CUT_OFF', 'The recording was cut off, and its last seconds are in no chunk yet.', {
    hint: `Rescue them first, with \`dragoman recordings repair ${id}\`.`,
  })
}

function stillCapturing(id: string): UsageError {
  return new UsageError('RECORDING_LIVE', `${id} is still being recorded.`, {
    hint: 'Stop it with Ctrl-C, where `dragoman record` runs.',
  })
}
