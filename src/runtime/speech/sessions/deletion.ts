// Rows are deleted one table at a time, so that nothing is left behind where foreign keys are off.
import { rm } from 'node:fs/promises'
import { eq, inArray } from 'drizzle-orm'
import { type Database, transact } from '../../core/store/sqlite/database.js'
import type { Workspace } from '../../core/workspace.js'
import { discardDrafts } from '../transcripts/drafts.js'
import { chunks, jobs } from '../transcripts/job-tables.js'
import {
  audioLease,
  ownAudioFolder,
  type Recording,
  recordingsOf,
  requireRecording,
  turnsOf,
} from '../transcripts/recordings.js'
import { requireSession, type Session } from '../transcripts/sessions.js'
import { discardedAudio, recordings, sessions, titleQueue, turns, versions } from '../transcripts/tables.js'
import { spliceTurns } from './source.js'

/** Deletes a session with its turns, recordings, jobs and stored audio. A folder of the user's own stays. */
export async function deleteSession(workspace: Workspace, idOrName: string): Promise<Session> {
  const database = await workspace.database()
  const session = transact(database, () => deleteSessionRows(database, idOrName))

  await purgeDiscardedAudio(workspace)
  return session
}

/** For a caller that decides and deletes in one transaction. It awaits `purgeDiscardedAudio` afterwards. */
export function deleteSessionRows(database: Database, idOrName: string): Session {
  const session = requireSession(database, idOrName)

  database.delete(turns).where(eq(turns.sessionId, session.id)).run()
  for (const recording of recordingsOf(database, session.id)) deleteRecordingRows(database, recording)
  discardDrafts(database, session.id)
  database.delete(titleQueue).where(eq(titleQueue.sessionId, session.id)).run()
  database.delete(sessions).where(eq(sessions.id, session.id)).run()
  return session
}

export async function deleteRecording(workspace: Workspace, id: string): Promise<Recording> {
  const database = await workspace.database()

  const deleted = transact(database, () => {
    const recording = requireRecording(database, id)
    removeTurnsOf(workspace, database, recording)
    deleteRecordingRows(database, recording)
    return recording
  })

  await purgeDiscardedAudio(workspace)
  return deleted
}

/** A recording's turns always stand together in its session. */
export function removeTurnsOf(workspace: Workspace, database: Database, recording: Recording): void {
  const own = turnsOf(database, recording.id)
  spliceTurns(workspace, database, recording.sessionId, { at: own[0]?.position ?? 1, remove: own.length, added: [] })
}

/** Removes the audio that is marked for it, unless something still writes there. A crash only puts this off. */
export async function purgeDiscardedAudio(workspace: Workspace): Promise<void> {
  const database = await workspace.database()

  for (const { recordingId } of database.select().from(discardedAudio).all()) {
    // Taking the lease also fences off an import that was only frozen.
    await using lease = await workspace.leases.tryAcquire(audioLease(recordingId))
    const mark = eq(discardedAudio.recordingId, recordingId)

    // Its import may have finished, and taken the mark away, since the list was read.
    if (!lease || !database.select().from(discardedAudio).where(mark).get()) continue

    await rm(ownAudioFolder(workspace, recordingId), { recursive: true, force: true })
    database.delete(discardedAudio).where(mark).run()
  }
}

function deleteRecordingRows(database: Database, { id, kind }: Recording): void {
  const ownJobs = database.select({ id: jobs.id }).from(jobs).where(eq(jobs.recordingId, id))

  for (const job of ownJobs.all()) discardDrafts(database, job.id)
  database.delete(chunks).where(inArray(chunks.jobId, ownJobs)).run()
  database.delete(jobs).where(eq(jobs.recordingId, id)).run()
  database.delete(versions).where(eq(versions.recordingId, id)).run()
  database.delete(recordings).where(eq(recordings.id, id)).run()
  if (kind !== 'folder') database.insert(discardedAudio).values({ recordingId: id }).onConflictDoNothing().run()
}
