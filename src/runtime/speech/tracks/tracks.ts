// A track is one language's translation of a session. Each entry is bound to the revision that it translates.

import { and, count, desc, eq, gt, isNull, lte, ne, not, sql } from 'drizzle-orm'
import { localeKey } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import type { Database } from '../../core/store/sqlite/database.js'
import { given, givenColumns, prepared } from '../../core/store/sqlite/prepared.js'
import type { Turn } from '../transcripts/sessions.js'
import { turns } from '../transcripts/tables.js'
import { entries, IS_REJECTED, tracks } from './tables.js'

export type Track = typeof tracks.$inferSelect
export type TrackEntry = typeof entries.$inferSelect

const tracksOfSession = prepared((database) =>
  database
    .select()
    .from(tracks)
    .where(eq(tracks.sessionId, given('sessionId')))
    .orderBy(tracks.id),
)

/** Oldest first. */
export function tracksOf(database: Database, sessionId: string): Track[] {
  return tracksOfSession(database).all({ sessionId })
}

export function findTrack(database: Database, sessionId: string, language: string): Track | undefined {
  return tracksOf(database, sessionId).find(({ languageKey }) => languageKey === localeKey(language))
}

/** Call it inside a transaction. */
export function ensureTrack(database: Database, sessionId: string, language: string): Track {
  const row = { sessionId, language, languageKey: localeKey(language) }
  return findTrack(database, sessionId, language) ?? database.insert(tracks).values(row).returning().get()
}

// A statement that uses these conditions takes the track's id as its parameter `id`.
export const CURRENT_ENTRY = and(
  eq(entries.turnId, turns.id),
  eq(entries.trackId, given('id')),
  eq(entries.revision, turns.revision),
)
const IS_OPEN = and(
  eq(turns.sessionId, given('sessionId')),
  gt(turns.change, given('settledChange')),
  isNull(entries.turnId),
)

const openTurns = prepared((database) =>
  database
    .select({ turn: turns })
    .from(turns)
    .leftJoin(entries, CURRENT_ENTRY)
    .where(and(IS_OPEN, lte(turns.change, given('through'))))
    .orderBy(turns.change)
    .limit(sql.placeholder('limit')),
)

/** A page of the turns whose current revision has no entry, oldest change first, up to the change `through`. */
export function readOpenTurns(database: Database, track: Track, through: number, limit: number): Turn[] {
  return openTurns(database)
    .all({ ...track, through, limit })
    .map(({ turn }) => turn)
}

const openCount = prepared((database) =>
  database.select({ turns: count() }).from(turns).leftJoin(entries, CURRENT_ENTRY).where(IS_OPEN),
)

export function countOpenTurns(database: Database, track: Track): number {
  return openCount(database).get(track)?.turns ?? 0
}

const rejectedCount = prepared((database) =>
  database.select({ turns: count() }).from(entries).innerJoin(turns, CURRENT_ENTRY).where(IS_REJECTED),
)

export function countRejected(database: Database, track: Track): number {
  return rejectedCount(database).get(track)?.turns ?? 0
}

const wording = prepared((database) =>
  database
    .select({
      text: turns.text,
      startMs: turns.startMs,
      endMs: turns.endMs,
      words: turns.words,
      speaker: turns.speaker,
      language: turns.language,
      recordingId: turns.recordingId,
      translation: entries.text,
      origin: entries.origin,
    })
    .from(turns)
    .leftJoin(entries, and(CURRENT_ENTRY, not(IS_REJECTED)))
    .where(eq(turns.sessionId, given('sessionId')))
    .orderBy(turns.position),
)

export type TrackText = ReturnType<ReturnType<typeof wording>['all']>[number]

/** Of every turn, in reading order, only what text and subtitles need. */
export function readWording(database: Database, sessionId: string, track: Track | undefined): TrackText[] {
  return wording(database).all({ sessionId, id: track?.id ?? null })
}

