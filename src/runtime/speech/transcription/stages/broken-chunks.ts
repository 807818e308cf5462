// Chunks that can no longer be read: cut again from their imported file, or given up by a person.
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { and, eq } from 'drizzle-orm'
import { DragomanError, LIMITS, SAMPLE_RATE } from '../../../contracts/index.js'
import { explain } from '../../../core/problems.js'
import { type Database, transact } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { type ChunkFolder, hashOfSamples, writeChunk } from '../../audio/chunk-folder.js'
import { readWavHeader } from '../../audio/wav.js'
import { chunks } from '../../transcripts/job-tables.js'
import { chunkFolderOf, millisecondsOf, type Recording, requireRecording } from '../../transcripts/recordings.js'
import { textOf } from '../engine/decode.js'
import { isHeld, jobsOf, requireJob } from '../jobs/rows.js'
import { addToManifest, type Listed, manifestOf } from './manifest.js'

/** Stands in the transcript for a chunk that was skipped. */
const GAP_TEXT = '[audio missing]'
/** For a chunk whose length nothing tells, not even a neighbour. */
const USUAL_SAMPLES = 30 * SAMPLE_RATE
/** Faults that mean lost sound. A second file with the same number, or another format, can be put right. */
const LOST = /^CHUNK_(BROKEN|MISSING)$/

/**
 * Cuts an import's broken or missing chunks from its file again, and returns how many. A chunk is written only if it
 * has the hash that the import gave it, so the results for it still hold.
 */
export async function restoreChunks(
  workspace: Workspace,
  database: Database,
  recording: Recording,
  signal: AbortSignal,
): Promise<number> {
  const [imported] = jobsOf(database, recording.id)
  if (recording.kind !== 'import' || !imported || !existsSync(recording.source)) return 0

  const folder = chunkFolderOf(workspace, recording)
  const wanted = new Map<number, string>()
  for (const { index, hash } of manifestOf(database, imported.id)) {
    if ((await readIfWhole(folder, index, signal))?.hash !== hash) wanted.set(index, hash)
  }
  if (wanted.size === 0) return 0

  const { chunksOfFile, plainChunksOfFile } = await import('../../audio/media-file.js')
  const { source, sound } = recording
  const cutAgain = sound ? chunksOfFile(workspace, source, sound.choice) : plainChunksOfFile(workspace, source)
  let [index, restored] = [0, 0]
  mkdirSync(folder.path, { recursive: true })

  try {
    for await (const samples of cutAgain) {
      signal.throwIfAborted()
      if (wanted.has(index) && wanted.get(index) === hashOfSamples(samples)) {
        writeChunk(folder.path, index, samples, folder.channels)
        restored++
      }
      wanted.delete(index++)
      if (wanted.size === 0) break
    }
  } catch (error) {
    // Something else is at that path now, so there is no other copy.
    if (!explain(error)?.code.startsWith('AUDIO_')) throw error
  }

  if (restored > 0) workspace.reporter.info(`Cut ${restored} of the chunks from ${source} again.`)
  return restored
}

/** Lets a paused job go on without the chunks whose sound is lost. One that has its text already keeps that. */
export async function skipBrokenChunks(workspace: Workspace, database: Database, jobId: string): Promise<void> {
  const job = requireJob(database, jobId)
  if (!isHeld(job)) return

  const recording = requireRecording(database, job.recordingId)
  await restoreChunks(workspace, database, recording, workspace.signal)

  const folder = chunkFolderOf(workspace, recording)
  folder.assertPresent()

  const listedBy = (id: string): [number, Listed][] => manifestOf(database, id).map((entry) => [entry.index, entry])
  const own = new Map(listedBy(job.id))
  const everListed = new Map(jobsOf(database, recording.id).flatMap(({ id }) => listedBy(id)))
  // The newest chunk of an open folder may still be growing.
  const end = job.endChunk ?? folder.end - (recording.kind === 'folder' ? 1 : 0)
  const found: (Listed & { isLost: boolean })[] = []

  for (let index = job.firstChunk; index < end; index++) {
    const chunk = await readIfWhole(folder, index, workspace.signal)
    const known = own.get(index) ?? chunk ?? everListed.get(index)
    const entry = known ?? {
      index,
      hash: '',
      samples: statedSamples(folder, index) ?? found.at(-1)?.samples ?? USUAL_SAMPLES,
    }

    found.push({ ...entry, isLost: chunk?.hash !== entry.hash })
  }

  transact(database, () => {
    if (!isHeld(requireJob(database, jobId))) return

    const listed = new Map(listedBy(jobId))
    const unlisted = found.filter(({ index }) => !listed.has(index))
    addToManifest(database, jobId, unlisted)
    for (const entry of found.filter(({ isLost }) => isLost)) markSkipped(workspace, database, jobId, entry)
  })
}

function markSkipped(workspace: Workspace, database: Database, jobId: string, { index, samples }: Listed): void {
  const row = and(eq(chunks.jobId, jobId), eq(chunks.index, index))
  const isFinished = database.select().from(chunks).where(row).get()?.text !== null
  const segments = [{ startMs: 0, endMs: millisecondsOf(samples), text: GAP_TEXT }]
  const gap = isFinished ? {} : { text: textOf(segments), segments, workMs: 0 }

  database
    .update(chunks)
    .set({ skipped: true, ...gap })
    .where(row)
    .run()
  if (!isFinished) workspace.reporter.warn(`Chunk ${index} is skipped. The transcript has "${GAP_TEXT}" in its place.`)
}

async function readIfWhole(folder: ChunkFolder, index: number, signal: AbortSignal): Promise<Listed | undefined> {
  signal.throwIfAborted()

  try {
    const { hash, samples } = await folder.read(index)
    return { index, hash, samples }
  } catch (error) {
    if (error instanceof DragomanError && LOST.test(error.code)) return undefined
    throw error
  }
}

/** The length in a truncated chunk's header, which keeps the times after the gap right. */
function statedSamples(folder: ChunkFolder, index: number): number | undefined {
  if (!folder.has(index)) return undefined

  const stated = readWavHeader(readFileSync(folder.pathOf(index)))?.dataBytes
  return stated && stated <= LIMITS.fileBytes ? Math.floor(stated / 2 / folder.channels) : undefined
}
