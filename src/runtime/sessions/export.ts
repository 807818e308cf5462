import { DragomanError } from '../contracts/index.js'
import type { Database } from '../store/sqlite/database.js'
import { recordingOffsetsMs } from '../transcripts/recordings.js'
import { renderTranscript, type TranscriptFormat } from '../transcripts/render.js'
import { readTurns } from '../transcripts/sessions.js'
import { findTrack } from './tracks.js'
import { type SessionView, type TurnView, viewTurns } from './views.js'

export interface ExportWishes {
  format: TranscriptFormat
  /** Undefined for the source alone. */
  language: string | undefined
  bilingual: boolean
}

export interface Exported {
  content: string
  /** Turns that lack a translation. Their source stands in for it, except in JSON. */
  untranslated: number
}

export function renderSession(
  database: Database,
  session: SessionView,
  { format, language, bilingual }: ExportWishes,
): Exported {
  const turns = readOnOneTimeline(database, session.id, language)
  const untranslated = language === undefined ? 0 : turns.filter(({ translation }) => !translation).length

  if (format === 'json') {
    const { id, name, title, tags, createdAt, updatedAt, metadata } = session
    const header = { id, name, title, tags, createdAt, updatedAt, metadata, translationLanguage: language ?? null }
    const rows = turns.map(({ translation, earlierEdit: _edit, rejection: _rejection, ...turn }) => {
      return { ...turn, translation: translation?.text ?? null, translationOrigin: translation?.origin ?? null }
    })
    return { content: renderTranscript(format, rows, header), untranslated }
  }

  if (untranslated > 0 && untranslated === turns.length) {
    throw new DragomanError('TRANSLATION_MISSING', `No turn of "${session.name}" is translated into ${language} yet.`, {
      hint: `Run \`dragoman sessions translate ${session.id} --language ${language}\`.`,
    })
  }

  const lines = turns.map(({ text, translation, startMs, endMs }) =>
    bilingual
      ? { text, translation: translation?.origin === 'source' ? null : translation?.text, startMs, endMs }
      : { text: translation?.text ?? text, startMs, endMs },
  )
  return { content: renderTranscript(format, lines), untranslated }
}

/** With times as if the session's recordings were played one after another. */
function readOnOneTimeline(database: Database, sessionId: string, language: string | undefined): TurnView[] {
  const track = language === undefined ? undefined : findTrack(database, sessionId, language)
  const offsets = recordingOffsetsMs(database, sessionId)

  return viewTurns(database, readTurns(database, sessionId), track).map((turn) => {
    const shifted = (ms: number | null): number | null =>
      ms === null ? null : ms + (offsets.get(turn.recordingId ?? '') ?? 0)
    return { ...turn, startMs: shifted(turn.startMs), endMs: shifted(turn.endMs) }
  })
}
