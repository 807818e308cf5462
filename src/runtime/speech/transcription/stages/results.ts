import { and, eq, isNotNull, type SQL } from 'drizzle-orm'
import { DragomanError, type TranscriptionEngine } from '../../../contracts/index.js'
import { fingerprint } from '../../../core/digest.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import { chunks, type EngineIdentity } from '../../transcripts/job-tables.js'
import { type DecodedChunk, TEXT_RULE, textOf } from '../engine/decode.js'
import type { Attempt } from '../jobs/attempt.js'
import { findJob, type TranscriptionJob } from '../jobs/rows.js'
import type { Listed } from './manifest.js'

export interface ChunkResult extends DecodedChunk {
  workMs: number
  /** Undefined for a chunk that needed no engine. */
  identity?: EngineIdentity
}

/** A job keeps the decoder that it began with, if the engine can go on from that. */
export function identityOf(engine: TranscriptionEngine, { settings, identity }: TranscriptionJob): EngineIdentity {
  const decoderOf = (decoder: string): string => fingerprint(decoder, settings.language, settings.vocabulary, TEXT_RULE)
  const earlier = engine.earlierDecoders?.map(decoderOf).find((decoder) => decoder === identity?.decoder)

  return { model: engine.modelFingerprint, decoder: earlier ?? decoderOf(engine.decoder) }
}

/** A job is bound to an identity by its first result. */
export function assertIdentity(job: TranscriptionJob, identity: EngineIdentity): void {
  const hint = `Go back to what the job began with and retry, or start afresh with \`dragoman jobs restart ${job.id}\`.`

  if (job.identity && job.identity.model !== identity.model) {
    throw new DragomanError('MODEL_CHANGED', `${job.settings.model} is no longer the model that began this job.`, {
      hint,
    })
  }
  if (job.identity && job.identity.decoder !== identity.decoder) {
    throw new DragomanError('DECODER_CHANGED', 'The engine or its parameters have changed since this job began.', {
      hint,
    })
  }
}

/** The same result again is harmless. */
export function commitResult(attempt: Attempt, entry: Listed, result: ChunkResult): TranscriptionJob {
  const { database } = attempt
  const { segments, workMs, identity } = result

  return attempt.commit('transcribing', (job) => {
    const stored = database.select().from(chunks).where(chunkOf(job.id, entry)).get()

    if (stored?.text !== null) {
      if (JSON.stringify(stored?.segments) === JSON.stringify(segments)) return {}
      throw new DragomanError('CHUNK_CONFLICT', `Chunk ${entry.index} has another result, or other audio, on record.`, {
        hint: 'The record is kept. Retry the job to go on from it.',
      })
    }

    database
      .update(chunks)
      .set({ text: textOf(segments), segments, workMs })
      .where(chunkOf(job.id, entry))
      .run()

    return {
      recoveries: 0,
      identity: job.identity ?? identity,
      // A guess from a chunk without speech would mislead all that follow.
      language: job.language ?? (segments.length > 0 ? result.language : undefined),
    }
  })
}

/** What the job's donor made of the same audio, if it had the same identity. */
export function donatedResult(
  database: Database,
  job: TranscriptionJob,
  entry: Listed,
  identity: EngineIdentity,
): ChunkResult | undefined {
  const donor = job.donorId === null ? undefined : findJob(database, job.donorId)
  if (donor?.identity?.model !== identity.model || donor.identity.decoder !== identity.decoder) return undefined

  const finished = and(chunkOf(donor.id, entry), isNotNull(chunks.text), eq(chunks.skipped, false))
  const segments = database.select().from(chunks).where(finished).get()?.segments
  return segments ? { segments, language: donor.language ?? undefined, workMs: 0, identity } : undefined
}

function chunkOf(jobId: string, { index, hash }: Listed): SQL | undefined {
  return and(eq(chunks.jobId, jobId), eq(chunks.index, index), eq(chunks.hash, hash))
}
