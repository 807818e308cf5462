import { eq } from 'drizzle-orm'
import * as z from 'zod'
import { UsageError, wavOf } from '../../contracts/index.js'
import type { Workspace } from '../../core/workspace.js'
import { mixChunk } from '../../speech/audio/mixer.js'
import { samplesOf } from '../../speech/audio/wav.js'
import { finishedRanges } from '../../speech/transcription/jobs/rows.js'
import { chunks } from '../../speech/transcripts/job-tables.js'
import { chunkFolderOf, millisecondsOf, requireRecording } from '../../speech/transcripts/recordings.js'

export const audioInput = z.object({ recording: z.string(), atMs: z.int().min(0).default(0) })

export interface Clip {
  wav: Buffer
  startMs: number
  endMs: number
}

/** The transcribed chunk that holds a moment. A player asks for one after another, however long the recording is. */
export async function clipAt(
  workspace: Workspace,
  { recording: id, atMs }: z.output<typeof audioInput>,
): Promise<Clip> {
  const database = await workspace.database()
  const recording = requireRecording(database, id)
  let samples = 0

  for (const job of finishedRanges(database, recording.id)) {
    const manifest = database
      .select({ index: chunks.index, samples: chunks.samples })
      .from(chunks)
      .where(eq(chunks.jobId, job.id))
      .orderBy(chunks.index)

    for (const chunk of manifest.all()) {
      const startMs = millisecondsOf(samples)
      samples += chunk.samples
      if (millisecondsOf(samples) <= atMs) continue

      const folder = chunkFolderOf(workspace, recording)
      const { pcm } = await folder.read(chunk.index)
      return { wav: wavOf(mixChunk(samplesOf(pcm), folder.channels)), startMs, endMs: millisecondsOf(samples) }
    }
  }
  throw new UsageError('AUDIO_NOT_FOUND', 'The recording ends before that moment.')
}
