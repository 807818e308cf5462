// The stages after the last chunk. Each ends in one transaction, so it happens whole or not at all.
import { eq } from 'drizzle-orm'
import { DragomanError } from '../../../contracts/index.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import { turnsFrom, turnsOfRange } from '../../sessions/membership.js'
import { spliceTurns } from '../../sessions/source.js'
import { discardDrafts } from '../../transcripts/drafts.js'
import { chunks } from '../../transcripts/job-tables.js'
import { millisecondsOf, type Recording, transcribedSamples } from '../../transcripts/recordings.js'
import { type Turn, timedTextOf } from '../../transcripts/sessions.js'
import { type TimedText, versions } from '../../transcripts/tables.js'
import { addVersion, type Version, versionOfJob } from '../../transcripts/versions.js'
import { shifted } from '../../transcripts/words.js'
import type { Attempt } from '../jobs/attempt.js'
import { newestRawVersionId, type TranscriptionJob } from '../jobs/rows.js'
import { queueTitle } from '../rewriting/titles.js'

export function publish(attempt: Attempt): TranscriptionJob {
  const { database, workspace } = attempt

  return attempt.commit('publishing', (job) => {
    assertHead(database, job)
    const headVersionId = addVersion(database, {
      ...originOf(job, workspace.clock.now()),
      kind: 'raw',
      segments: joinResults(database, job),
    })
    return { stage: 'polishing', headVersionId, recoveries: 0 }
  })
}

export async function polish(attempt: Attempt, download: boolean): Promise<TranscriptionJob> {
  const { database, workspace } = attempt
  const save = (segments?: TimedText[]): TranscriptionJob =>
    attempt.commit('polishing', (job) => {
      assertHead(database, job)
      if (segments) addVersion(database, { ...originOf(job, workspace.clock.now()), kind: 'polished', segments })
      discardDrafts(database, job.id)
      return { stage: 'incorporating', recoveries: 0 }
    })

  if (!workspace.settings().transcription?.polish) return save()

  const { polishVersion } = await import('../rewriting/polish.js')
  return polishVersion(attempt, rawVersionOf(database, attempt.current().job), download, save)
}

export function incorporate(attempt: Attempt): TranscriptionJob {
  const { database, workspace } = attempt

  return attempt.commit('incorporating', (job, recording) => {
    assertHead(database, job)
    if (recording.sessionId !== job.sessionId) {
      throw new DragomanError('MEMBERSHIP_CHANGED', 'The recording was moved to another session while this job ran.', {
        hint: `If its text belongs there, go on with \`dragoman jobs retry ${job.id}\`.`,
      })
    }

    const { at, turns } = turnsOfRange(database, recording, job.firstChunk)
    assertEditsKept(database, job, turns)

    const added = turnsFrom(rawVersionOf(database, job))
    spliceTurns(workspace, database, recording.sessionId, { at, remove: turns.length, added })
    queueTitle(database, recording.sessionId, workspace.clock.now())
    return { stage: 'complete', status: 'complete', attemptId: null, recoveries: 0 }
  })
}

/** Lets a job replace turns that a person has edited, by saving them, as they are now, in a version of their own. */
export function setEditsAside(database: Database, job: TranscriptionJob, recording: Recording, now: number): void {
  const { turns } = turnsOfRange(database, recording, job.firstChunk)
  if (!turns.some(({ edited }) => edited)) return

  const earlier = versionOfJob(database, job.id, 'edited')
  if (earlier) database.delete(versions).where(eq(versions.id, earlier.id)).run()

  const parentId = turns[0]?.versionId
  addVersion(database, { ...originOf(job, now), kind: 'edited', parentId, segments: turns.map(timedTextOf) })
}

function assertEditsKept(database: Database, job: TranscriptionJob, turns: readonly Turn[]): void {
  const edits = turns.filter(({ edited }) => edited).length
  if (edits === 0) return

  const setAside = versionOfJob(database, job.id, 'edited')
  if (JSON.stringify(setAside?.segments) === JSON.stringify(turns.map(timedTextOf))) return

  throw new DragomanError('EDIT_CONFLICT', `A person has edited ${edits} of the turns that this job would replace.`, {
    hint: `\`dragoman jobs retry ${job.id} --overwrite\` replaces them and keeps them as a version; \`jobs cancel\` leaves them.`,
  })
}

function assertHead(database: Database, job: TranscriptionJob): void {
  if (newestRawVersionId(database, job.recordingId) === job.headVersionId) return

  throw new DragomanError('VERSION_CONFLICT', "The recording's raw text has changed since this job began.", {
    hint: `Review it with \`dragoman recordings show ${job.recordingId}\`. \`jobs restart ${job.id}\` builds on it.`,
  })
}

/** Each chunk begins where the samples before it end. */
function joinResults(database: Database, job: TranscriptionJob): TimedText[] {
  const results = database.select().from(chunks).where(eq(chunks.jobId, job.id)).orderBy(chunks.index).all()
  let samplesBefore = transcribedSamples(database, job.recordingId, job.firstChunk)

  return results.flatMap(({ index, samples, segments }) => {
    if (!segments) throw new Error(`Chunk ${index} of ${job.id} has no result`)

    const offsetMs = millisecondsOf(samplesBefore)
    samplesBefore += samples
    return segments.map((segment) => shifted(segment, offsetMs))
  })
}

function rawVersionOf(database: Database, job: TranscriptionJob): Version {
  const version = versionOfJob(database, job.id, 'raw')
  if (!version) throw new Error(`${job.id} has published no version`)
  return version
}

function originOf(job: TranscriptionJob, createdAt: number): Omit<Version, 'id' | 'kind' | 'segments'> {
  const { id: jobId, recordingId, firstChunk, language, headVersionId: parentId } = job
  return { jobId, recordingId, firstChunk, language, parentId, createdAt }
}