/** Does nothing if the track was reopened since it was read. */
export function settleThrough(database: Database, track: Track, change: number): void {
  database
    .update(tracks)
    .set({ settledChange: change })
    .where(and(eq(tracks.id, track.id), eq(tracks.settledChange, track.settledChange)))
    .run()
}

/** A rejected turn is not paid for again with every new one, but only when a person asks or a setting changes. */
export function reopenRejected(database: Database, track: Track): void {
  const { changes } = database
    .delete(entries)
    .where(and(eq(entries.trackId, track.id), IS_REJECTED))
    .run()

  if (changes > 0) unsettle(database, track)
}

/** Drops entries that no longer hold, although their turns have not changed. */
export function reopenEntries(database: Database, track: Track, outdated: readonly TrackEntry[]): void {
  for (const entry of outdated) deleteUnlessPersons(database).run(entry)
  if (outdated.length > 0) unsettle(database, track)
}

function unsettle(database: Database, track: Track): void {
  // Below any value that a running pass can have read, so that its `settleThrough` does nothing.
  const settledChange = sql`min(${tracks.settledChange}, 0) - 1`
  database.update(tracks).set({ settledChange }).where(eq(tracks.id, track.id)).run()
}

const entriesOfTurns = prepared((database) =>
  database
    .select()
    .from(entries)
    .where(
      and(
        sql`${entries.turnId} in (select value from json_each(${given('turnIds')}))`,
        eq(entries.trackId, given('id')),
      ),
    )
    .orderBy(desc(entries.revision)),
)

/** Every entry of these turns, the newest revision first. */
export function readEntries(database: Database, track: Track, of: readonly Turn[]): TrackEntry[] {
  return entriesOfTurns(database).all({ id: track.id, turnIds: JSON.stringify(of.map(({ id }) => id)) })
}

const OF_TURN = and(eq(entries.turnId, given('turnId')), eq(entries.trackId, given('trackId')))

const revisionOfTurn = prepared((database) =>
  database
    .select({ revision: turns.revision })
    .from(turns)
    .where(eq(turns.id, given('turnId'))),
)
const deleteEntries = prepared((database) => database.delete(entries).where(OF_TURN))
const deleteUnlessPersons = prepared((database) =>
  database.delete(entries).where(and(OF_TURN, ne(entries.origin, 'person'))),
)
const insertEntry = prepared((database) =>
  database
    .insert(entries)
    .values(givenColumns('turnId', 'trackId', 'revision', 'origin', 'text', 'model', 'sentence', 'doubt'))
    .onConflictDoNothing(),
)

/**
 * Saves an entry, unless its turn has moved on or is gone. What a person wrote, for this revision or an earlier one, is
 * replaced only by a person. Call it inside a transaction.
 */
export function saveEntry(database: Database, entry: TrackEntry): boolean {
  if (revisionOfTurn(database).get(entry)?.revision !== entry.revision) return false

  const deleteReplaced = entry.origin === 'person' ? deleteEntries : deleteUnlessPersons
  deleteReplaced(database).run(entry)
  return insertEntry(database).run(entry).changes > 0
}

/**
 * For turns that move to another session, where they are made anew. Call it before they are removed, and the function
 * that it returns with their successors, in the same order and the same transaction.
 */
export function liftTranslations(
  database: Database,
  sessionId: string,
  moving: readonly Turn[],
): (moved: readonly Turn[]) => void {
  const lifted = tracksOf(database, sessionId).map((track) => {
    const kept = readEntries(database, track, moving).filter(({ origin }) => origin !== 'rejected')
    return { language: track.language, byTurn: groupBy(kept, ({ turnId }) => turnId) }
  })

  return (moved) => {
    for (const { language, byTurn } of lifted) {
      let trackId: number | undefined

      for (const [index, before] of moving.entries()) {
        const after = moved[index] as Turn

        for (const entry of byTurn.get(before.id) ?? []) {
          trackId ??= ensureTrack(database, after.sessionId, language).id
          const revision = entry.revision - before.revision + after.revision
          insertEntry(database).run({ ...entry, turnId: after.id, trackId, revision })
        }
      }
    }
  }
}
