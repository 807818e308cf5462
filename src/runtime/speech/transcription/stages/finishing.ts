// The stages after the last chunk. Each ends in one transaction, so it happens whole or not at all.
import { eq } from 'drizzle-orm'
import { DragomanError } from '../../../contracts/index.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import { turnsFrom } from '../../sessions/membership.js'
import { discardDrafts } from '../../transcripts/drafts.js'
import { chunks } from '../../transcripts/job-tables.js'
import { describeLanguages, markPassages, spokenLanguages } from '../../transcripts/languages.js'
import { millisecondsOf, transcribedSamples } from '../../transcripts/recordings.js'
import type { TimedText } from '../../transcripts/tables.js'
import { addVersion, originOf, type Version, versionOfJob } from '../../transcripts/versions.js'
import { shifted } from '../../transcripts/words.js'
import type { Attempt } from '../jobs/attempt.js'
import { newestRawVersionId, type TranscriptionJob } from '../jobs/rows.js'
import { queueTitle, renewingTitle } from '../rewriting/titles.js'
import { replaceTurns } from './edits.js'

export function publish(attempt: Attempt): TranscriptionJob {
  const { database, workspace } = attempt
  let detected: string[] = []

  const published = attempt.commit('publishing', (job) => {
    assertHead(database, job)
    const segments = joinResults(database, job)
    if (job.settings.language === undefined) detected = spokenLanguages(segments, job.language)

    // The first speech gave the job its language, but it may have been only an introduction.
    const language = detected[0] ?? job.language
    const headVersionId = addVersion(database, {
      ...originOf(job, workspace.clock.now()),
      kind: 'raw',
      language,
      segments: markPassages(segments, job.language, language),
    })
    return { stage: 'polishing', headVersionId, language, recoveries: 0 }
  })

  if (detected.length > 0) workspace.reporter.info(`The language is ${describeLanguages(detected)}.`)
  return published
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

    const fresh = turnsFrom(rawVersionOf(database, job))
    renewingTitle(database, recording.sessionId, () => replaceTurns(workspace, database, job, recording, fresh))
    queueTitle(database, recording.sessionId, workspace.clock.now())
    return { stage: 'complete', status: 'complete', attemptId: null, recoveries: 0 }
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
