// Brings the transcript of a file or a folder up to date, however far an earlier command got with it.

import { DragomanError, type ExitCode, UsageError } from '../../../contracts/index.js'
import { type Database, transact } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { ChunkFolder } from '../../audio/chunk-folder.js'
import type { SoundChoice } from '../../audio/media-file.js'
import { type Recording, turnsOf } from '../../transcripts/recordings.js'
import { assertSessionName, timedTextOf } from '../../transcripts/sessions.js'
import type { TimedText } from '../../transcripts/tables.js'
import { versionOfJob } from '../../transcripts/versions.js'
import { codeOf } from '../engine/choice.js'
import { keepingEngine } from '../engine/engine.js'
import { dropRefusedChoice, queueForLater } from '../jobs/claim.js'
import { addRange, type JobRequest, type JobSpec, orderOf, restartJob, sealJob } from '../jobs/create.js'
import { currentJob, finishedRanges, jobLease, type TranscriptionJob, unfinishedJob } from '../jobs/rows.js'
import { runJob } from '../jobs/run-job.js'
import { recheck } from '../stages/manifest.js'
import { importFile } from './import.js'
import { addFolderRecording, donorFor, knownRecording, locateInput } from './input.js'
import { checkedChoice } from './sound-choice.js'

export interface TranscribeOptions extends JobRequest, SoundChoice {
  session?: string
  signal?: AbortSignal
  /** For a run that nobody started by hand. It downloads nothing, retries no paused job and resets no count. */
  unattended?: boolean
  /** Leaves the work to `serve` or `recover`. */
  queueOnly?: boolean
  /** The file is a copy that will not last, of one with this name. */
  uploadedAs?: string
}

/** Returns the recording's last job. Unless that is complete, the transcript is not. */
export async function transcribePath(
  workspace: Workspace,
  path: string,
  options: TranscribeOptions = {},
): Promise<TranscriptionJob> {
  const { session, signal = workspace.signal } = options
  const input = locateInput(workspace, path)
  const choice = checkedChoice(input, options)
  if (session !== undefined) assertSessionName(session)

  const order = await orderOf(workspace, options)
  const recording = input.stats.isDirectory()
    ? await adoptFolder(workspace, input.path, order, session, signal)
    : await importFile(workspace, input, { session, order, choice, signal, uploadedAs: options.uploadedAs })
  const database = await workspace.database()
  const trigger = options.unattended ? 'recovery' : 'person'
  if (trigger === 'person') dropRefusedChoice(workspace, database, recording.id, order)

  return keepingEngine(workspace, async () => {
    for (;;) {
      const next = transact(database, () => nextJob(workspace, database, recording, order))
      if (!next) return currentJob(database, recording.id) as TranscriptionJob
      if (options.queueOnly) return queueForLater(workspace, next, order)

      const job = await runJob(workspace, next.id, { trigger, signal, preference: order })
      if (job.status !== 'complete' && job.status !== 'superseded') return job
    }
  })
}

/**
 * A media file's turns, with any corrections, transcribed first if need be. Throws the reason of a job that pauses.
 * Wrap several calls in `keepingEngine`, to load the model once.
 */
export async function transcribeMedia(
  workspace: Workspace,
  path: string,
  options: Omit<TranscribeOptions, 'queueOnly'> = {},
): Promise<TimedText[]> {
  const job = await transcribePath(workspace, path, options)
  if (job.status !== 'complete') throw whyUnfinished(job, path)

  return turnsOf(await workspace.database(), job.recordingId).map(timedTextOf)
}

export function whyUnfinished(
  { id, status, reason }: Pick<TranscriptionJob, 'id' | 'status' | 'reason'>,
  path: string,
): DragomanError {
  const { code, message, ...details } = reason ?? { code: 'JOB_UNFINISHED', message: `${id} is ${status}.` }
  return new DragomanError(code, message, { file: path, ...(details as { exit?: ExitCode }) })
}

