import { join } from 'node:path'
import { and, asc, eq, max, sql, sum } from 'drizzle-orm'
import { SAMPLE_RATE, UsageError } from '../../contracts/index.js'
import type { Database } from '../../core/store/sqlite/database.js'
import { finderBy, given, prepared } from '../../core/store/sqlite/prepared.js'
import type { Workspace } from '../../core/workspace.js'
import { ChunkFolder } from '../audio/chunk-folder.js'
import { chunks, jobs } from './job-tables.js'
import { createSession, findSession, freeSessionName, type Turn } from './sessions.js'
import { recordings, turns } from './tables.js'

export type Recording = typeof recordings.$inferSelect

/** The session that a new recording joins: the one that is named, made if need be, or else a new one. */
export interface SessionChoice {
  session?: string
  /** What to call a new one. */
  suggestedName: string
}

export const findRecording = finderBy(recordings, recordings.id)

/** By its id, or by a session that holds no other. */
export function requireRecording(database: Database, idOrSession: string): Recording {
  const recording = findRecording(database, idOrSession)
  if (recording) return recording

  const session = findSession(database, idOrSession)
  const members = session ? recordingsOf(database, session.id) : []
  if (members.length === 1) return members[0] as Recording

  const message = session
    ? `The session "${session.name}" has ${members.length} recordings.`
    : `There is no recording "${idOrSession}".`
  throw new UsageError('RECORDING_NOT_FOUND', message, { hint: 'Name one by its id, from `dragoman recordings list`.' })
}

export function recordingsOf(database: Database, sessionId: string): Recording[] {
  return database
    .select()
    .from(recordings)
    .where(eq(recordings.sessionId, sessionId))
    .orderBy(recordings.position)
    .all()
}

/** The last place in the destination. Call it in the transaction that takes the place. */
export function placeIn(
  database: Database,
  { session, suggestedName }: SessionChoice,
  now: number,
): Pick<Recording, 'sessionId' | 'position'> {
  const name = session ?? freeSessionName(database, suggestedName)
  const sessionId = (findSession(database, name) ?? createSession(database, { name }, now)).id
  const last = database
    .select({ position: max(recordings.position) })
    .from(recordings)
    .where(eq(recordings.sessionId, sessionId))

  return { sessionId, position: (last.get()?.position ?? 0) + 1 }
}

export function addRecording(
  database: Database,
  recording: Omit<typeof recordings.$inferInsert, 'sessionId' | 'position' | 'createdAt'>,
  destination: SessionChoice,
  now: number,
): Recording {
  const row = { ...recording, ...placeIn(database, destination, now), createdAt: now }
  return database.insert(recordings).values(row).returning().get()
}

/** Where an import or a capture keeps its chunks. */
export function ownAudioFolder(workspace: Workspace, recordingId: string): string {
  return join(workspace.stateDirectory, 'audio', recordingId)
}

export function audioFolder(workspace: Workspace, recording: Recording): string {
  return recording.kind === 'folder' ? recording.source : ownAudioFolder(workspace, recording.id)
}

export function chunkFolderOf(workspace: Workspace, recording: Recording): ChunkFolder {
  return new ChunkFolder(audioFolder(workspace, recording), recording.sound?.channels)
}

/** The lease of whoever writes into a recording's own audio folder. */
export function audioLease(recordingId: string): string {
  return `audio:${recordingId}`
}

export function turnsOf(database: Database, recordingId: string): Turn[] {
  return database.select().from(turns).where(eq(turns.recordingId, recordingId)).orderBy(asc(turns.position)).all()
}

const samplesByRange = prepared((database) =>
  database
    .select({ firstChunk: jobs.firstChunk, samples: sum(chunks.samples).mapWith(Number) })
    .from(jobs)
    .innerJoin(chunks, eq(chunks.jobId, jobs.id))
    // The plus stops SQLite from using the index on status, which is slow here since nearly every job is `complete`.
    .where(and(eq(jobs.recordingId, given('recordingId')), sql`+${jobs.status} = 'complete'`))
    .groupBy(jobs.id)
    .orderBy(jobs.generation),
)

/** The samples of a recording's transcribed ranges, or of those that begin before a chunk. */
export function transcribedSamples(database: Database, recordingId: string, beforeChunk = Infinity): number {
  const ranges = samplesByRange(database).all({ recordingId })

  // Each range's newest generation comes last, and so it stays.
  const newest = new Map(ranges.map(({ firstChunk, samples }) => [firstChunk, samples]))
  return [...newest].reduce((total, [firstChunk, samples]) => (firstChunk < beforeChunk ? total + samples : total), 0)
}

export function millisecondsOf(samples: number): number {
  return Math.round((samples * 1000) / SAMPLE_RATE)
}

export interface PlacedRecording {
  id: string
  offsetMs: number
  durationMs: number
}

/** A session's recordings, as if they were played one after another. */
export function timelineOf(database: Database, sessionId: string): PlacedRecording[] {
  let samples = 0

  return recordingsOf(database, sessionId).map(({ id }) => {
    const offsetMs = millisecondsOf(samples)
    samples += transcribedSamples(database, id)
    return { id, offsetMs, durationMs: millisecondsOf(samples) - offsetMs }
  })
}
