import type { CueLimits } from '../../contracts/cue-limits.js'
import { DragomanError } from '../../contracts/index.js'
import type { Database } from '../../core/store/sqlite/database.js'
import { timelineOf } from '../transcripts/recordings.js'
import { renderTranscript, type TranscriptFormat } from '../transcripts/render.js'
import { readTurns, type Turn } from '../transcripts/sessions.js'
import { shifted } from '../transcripts/words.js'
import { findTrack, readWording, type Track } from './tracks.js'
import { type SessionView, viewTurns } from './views.js'

export interface ExportOptions {
  format: TranscriptFormat
  /** Undefined for the source alone. */
  language: string | undefined
  bilingual: boolean
  /** For subtitles in a language. */
  limitsFor(language: string | null | undefined): CueLimits
}

export interface Exported {
  content: string
  /** Turns that lack a translation. Their source stands in for it, except in JSON. */
  untranslated: number
}

export function renderSession(database: Database, session: SessionView, options: ExportOptions): Exported {
  const { format, language, bilingual } = options
  const track = language === undefined ? undefined : findTrack(database, session.id, language)
  if (format === 'json') return renderJson(database, session, track, language)

  const turns = readWording(database, session.id, track)
  const untranslated = countUntranslated(turns, language)
  if (untranslated > 0 && untranslated === turns.length) {
    throw new DragomanError('TRANSLATION_MISSING', `No turn of "${session.name}" is translated into ${language} yet.`, {
      hint: `Run \`dragoman sessions translate ${session.id} --language ${language}\`.`,
    })
  }

  const lines = turns.map(oneTimeline(database, session.id)).map((turn) => ({
    ...turn,
    translation: turn.origin === 'source' ? null : turn.translation,
  }))
  const limits = format === 'txt' ? undefined : options.limitsFor(language ?? turns[0]?.language)
  const shown = { limits, translationLanguage: language, translationOnly: !bilingual }

  return { content: renderTranscript(format, lines, shown), untranslated }
}

function renderJson(
  database: Database,
  session: SessionView,
  track: Track | undefined,
  language: string | undefined,
): Exported {
  const { id, name, title, tags, createdAt, updatedAt, metadata } = session
  const header = { id, name, title, tags, createdAt, updatedAt, metadata, translationLanguage: language ?? null }
  const onTimeline = oneTimeline(database, id)

  const turns = viewTurns(database, readTurns(database, id), track).map(
    ({ translation, earlierEdit: _edit, rejection: _rejection, ...turn }) => ({
      ...onTimeline(turn),
      translation: translation?.text ?? null,
      translationOrigin: translation?.origin ?? null,
    }),
  )
  return { content: renderTranscript('json', turns, { header }), untranslated: countUntranslated(turns, language) }
}

function countUntranslated(turns: readonly { translation: string | null }[], language: string | undefined): number {
  return language === undefined ? 0 : turns.filter(({ translation }) => translation === null).length
}

type Placed = Pick<Turn, 'startMs' | 'endMs' | 'words' | 'recordingId'>

/** Times a turn as if the session's recordings were played one after another. */
function oneTimeline(database: Database, sessionId: string): <Own extends Placed>(turn: Own) => Own {
  const offsets = new Map(timelineOf(database, sessionId).map(({ id, offsetMs }) => [id, offsetMs]))

  return (turn) => shifted(turn, offsets.get(turn.recordingId ?? '') ?? 0)
}
