// A track is one language's translation of a session. Each entry is bound to the revision that it translates.
import { and, count, desc, eq, gt, inArray, isNull, lt, lte, ne, type SQL, sql } from 'drizzle-orm'
import { chunked, groupBy } from '../collections.js'
import { localeKey } from '../contracts/index.js'
import type { Database } from '../store/sqlite/database.js'
import type { Turn } from '../transcripts/sessions.js'
import { turns } from '../transcripts/tables.js'
import { entries, IS_REJECTED, tracks } from './tables.js'

export type Track = typeof tracks.$inferSelect
export type Entry = typeof entries.$inferSelect

/** Within SQLite's limit on the variables of one statement. */
const IDS_A_READ = 1000

/** Oldest first. */
export function tracksOf(database: Database, sessionId: string): Track[] {
  return database.select().from(tracks).where(eq(tracks.sessionId, sessionId)).orderBy(tracks.id).all()
}

export function findTrack(database: Database, sessionId: string, language: string): Track | undefined {
  return database
    .select()
    .from(tracks)
    .where(and(eq(tracks.sessionId, sessionId), eq(tracks.languageKey, localeKey(language))))
    .get()
}

/** Call it inside a transaction. */
export function ensureTrack(database: Database, sessionId: string, language: string): Track {
  const row = { sessionId, language, languageKey: localeKey(language) }
  return findTrack(database, sessionId, language) ?? database.insert(tracks).values(row).returning().get()
}

function currentEntry(track: Track): SQL | undefined {
  return and(eq(entries.turnId, turns.id), eq(entries.trackId, track.id), eq(entries.revision, turns.revision))
}

function isOpen({ sessionId, settledChange }: Track): SQL | undefined {
  return and(eq(turns.sessionId, sessionId), gt(turns.change, settledChange), isNull(entries.turnId))
}

/** A page of the turns whose current revision has no entry, oldest change first, up to the change `through`. */
export function readOpenTurns(database: Database, track: Track, through: number, limit: number): Turn[] {
  return database
    .select({ turn: turns })
    .from(turns)
    .leftJoin(entries, currentEntry(track))
    .where(and(isOpen(track), lte(turns.change, through)))
    .orderBy(turns.change)
    .limit(limit)
    .all()
    .map(({ turn }) => turn)
}

export function countOpenTurns(database: Database, track: Track): number {
  const open = database.select({ turns: count() }).from(turns).leftJoin(entries, currentEntry(track))
  return open.where(isOpen(track)).get()?.turns ?? 0
}

export function countRejected(database: Database, track: Track): number {
  const rejected = database.select({ turns: count() }).from(entries).innerJoin(turns, currentEntry(track))
  return rejected.where(IS_REJECTED).get()?.turns ?? 0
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

  // Below any value that a running pass can have read, so that its `settleThrough` does nothing.
  const settledChange = sql`min(${tracks.settledChange}, 0) - 1`
  if (changes > 0) database.update(tracks).set({ settledChange }).where(eq(tracks.id, track.id)).run()
}

/** Every entry of these turns, the newest revision first. */
export function readEntries(database: Database, track: Track, of: readonly Turn[]): Entry[] {
  const turnIds = of.map(({ id }) => id)

  return chunked(turnIds, IDS_A_READ).flatMap((some) =>
    database
      .select()
      .from(entries)
      .where(and(inArray(entries.turnId, some), eq(entries.trackId, track.id)))
      .orderBy(desc(entries.revision))
      .all(),
  )
}

/**
 * Saves an entry, unless its turn has moved on or is gone. Only a person replaces an entry of the same revision, and
 * what a person wrote for an earlier one stays. Call it inside a transaction.
 */
export function saveEntry(database: Database, entry: Entry): boolean {
  const turn = database.select({ revision: turns.revision }).from(turns).where(eq(turns.id, entry.turnId)).get()
  if (turn?.revision !== entry.revision) return false

  const ofTurn = and(eq(entries.turnId, entry.turnId), eq(entries.trackId, entry.trackId))
  const outdated = and(lt(entries.revision, entry.revision), ne(entries.origin, 'person'))
  database
    .delete(entries)
    .where(and(ofTurn, entry.origin === 'person' ? undefined : outdated))
    .run()

  return database.insert(entries).values(entry).onConflictDoNothing().run().changes > 0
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
      for (const [index, before] of moving.entries()) {
        const after = moved[index] as Turn

        for (const entry of byTurn.get(before.id) ?? []) {
          const trackId = ensureTrack(database, after.sessionId, language).id
          const revision = entry.revision - before.revision + after.revision
          database
            .insert(entries)
            .values({ ...entry, turnId: after.id, trackId, revision })
            .run()
        }
      }
    }
  }
}