/** The folder's recording. One that is known is checked against what its finished jobs heard. */
export async function checkedFolderRecording(
  workspace: Workspace,
  folder: ChunkFolder,
  session: string | undefined,
  signal: AbortSignal,
): Promise<Recording | undefined> {
  for (const stray of folder.strays) workspace.reporter.warn(`${stray} is not named as a chunk, and is left out.`)
  if (!workspace.hasDatabase()) return undefined

  const database = await workspace.database()
  const recording = knownRecording(database, folder.path, session)
  const redone = recording && unfinishedJob(database, recording.id)?.firstChunk

  for (const job of recording ? finishedRanges(database, recording.id) : []) {
    if (job.firstChunk !== redone) await recheck(database, job.id, folder, signal)
  }
  return recording
}

export function noChunks(path: string): UsageError {
  return new UsageError('NO_CHUNKS', 'The folder holds no chunks.', {
    file: path,
    hint: 'Chunks are named chunk_000000.wav upward. Recordings in subfolders are not looked for: name them.',
  })
}

async function adoptFolder(
  workspace: Workspace,
  path: string,
  order: JobSpec,
  session: string | undefined,
  signal: AbortSignal,
): Promise<Recording> {
  const folder = new ChunkFolder(path)
  const known = await checkedFolderRecording(workspace, folder, session, signal)
  if (!known && folder.end === 0) throw noChunks(path)

  const database = await workspace.database()
  const { recording, job } = transact(database, () =>
    joinFolder(workspace, database, folder, order, session, folder.end),
  )

  // Without `--follow`, the folder is taken to be whole, unless another command is still following it.
  if (job?.endChunk === null && !(await workspace.leases.isHeld(jobLease(job.id)))) {
    sealJob(workspace, database, job.id, folder.end)
  }
  return recording
}

/** The folder's recording and its unfinished job. Either is made if there are chunks that call for it. */
export function joinFolder(
  workspace: Workspace,
  database: Database,
  folder: ChunkFolder,
  order: JobSpec,
  session: string | undefined,
  endChunk: number | null,
): { recording: Recording; job: TranscriptionJob | undefined } {
  const known = knownRecording(database, folder.path, session)
  const donorId = known ? undefined : donorFor(database, folder.path)
  const recording = known ?? addFolderRecording(workspace, database, folder.path, session)

  const isBehind = folder.end > (finishedRanges(database, recording.id).at(-1)?.endChunk ?? 0)
  const job =
    unfinishedJob(database, recording.id) ??
    (isBehind ? addRange(workspace, database, recording, order, { endChunk, donorId }) : undefined)

  return { recording, job }
}

/** A finished recording is done again only when a flag names another model or language than its last range had. */
function nextJob(
  workspace: Workspace,
  database: Database,
  recording: Recording,
  order: JobSpec,
): TranscriptionJob | undefined {
  const unfinished = unfinishedJob(database, recording.id)
  if (unfinished) return unfinished

  const { model } = order.requested
  const language = codeOf(order.requested.language)
  const differs = (job: TranscriptionJob): boolean =>
    (model !== undefined && model !== job.settings.model) ||
    (language !== undefined && !wasReadIn(database, job, language))

  const ranges = finishedRanges(database, recording.id)
  const outdated = ranges.slice(-1).some(differs) ? ranges.find(differs) : undefined
  if (!outdated) return undefined

  workspace.reporter.info('Transcribing again, with another model or language. The earlier text is kept as a version.')
  return restartJob(workspace, database, outdated.id, order)
}

/** Whether the language was chosen for the job, or else detected in all of its speech. */
function wasReadIn(database: Database, job: TranscriptionJob, language: string): boolean {
  if (job.settings.language !== undefined) return language === job.settings.language

  const segments = versionOfJob(database, job.id, 'raw')?.segments ?? []
  return language === job.language && segments.every((segment) => segment.language === undefined)
}
