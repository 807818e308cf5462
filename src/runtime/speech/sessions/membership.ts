// Where a recording's turns stand in its session, and which text they have.
import { and, eq, gt, min } from 'drizzle-orm'
import { type Database, transact } from '../../core/store/sqlite/database.js'
import type { Workspace } from '../../core/workspace.js'
import { liftTranslations } from '../tracks/tracks.js'
import { placeIn, type Recording, requireRecording, turnsOf } from '../transcripts/recordings.js'
import { countTurns, findSession, type Turn } from '../transcripts/sessions.js'
import { recordings, turns, versions } from '../transcripts/tables.js'
import { type Version, versionsOf } from '../transcripts/versions.js'
import { removeTurnsOf } from './deletion.js'
import { type NewTurn, rewordTurns, spliceTurns } from './source.js'

/** The turns that came from a range of chunks, and the position at which that range stands or would stand. */
export function turnsOfRange(
  database: Database,
  recording: Recording,
  firstChunk: number,
): { at: number; turns: Turn[] } {
  const own = database
    .select({ turn: turns, firstChunk: versions.firstChunk })
    .from(turns)
    .innerJoin(versions, eq(versions.id, turns.versionId))
    .where(eq(turns.recordingId, recording.id))
    .orderBy(turns.position)
    .all()

  const next = own.find((row) => row.firstChunk >= firstChunk)?.turn
  const last = own.at(-1)?.turn

  return {
    at: next?.position ?? (last ? last.position + 1 : firstPlaceOf(database, recording)),
    turns: own.filter((row) => row.firstChunk === firstChunk).map(({ turn }) => turn),
  }
}

export function turnsFrom(version: Version): NewTurn[] {
  const { id: versionId, recordingId, language } = version
  return version.segments.map((timed, segment) => ({ language, ...timed, recordingId, versionId, segment }))
}

/** Moves a recording, with its turns and their translations, to the end of a session, which is made if need be. */
export function moveRecording(
  workspace: Workspace,
  database: Database,
  id: string,
  session: string,
): { from: Recording; to: Recording } {
  return transact(database, () => {
    const from = requireRecording(database, id)
    if (findSession(database, session)?.id === from.sessionId) return { from, to: from }

    const place = placeIn(database, { session, suggestedName: session }, workspace.clock.now())
    const moving = turnsOf(database, from.id)
    const putTranslationsDown = liftTranslations(database, from.sessionId, moving)

    removeTurnsOf(workspace, database, from)
    database.update(recordings).set(place).where(eq(recordings.id, from.id)).run()
    const moved = spliceTurns(workspace, database, place.sessionId, {
      at: countTurns(database, place.sessionId) + 1,
      remove: 0,
      added: moving.map(({ id: _, ...turn }) => turn),
    })

    putTranslationsDown(moved)
    return { from, to: { ...from, ...place } }
  })
}

/** Gives a recording's turns the polished or the raw text. A turn that a person has edited keeps theirs. */
export function adoptVersion(
  workspace: Workspace,
  database: Database,
  id: string,
  kind: 'raw' | 'polished',
): { changed: number; keptEdits: number } {
  return transact(database, () => {
    const recording = requireRecording(database, id)
    const wanted = versionsOf(database, recording.id).filter((version) => version.kind === kind)
    const byRawId = new Map(wanted.map((version) => [kind === 'raw' ? version.id : version.parentId, version]))

    const differing = turnsOf(database, recording.id)
      .map((turn) => ({ turn, text: byRawId.get(turn.versionId)?.segments[turn.segment ?? -1]?.text ?? turn.text }))
      .filter(({ turn, text }) => text !== turn.text)
    const rewordings = differing.filter(({ turn }) => !turn.edited)

    rewordTurns(workspace, database, recording.sessionId, rewordings)
    return { changed: rewordings.length, keptEdits: differing.length - rewordings.length }
  })
}

/** Before the turns of the session's later recordings, or else at its end. */
function firstPlaceOf(database: Database, { sessionId, position }: Recording): number {
  const later = database
    .select({ position: min(turns.position) })
    .from(recordings)
    .crossJoin(turns)
    .where(
      and(eq(recordings.sessionId, sessionId), gt(recordings.position, position), eq(turns.recordingId, recordings.id)),
    )

  return later.get()?.position ?? countTurns(database, sessionId) + 1
}
