import { UsageError } from '../../../contracts/index.js'
import { transact } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { ChunkFolder } from '../../audio/chunk-folder.js'
import { assertSessionName } from '../../transcripts/sessions.js'
import { keepingEngine } from '../engine/engine.js'
import { orderOf, sealJob } from '../jobs/create.js'
import { currentJob, finishedRanges, type TranscriptionJob, unfinishedJob } from '../jobs/rows.js'
import { runJob } from '../jobs/run-job.js'
import { locateInput } from './input.js'
import { checkedFolderRecording, joinFolder, noChunks, type TranscribeOptions } from './transcribe.js'

export interface FollowOptions extends Omit<TranscribeOptions, 'unattended' | 'queueOnly'> {
  /** Seals the job with the chunks that are there. An interruption leaves it open instead. */
  stop: AbortSignal
}

const POLL_MS = 100

/** Transcribes a folder's chunks as another recorder finishes them, until Stop. Returns the last job. */
export async function followFolder(
  workspace: Workspace,
  given: string,
  options: FollowOptions,
): Promise<TranscriptionJob> {
  const { session, stop, signal = workspace.signal } = options
  const { path, stats } = locateInput(workspace, given)
  if (!stats.isDirectory()) throw new UsageError('USAGE', '--follow needs a folder of chunks.', { file: given })
  if (session !== undefined) assertSessionName(session)

  const order = await orderOf(workspace, options)
  const known = await checkedFolderRecording(workspace, new ChunkFolder(path), session, signal)
  const database = await workspace.database()
  let recordingId = known?.id
  workspace.reporter.info(`Following ${given}. Press Ctrl-C to stop.`)

  /** The job to work on, once there is one. Undefined after a Stop that leaves nothing to do. */
  async function awaitJob(): Promise<TranscriptionJob | undefined> {
    for (;;) {
      const wasStopped = stop.aborted
      const folder = new ChunkFolder(path)
      const doneUpTo = (recordingId && finishedRanges(database, recordingId).at(-1)?.endChunk) || 0

      if (folder.end > doneUpTo || (recordingId && unfinishedJob(database, recordingId))) {
        const { recording, job } = transact(database, () =>
          joinFolder(workspace, database, folder, order, session, null),
        )
        recordingId = recording.id
        if (job) return job
      }
      if (wasStopped) return undefined
      await workspace.clock.sleep(POLL_MS, signal)
    }
  }

  const sealing = new AbortController()
  const seal = (): void => {
    try {
      const job = recordingId && unfinishedJob(database, recordingId)
      if (job && job.endChunk === null) sealJob(workspace, database, job.id, new ChunkFolder(path).end)
    } catch (error) {
      sealing.abort(error)
    }
  }
  const runOptions = { signal: AbortSignal.any([signal, sealing.signal]), preference: order, live: true }
  stop.addEventListener('abort', seal)

  try {
    return await keepingEngine(workspace, async () => {
      for (let next = await awaitJob(); next; next = await awaitJob()) {
        if (stop.aborted) seal()
        const job = await runJob(workspace, next.id, { ...runOptions, trigger: 'person' })

        // A job that was sealed before this command began covers only earlier chunks, so following goes on after it.
        const wasBacklog = job.status === 'complete' && next.endChunk !== null
        if (!wasBacklog && job.status !== 'superseded') return job
      }

      const last = recordingId && currentJob(database, recordingId)
      if (!last) throw noChunks(given)
      return last
    })
  } finally {
    stop.removeEventListener('abort', seal)
  }
}
