// What was said just before a turn, which a model needs for its pronouns and for a sentence that runs on.
import { and, eq, ne } from 'drizzle-orm'
import type { Database } from '../../core/store/sqlite/database.js'
import { given, prepared } from '../../core/store/sqlite/prepared.js'
import type { Message } from '../../translator/work.js'
import type { Turn } from '../transcripts/sessions.js'
import { turns } from '../transcripts/tables.js'
import { entries } from './tables.js'
import { CURRENT_ENTRY, type Track } from './tracks.js'

const turnAt = prepared((database) =>
  database
    .select({ source: turns.text, language: turns.language, translation: entries.text })
    .from(turns)
    .leftJoin(entries, and(CURRENT_ENTRY, ne(entries.origin, 'rejected')))
    .where(and(eq(turns.sessionId, given('sessionId')), eq(turns.position, given('position')))),
)

/** A turn in another language is no example of this translation, and may not need sending at all. */
export function textBefore(database: Database, track: Track, { position, language }: Turn): Message['before'] {
  const turn = turnAt(database).get({ ...track, position: position - 1 })
  return turn?.language === language ? { source: turn.source, translation: turn.translation ?? undefined } : undefined
}
