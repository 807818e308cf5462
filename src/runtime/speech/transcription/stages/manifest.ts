// A job's manifest: which audio each of its chunks held when the job first saw it.

import { stat } from 'node:fs/promises'
import { and, eq, gte, isNull, max } from 'drizzle-orm'
import { DragomanError } from '../../../contracts/index.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import { givenColumns, prepared } from '../../../core/store/sqlite/prepared.js'
import type { Chunk, ChunkFolder } from '../../audio/chunk-folder.js'
import { chunks } from '../../transcripts/job-tables.js'
import { chunkFolderOf, type Recording } from '../../transcripts/recordings.js'
import type { Attempt } from '../jobs/attempt.js'
import { isLastRange, type ManifestEntry, type TranscriptionJob } from '../jobs/rows.js'

export type Listed = Pick<ManifestEntry, 'index' | 'hash' | 'samples'>

const LISTED = { index: chunks.index, hash: chunks.hash, samples: chunks.samples }
/** Some recorders keep the header right as they write, so their newest chunk is finished only once it rests. */
const REST_MS = 2000

export function manifestOf(database: Database, jobId: string, from = 0): Listed[] {
  const wanted = and(eq(chunks.jobId, jobId), gte(chunks.index, from))
  return database.select(LISTED).from(chunks).where(wanted).orderBy(chunks.index).all()
}

export function pendingChunks(database: Database, jobId: string): Listed[] {
  const pending = and(eq(chunks.jobId, jobId), isNull(chunks.text))
  return database.select(LISTED).from(chunks).where(pending).orderBy(chunks.index).all()
}

const insertChunk = prepared((database) =>
  database.insert(chunks).values(givenColumns('jobId', 'index', 'hash', 'samples')),
)

export function addToManifest(database: Database, jobId: string, entries: readonly Listed[]): void {
  for (const entry of entries) insertChunk(database).run({ jobId, ...entry })
}

/** Throws unless the chunk is what the manifest says. */
export async function readListed(folder: ChunkFolder, jobId: string, entry: Listed): Promise<Chunk> {
  const chunk = await folder.read(entry.index)
  if (chunk.hash === entry.hash) return chunk

  throw new DragomanError('CHUNK_CHANGED', 'The audio has changed since the job first read it.', {
    file: chunk.path,
    hint: `Put the original back and retry, or transcribe what is there now with \`dragoman jobs restart ${jobId}\`.`,
  })
}

/** Reads every chunk of the manifest again, finished ones too, unless a person has given it up. */
export async function recheck(
  database: Database,
  jobId: string,
  folder: ChunkFolder,
  signal: AbortSignal,
): Promise<void> {
  const wanted = and(eq(chunks.jobId, jobId), eq(chunks.skipped, false))

  for (const entry of database.select(LISTED).from(chunks).where(wanted).orderBy(chunks.index).all()) {
    signal.throwIfAborted()
    await readListed(folder, jobId, entry)
  }
}

/**
 * Adds to the manifest: for a sealed job all that it lacks, and for an open one the unbroken run of finished chunks.
 * Returns the job as it was when the folder was read.
 */
export async function registerChunks(attempt: Attempt): Promise<{ job: TranscriptionJob; folder: ChunkFolder }> {
  const { database, workspace, signal } = attempt
  const { job, recording } = attempt.current()
  const folder = chunkFolderOf(workspace, recording)
  const last = database
    .select({ index: max(chunks.index) })
    .from(chunks)
    .where(eq(chunks.jobId, job.id))
  const known = (last.get()?.index ?? job.firstChunk - 1) + 1
  const found: Listed[] = []

  if (job.endChunk !== null) assertNoneAdded(database, job, folder)

  for (let index = known; index < (job.endChunk ?? folder.end); index++) {
    signal.throwIfAborted()
    const chunk = job.endChunk === null ? await readIfFinished(folder, recording, index) : await folder.read(index)
    if (!chunk) break
    found.push({ index, hash: chunk.hash, samples: chunk.samples })
  }

  if (found.length > 0) {
    attempt.commit('transcribing', () => {
      addToManifest(database, job.id, found)
      return {}
    })
  }
  return { job, folder }
}

function assertNoneAdded(database: Database, job: TranscriptionJob, folder: ChunkFolder): void {
  // A chunk that was registered and then removed must not drop out of the range unnoticed.
  const [cutOff] = manifestOf(database, job.id, job.endChunk ?? Infinity)
  if (cutOff) folder.pathOf(cutOff.index)
  if (folder.end <= (job.endChunk ?? Infinity) || !isLastRange(database, job)) return

  throw new DragomanError('CHUNK_ADDED', 'This chunk came after the job was sealed, and the job is not finished.', {
    file: folder.pathOf(folder.end - 1),
    hint: `Take the new chunks in with \`dragoman jobs restart ${job.id}\`, which reuses finished ones. Or move them away and retry.`,
  })
}

async function readIfFinished(folder: ChunkFolder, recording: Recording, index: number): Promise<Chunk | undefined> {
  // A capture's own chunks appear whole.
  if (recording.kind !== 'folder') return folder.read(index)

  try {
    const isNewest = index === folder.end - 1
    if (isNewest && Date.now() - (await stat(folder.pathOf(index))).mtimeMs < REST_MS) return undefined

    const chunk = await folder.read(index)
    return isNewest && chunk.samples === 0 ? undefined : chunk
  } catch (error) {
    // The recorder may yet deliver or finish it. If it never does, sealing brings that to light.
    const { code } = error as NodeJS.ErrnoException
    if (code === 'CHUNK_MISSING' || code === 'CHUNK_BROKEN' || code === 'ENOENT') return undefined
    throw error
  }
}
