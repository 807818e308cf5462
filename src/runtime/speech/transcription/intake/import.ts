// Cuts a media file into chunks in the state folder, and gives it its recording and first job.

import { rm } from 'node:fs/promises'
import { basename, extname } from 'node:path'
import { eq } from 'drizzle-orm'
import { fingerprint } from '../../../core/digest.js'
import { hashFile } from '../../../core/files/hash-file.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import { transactUnder } from '../../../core/store/sqlite/leases.js'
import type { Workspace } from '../../../core/workspace.js'
import { hashOfSamples, writeChunks } from '../../audio/chunk-folder.js'
import { type ImportedSound, type MediaSource, openMediaFile, type SoundChoice } from '../../audio/media-file.js'
import { purgeDiscardedAudio } from '../../sessions/deletion.js'
import { newId } from '../../transcripts/ids.js'
import {
  addRecording,
  audioLease,
  millisecondsOf,
  ownAudioFolder,
  type Recording,
} from '../../transcripts/recordings.js'
import { discardedAudio, recordings } from '../../transcripts/tables.js'
import { clockTime } from '../../transcripts/timestamps.js'
import { addRange, type JobSpec } from '../jobs/create.js'
import { whileAwake } from '../jobs/keep-awake.js'
import { restoreChunks } from '../stages/broken-chunks.js'
import { addToManifest, type Listed } from '../stages/manifest.js'
import { donorFor, knownRecording, type MediaInput } from './input.js'
import { inheritLocalOnly } from './privacy.js'
import { choiceSuffix, reportTrack } from './sound-choice.js'

export interface Intake {
  session?: string
  order: JobSpec
  choice: SoundChoice
  signal: AbortSignal
  /** The file is a copy that will not last, of one with this name. */
  uploadedAs?: string
}

const REPORT_EVERY_MS = 5000

/** A media file's recording. A file that is new, or new with this choice, is cut into chunks, and gets its job. */
export async function importFile(workspace: Workspace, input: MediaInput, intake: Intake): Promise<Recording> {
  const database = await workspace.database()
  const { session, signal, uploadedAs } = intake
  const { size, mtimeNs, ctimeNs, ino } = input.stats
  const suffix = choiceSuffix(intake.choice)
  const sourceStamp = fingerprint(input.path, `${size} ${mtimeNs} ${ctimeNs} ${ino}${suffix}`)

  const stamped = database.select().from(recordings).where(eq(recordings.sourceStamp, sourceStamp)).get()
  const sourceKey = stamped?.sourceKey ?? (await hashFile(input.path, 'sha256', signal)).toString('base64url') + suffix
  const known = knownRecording(database, sourceKey, session)
  if (known) {
    inheritLocalOnly(workspace, database, known.sessionId, input.path)
    if (uploadedAs !== undefined) await restoreChunks(workspace, database, { ...known, source: input.path }, signal)
    else if (!stamped)
      database.update(recordings).set({ source: input.path, sourceStamp }).where(eq(recordings.id, known.id)).run()
    reportTrack(workspace, uploadedAs ?? input.path, known.sound)
    return known
  }

  await using _turn = await workspace.leases.acquire(`import:${sourceKey}`, { clock: workspace.clock, signal })
  const source = { source: input.path, sourceKey, sourceStamp }

  return knownRecording(database, sourceKey, session) ?? (await cutAndCommit(workspace, database, source, intake))
}

/** Until the one commit at the end, the chunks are marked as discarded: an import that is cut off leaves nothing. */
async function cutAndCommit(
  workspace: Workspace,
  database: Database,
  source: { source: string; sourceKey: string; sourceStamp: string },
  { session, order, choice, signal, uploadedAs }: Intake,
): Promise<Recording> {
  const { clock } = workspace
  const id = newId('rec')
  await purgeDiscardedAudio(workspace)
  await using lease = await workspace.leases.acquire(audioLease(id), { clock, signal })

  try {
    database.insert(discardedAudio).values({ recordingId: id }).run()
    const media = { path: source.source, isUpload: uploadedAs !== undefined }
    const { manifest, sound } = await whileAwake(workspace, () =>
      cut(workspace, media, choice, ownAudioFolder(workspace, id), signal),
    )
    const name = uploadedAs ?? source.source
    reportTrack(workspace, name, sound)

    return transactUnder(database, lease, () => {
      database.delete(discardedAudio).where(eq(discardedAudio.recordingId, id)).run()

      const donorId = donorFor(database, source.sourceKey)
      const suggestedName = basename(name, extname(name))
      const recording = addRecording(
        database,
        { id, kind: 'import', ...source, source: name, sound },
        { session, suggestedName },
        clock.now(),
      )
      inheritLocalOnly(workspace, database, recording.sessionId, source.source)
      const job = addRange(workspace, database, recording, order, { endChunk: manifest.length, donorId })

      addToManifest(database, job.id, manifest)
      return recording
    })
  } catch (error) {
    // First, since on a full disk the database has no room until these are gone.
    await rm(ownAudioFolder(workspace, id), { recursive: true, force: true })
    throw error
  }
}

async function cut(
  workspace: Workspace,
  media: MediaSource,
  choice: SoundChoice,
  folder: string,
  signal: AbortSignal,
): Promise<{ manifest: Listed[]; sound: ImportedSound }> {
  await using file = await openMediaFile(workspace, media, choice)
  const { sound, chunks } = file
  const manifest: Listed[] = []
  let samplesRead = 0
  let reportedAt = performance.now()

  async function* listed(): AsyncGenerator<Int16Array> {
    for await (const samples of chunks) {
      signal.throwIfAborted()
      const length = samples.length / sound.channels
      manifest.push({ index: manifest.length, hash: hashOfSamples(samples), samples: length })
      samplesRead += length
      yield samples

      if (performance.now() - reportedAt < REPORT_EVERY_MS) continue
      reportedAt = performance.now()
      workspace.reporter.info(`Reading ${basename(media.path)}: ${clockTime(millisecondsOf(samplesRead))} so far.`)
    }
  }

  await writeChunks(folder, listed(), sound.channels)
  return { manifest, sound }
}
