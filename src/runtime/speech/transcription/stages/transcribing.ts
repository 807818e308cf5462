// The first stage. It commits chunk results and nothing else, so nobody can take a prefix for the transcript.

import { sum } from '../../../core/collections.js'
import { assertLocal } from '../../../translator/providers/privacy.js'
import { openSender } from '../../../translator/providers/sender.js'
import type { ChunkFolder } from '../../audio/chunk-folder.js'
import { samplesOf } from '../../audio/wav.js'
import { isLocalOnly } from '../../tracks/settings.js'
import { resolveEngine } from '../engine/choice.js'
import type { Infer } from '../engine/decode.js'
import { decodeChannels } from '../engine/speakers.js'
import type { Attempt } from '../jobs/attempt.js'
import { JobProgress } from '../jobs/progress.js'
import { type EngineOpener, inTurn } from '../jobs/queue.js'
import { type TranscriptionJob, tallyOf } from '../jobs/rows.js'
import { type Listed, pendingChunks, readListed, registerChunks } from './manifest.js'
import { assertIdentity, type ChunkResult, commitResult, donatedResult, identityOf } from './results.js'

export interface TranscribingOptions {
  download: boolean
  /** Waits for an open job's further chunks, until it is sealed. */
  live: boolean
  /** Called when the job has its turn, just before any work. */
  begin(): Promise<void>
}

const SEAL_POLL_MS = 25
const POLLS_A_LISTING = 10

/** Returns the job in its next stage, or `waiting` if it is open and has caught up. */
export async function transcribeChunks(attempt: Attempt, options: TranscribingOptions): Promise<TranscriptionJob> {
  const { workspace, database } = attempt
  const { job: claimed, recording } = attempt.current()
  const progress = new JobProgress(workspace.reporter, recording)
  const { done, total } = tallyOf(database, claimed)
  if (total > 0) progress.show(done, total)

  await inTurn(attempt, async (open) => {
    await options.begin()
    const { job, folder } = await registerChunks(attempt)
    const pending = pendingChunks(database, job.id)

    // An open job tries its engine at once, so that a wrong key does not come to light only with the first chunk.
    if (pending.length > 0 || job.endChunk === null)
      await transcribePending(attempt, open, folder, pending, progress, options)
  })

  for (;;) {
    const { job, folder } = await registerChunks(attempt)
    const pending = pendingChunks(database, job.id)

    if (pending.length > 0) {
      await inTurn(attempt, (open) => transcribePending(attempt, open, folder, pending, progress, options))
    } else if (job.endChunk !== null) {
      return attempt.commit('transcribing', () => ({ stage: 'publishing', recoveries: 0 }))
    } else if (options.live) {
      await waitForAudio(attempt)
    } else {
      // If the job was sealed meanwhile, this attempt must go on, since nobody else will finish it.
      const left = attempt.commit('transcribing', ({ endChunk }) =>
        endChunk === null ? { status: 'waiting', attemptId: null } : {},
      )
      if (left.status === 'waiting') return left
    }
  }
}

/** Returns when the folder is worth another look, and at once when the job is sealed. */
async function waitForAudio(attempt: Attempt): Promise<void> {
  for (let polls = 0; polls < POLLS_A_LISTING && attempt.current().job.endChunk === null; polls++) {
    await attempt.workspace.clock.sleep(SEAL_POLL_MS, attempt.signal)
  }
}

async function transcribePending(
  attempt: Attempt,
  open: EngineOpener,
  folder: ChunkFolder,
  pending: readonly Listed[],
  progress: JobProgress,
  { download }: TranscribingOptions,
): Promise<void> {
  const { workspace, watched, database, signal, stopwatch } = attempt
  let { job } = attempt.current()
  const { model, vocabulary } = job.settings

  const assertAllowed = (endpoint: URL | undefined): void => {
    if (endpoint && isLocalOnly(workspace, database, attempt.current().recording.sessionId))
      assertLocal(model, endpoint)
  }

  const engine = await open({
    model,
    threads: job.threads,
    download,
    signal,
    reporter: watched.reporter,
    assertAllowed,
  })
  const identity = identityOf(engine, job)
  assertIdentity(job, identity)

  const { endpoint, secret } = engine
  assertAllowed(endpoint)

  const { settings } = await resolveEngine(workspace, model)
  const sender = await openSender(watched, { modelId: model, endpoint, secret, settings }, { signal })
  const infer: Infer = (request) =>
    sender.send({ inputTokens: 0, outputTokens: 0, rank: 0 }, (abandoned) => {
      assertAllowed(endpoint)
      return stopwatch.time(() => engine.transcribe(request, abandoned))
    })

  async function resultOf(entry: Listed): Promise<ChunkResult> {
    const chunk = await readListed(folder, job.id, entry)
    if (chunk.samples === 0) return { segments: [], workMs: 0 }

    const donated = donatedResult(database, job, entry, identity)
    if (donated) return donated

    const request = {
      samples: samplesOf(chunk.pcm),
      language: job.language ?? undefined,
      detectsLanguage: job.settings.language === undefined,
      vocabulary,
    }
    const decoded = await decodeChannels(infer, request, folder.channels)
    if (decoded.droppedRepeats) workspace.reporter.warn(`Chunk ${entry.index} kept looping. Its repeats were dropped.`)

    const workMs = stopwatch.take()
    progress.addTiming(chunk.samples, workMs)
    return { ...decoded, workMs, identity }
  }

  try {
    const { total } = tallyOf(database, job)
    let samplesLeft = sum(pending, ({ samples }) => samples)

    for (const [position, entry] of pending.entries()) {
      signal.throwIfAborted()
      job = commitResult(attempt, entry, await resultOf(entry))

      samplesLeft -= entry.samples
      progress.show(total - pending.length + position + 1, total, samplesLeft)
    }
    // The last reply may have been collected after a stop. The later stages are then left for the next attempt.
    signal.throwIfAborted()
  } finally {
    await sender.close()
  }
}
