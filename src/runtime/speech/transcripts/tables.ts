import { index, integer, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core'
import type { Problem } from '../../contracts/index.js'
import type { ImportedSound } from '../audio/media-file.js'

export interface TimedWord {
  text: string
  startMs: number
  endMs: number
  /** From 0 to 1. */
  confidence?: number
}

/** Speech with its place in a recording. */
export interface TimedText {
  startMs: number
  endMs: number
  text: string
  /** As the engine heard them. The text may have been corrected or polished since. */
  words?: TimedWord[]
  language?: string
  speaker?: string
  /** Only in an `edited` version: what people had made of it in other languages. */
  translations?: { language: string; text: string }[]
}

export const sessions = sqliteTable('sessions', {
  id: text('id').primaryKey(),
  name: text('name').notNull().unique(),
  title: text('title'),
  tags: text('tags', { mode: 'json' }).$type<string[]>().notNull(),
  /** Rises with every change to the source. Each appended or corrected turn is stamped with a value of its own. */
  lastChange: integer('last_change').notNull().default(0),
  createdAt: integer('created_at').notNull(),
  updatedAt: integer('updated_at').notNull(),
})

export const recordings = sqliteTable(
  'recordings',
  {
    id: text('id').primaryKey(),
    sessionId: text('session_id')
      .notNull()
      .references(() => sessions.id, { onDelete: 'cascade' }),
    /** Orders a session's recordings. */
    position: integer('position').notNull(),
    /** The chunks of a `folder` are the user's own. The others' are in the state folder. */
    kind: text('kind').$type<'import' | 'folder' | 'capture'>().notNull(),
    /** The imported file or the folder, as an absolute path; for a capture, its input. */
    source: text('source').notNull(),
    /** What the same input is recognised by: a file's hash with any choice of its sound, or a folder's real path. */
    sourceKey: text('source_key'),
    /** An imported file's place, size and times, which save hashing it again. */
    sourceStamp: text('source_stamp'),
    /** Null unless it is an import. The first release's imports have none either: they are ffmpeg's plain mix. */
    sound: text('sound', { mode: 'json' }).$type<ImportedSound>(),
    createdAt: integer('created_at').notNull(),
  },
  (table) => [
    index('recordings_in_order').on(table.sessionId, table.position),
    index('recordings_by_source').on(table.sourceKey),
    index('recordings_by_stamp').on(table.sourceStamp),
  ],
)

/** The text of one range of a recording's chunks. A version is never changed. */
export const versions = sqliteTable(
  'transcript_versions',
  {
    id: integer('id').primaryKey({ autoIncrement: true }),
    recordingId: text('recording_id')
      .notNull()
      .references(() => recordings.id, { onDelete: 'cascade' }),
    jobId: text('job_id').notNull(),
    /** `edited` keeps a person's text when a new generation replaces it. */
    kind: text('kind').$type<'raw' | 'polished' | 'edited'>().notNull(),
    /** The version that this one builds on. A polished one has the same segments as its raw parent. */
    parentId: integer('parent_id'),
    firstChunk: integer('first_chunk').notNull(),
    language: text('language'),
    segments: text('segments', { mode: 'json' }).$type<TimedText[]>().notNull(),
    createdAt: integer('created_at').notNull(),
  },
  (table) => [
    index('versions_by_recording').on(table.recordingId, table.kind),
    uniqueIndex('versions_of_job').on(table.jobId, table.kind),
  ],
)

export const turns = sqliteTable(
  'turns',
  {
    /** Never reused. */
    id: integer('id').primaryKey({ autoIncrement: true }),
    sessionId: text('session_id')
      .notNull()
      .references(() => sessions.id, { onDelete: 'cascade' }),
    /** From 1, without gaps. It shifts when an earlier recording gains or loses turns. */
    position: integer('position').notNull(),
    text: text('text').notNull(),
    /** From 1. Rises whenever the text changes. */
    revision: integer('revision').notNull(),
    /** The session's `lastChange` when this revision was made. Unique within the session. */
    change: integer('change').notNull(),
    /** Whether a person has corrected it. */
    edited: integer('edited', { mode: 'boolean' }).notNull().default(false),
    speaker: text('speaker'),
    language: text('language'),
    recordingId: text('recording_id').references(() => recordings.id, { onDelete: 'cascade' }),
    /** The raw version that it came from, and its index among that version's segments. */
    versionId: integer('version_id'),
    segment: integer('segment'),
    /** From the start of its recording. */
    startMs: integer('start_ms'),
    endMs: integer('end_ms'),
    /** As the engine heard them. A correction leaves them as they are. */
    words: text('words', { mode: 'json' }).$type<TimedWord[]>(),
    createdAt: integer('created_at').notNull(),
  },
  (table) => [
    index('turns_in_order').on(table.sessionId, table.position),
    uniqueIndex('turns_by_change').on(table.sessionId, table.change),
    index('turns_by_recording').on(table.recordingId, table.position),
  ],
)

/** Sessions that wait for a title. */
export const titleQueue = sqliteTable('title_queue', {
  sessionId: text('session_id')
    .primaryKey()
    .references(() => sessions.id, { onDelete: 'cascade' }),
  failures: integer('failures').notNull().default(0),
  dueAt: integer('due_at').notNull(),
  reason: text('reason', { mode: 'json' }).$type<Problem>(),
})

/** Audio folders to remove: those of deleted recordings, and of imports that have not finished. */
export const discardedAudio = sqliteTable('discarded_audio', {
  recordingId: text('recording_id').primaryKey(),
})
