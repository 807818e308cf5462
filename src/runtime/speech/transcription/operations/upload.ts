// Transcribes a file that arrives as a stream. Only its chunks are kept.
import { createWriteStream } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import * as z from 'zod'
import { DragomanError, UsageError } from '../../../contracts/index.js'
import type { Workspace } from '../../../core/workspace.js'
import { purgeDiscardedAudio } from '../../sessions/deletion.js'
import { newId } from '../../transcripts/ids.js'
import { audioLease, ownAudioFolder } from '../../transcripts/recordings.js'
import { discardedAudio } from '../../transcripts/tables.js'
import { transcribePath } from '../intake/transcribe.js'
import { type JobResult, resultOf, startTranscription } from './jobs.js'

export const LARGEST_UPLOAD = 4_000_000_000

/** What ffmpeg says of a format that it does not know, and of one that an upload may not have. */
const UNKNOWN_FORMAT = /Invalid data|not on whitelist/
const NOT_MEDIA = 'It is not an audio or video file, or it is damaged.'

export const uploadInput = startTranscription.input.omit({ path: true, wait: true }).extend({
  name: z.string().min(1).max(1000).describe("The file's name, which a new session is named after"),
})

/** Queues the file's job. The same contents find their existing job, and mend its broken chunks. */
export async function transcribeUpload(
  workspace: Workspace,
  { name, ...options }: z.output<typeof uploadInput>,
  bytes: AsyncIterable<Uint8Array>,
): Promise<JobResult> {
  const uploadedAs = name.split(/[\\/]/).at(-1) || 'recording'

  try {
    return await withCopy(workspace, uploadedAs, bytes, async (path) =>
      resultOf(workspace, await transcribePath(workspace, path, { ...options, uploadedAs, queueOnly: true })),
    )
  } catch (error) {
    if (!(error instanceof DragomanError) || !error.code.startsWith('AUDIO_')) throw error

    // The user knows the file by its name, not by the path of the copy, and has not asked for ffmpeg.
    const { code, hint, exit } = error
    const message = UNKNOWN_FORMAT.test(error.message) ? NOT_MEDIA : error.message
    throw new DragomanError(code, message, { file: uploadedAs, hint, exit })
  } finally {
    await purgeDiscardedAudio(workspace)
  }
}

export function uploadTooLarge(): UsageError {
  return new UsageError('BODY_TOO_LARGE', `An upload may hold ${LARGEST_UPLOAD / 1e9} GB at most.`, {
    hint: 'Give the path of a larger file to `dragoman transcribe`.',
  })
}

/** The copy is marked as discarded audio before it exists, so that even a crash leaves nothing for long. */
async function withCopy<Result>(
  workspace: Workspace,
  name: string,
  bytes: AsyncIterable<Uint8Array>,
  work: (path: string) => Promise<Result>,
): Promise<Result> {
  const { clock, signal } = workspace
  const database = await workspace.database()
  const id = newId('rec')
  const folder = ownAudioFolder(workspace, id)
  // ffmpeg knows a few formats only by their extension. Nothing else of the name reaches the file system.
  const [extension = ''] = /\.[a-z0-9]{1,8}$/i.exec(name) ?? []
  const path = join(folder, `upload${extension}`)

  await using _lease = await workspace.leases.acquire(audioLease(id), { clock, signal })
  database.insert(discardedAudio).values({ recordingId: id }).run()
  await mkdir(folder, { recursive: true })
  await pipeline(withinSizeLimits(bytes), createWriteStream(path), { signal })

  return await work(path)
}

async function* withinSizeLimits(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0

  for await (const part of bytes) {
    size += part.length
    if (size > LARGEST_UPLOAD) throw uploadTooLarge()
    yield part
  }

  if (size === 0)
    throw new UsageError('AUDIO_UNREADABLE', 'It is empty.', { hint: 'Give a whole audio or video file.' })
}
