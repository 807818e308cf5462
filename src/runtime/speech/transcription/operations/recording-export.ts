import { DragomanError, UsageError } from '../../../contracts/index.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { cueLimitsFor } from '../../tracks/defaults.js'
import { withCurrentWords } from '../../transcripts/alignment.js'
import { type Recording, turnsOf } from '../../transcripts/recordings.js'
import { renderTranscript, type TranscriptFormat } from '../../transcripts/render.js'
import { requireSession, timedTextOf } from '../../transcripts/sessions.js'
import type { TimedText } from '../../transcripts/tables.js'
import { versionOfJob, versionsOf } from '../../transcripts/versions.js'
import { finishedRanges, unfinishedJob } from '../jobs/rows.js'

/** `current`: the turns, with corrections. A number: one version, which covers one range. */
export type VersionChoice = 'current' | 'raw' | 'polished' | number

export function renderRecording(
  workspace: Workspace,
  database: Database,
  recording: Recording,
  format: TranscriptFormat,
  turns: readonly TimedText[],
): string {
  const { name, title } = requireSession(database, recording.sessionId)
  const last = finishedRanges(database, recording.id).at(-1)
  const language = last?.language

  if (format === 'json') {
    const header = { session: name, title, recordingId: recording.id, language, model: last?.settings.model }
    return renderTranscript(format, turns.map(withCurrentWords), { header })
  }

  const spoken = turns.map((turn) => ({ language, ...turn }))
  return renderTranscript(format, spoken, { limits: format === 'txt' ? undefined : cueLimitsFor(workspace, language) })
}

export function textOfRecording(database: Database, recording: Recording, wording: VersionChoice): TimedText[] {
  if (typeof wording === 'number') {
    const version = versionsOf(database, recording.id).find(({ id }) => id === wording)
    if (version) return version.segments

    throw new UsageError('VERSION_NOT_FOUND', `The recording has no version ${wording}.`, {
      hint: `\`dragoman recordings show ${recording.id}\` lists its versions.`,
    })
  }

  const ranges = finishedRanges(database, recording.id)
  if (ranges.length === 0) {
    throw new DragomanError('TRANSCRIPT_UNFINISHED', 'The recording has no transcript yet.', {
      hint: `\`dragoman jobs show ${unfinishedJob(database, recording.id)?.id}\` tells how far it is.`,
    })
  }
  if (wording === 'current') return turnsOf(database, recording.id).map(timedTextOf)

  const wanted = ranges.map(({ id }) => versionOfJob(database, id, wording))
  if (wanted.every((version) => version === undefined)) {
    throw new UsageError('VERSION_NOT_FOUND', 'The recording has no polished version.', {
      hint: 'Set `transcription.polish` in L10N.md before transcribing.',
    })
  }
  // A range from a time when `polish` was off has only its raw text.
  return ranges.flatMap(({ id }, index) => (wanted[index] ?? versionOfJob(database, id, 'raw'))?.segments ?? [])
}
