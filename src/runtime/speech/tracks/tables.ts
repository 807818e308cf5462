import { sql } from 'drizzle-orm'
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core'
import type { Problem } from '../../contracts/index.js'
import type { StoredHoldup } from '../../core/holdups.js'
import type { Owner } from '../../core/process/owner.js'
import { sessions, turns } from '../transcripts/tables.js'
import type { Automation, AutomationState, Basis } from './automation/state.js'
import type { OwnSettings } from './settings.js'

export const JOB_STATUSES = [
  'queued',
  'running',
  'completed',
  'failed',
  'cancelled',
  'interrupted',
  'superseded',
] as const

export type JobStatus = (typeof JOB_STATUSES)[number]

// SQLite uses a partial index only for a query that repeats its condition word for word, without parameters.
export const IS_UNFINISHED = sql`"state" in ('pending', 'running', 'retry_wait')`
export const IS_OWNED = sql`"state" in ('pending', 'running', 'retry_wait', 'blocked')`
export const IS_REJECTED = sql`"origin" = 'rejected'`

const sessionId = () =>
  text('session_id')
    .notNull()
    .references(() => sessions.id, { onDelete: 'cascade' })

/** Only what was set for the session itself. */
export const sessionSettings = sqliteTable('session_settings', {
  sessionId: sessionId().primaryKey(),
  settings: text('settings', { mode: 'json' }).$type<OwnSettings>().notNull(),
})

export const tracks = sqliteTable(
  'tracks',
  {
    id: integer('id').primaryKey({ autoIncrement: true }),
    sessionId: sessionId(),
    /** As it was first spelled. */
    language: text('language').notNull(),
    languageKey: text('language_key').notNull(),
    /** Every turn whose `change` is at most this has an entry, so a pass need not look at it. */
    settledChange: integer('settled_change').notNull().default(0),
  },
  (table) => [uniqueIndex('tracks_by_language').on(table.sessionId, table.languageKey)],
)

export const entries = sqliteTable(
  'track_entries',
  {
    turnId: integer('turn_id')
      .notNull()
      .references(() => turns.id, { onDelete: 'cascade' }),
    trackId: integer('track_id')
      .notNull()
      .references(() => tracks.id, { onDelete: 'cascade' }),
    /** The revision of the turn that it translates. */
    revision: integer('revision').notNull(),
    /** `source`: the turn is in the track's language already. `rejected`: no reply passed the checks, and `text` says why. */
    origin: text('origin').$type<'model' | 'person' | 'source' | 'rejected'>().notNull(),
    text: text('text').notNull(),
    model: text('model'),
    /** For a share of a sentence that spans several turns: the fingerprint of that sentence's source. */
    sentence: text('sentence'),
    /** Why a model's text looks wrong, although it was asked for again. */
    doubt: text('doubt'),
  },
  (table) => [
    primaryKey({ columns: [table.turnId, table.trackId, table.revision] }),
    index('entries_by_track').on(table.trackId),
    index('entries_rejected').on(table.trackId, table.origin).where(IS_REJECTED),
  ],
)

/** A session without a row has never been marked. */
export const automations = sqliteTable(
  'translation_automation',
  {
    sessionId: sessionId().primaryKey(),
    state: text('state').$type<AutomationState>().notNull(),
    attempts: integer('attempts').notNull(),
    nextRetryAt: integer('next_retry_at'),
    reason: text('reason'),
    error: text('error', { mode: 'json' }).$type<Problem>(),
    jobId: text('job_id'),
    basis: text('basis', { mode: 'json' }).$type<Basis>(),
  },
  (table) => [
    index('automation_unfinished').on(table.sessionId, table.nextRetryAt).where(IS_UNFINISHED),
    index('automation_owned').on(table.sessionId).where(IS_OWNED),
  ],
)

/** The latest changes of state, from which a service learns what other processes did. */
export const automationEvents = sqliteTable('translation_events', {
  id: integer('id').primaryKey({ autoIncrement: true }),
  sessionId: text('session_id').notNull(),
  automation: text('automation', { mode: 'json' }).$type<Automation>().notNull(),
})

export const translationJobs = sqliteTable(
  'translation_jobs',
  {
    sequence: integer('sequence').primaryKey({ autoIncrement: true }),
    id: text('id').notNull().unique(),
    sessionId: sessionId(),
    kind: text('kind').$type<'automatic' | 'manual'>().notNull(),
    status: text('status').$type<JobStatus>().notNull(),
    owner: text('owner', { mode: 'json' }).$type<Owner>().notNull(),
    language: text('language'),
    model: text('model'),
    passes: integer('passes').notNull().default(0),
    translated: integer('translated').notNull().default(0),
    rejected: integer('rejected').notNull().default(0),
    error: text('error', { mode: 'json' }).$type<Problem>(),
    /** Why it stands still. It counts only while the job is running. */
    waiting: text('waiting', { mode: 'json' }).$type<StoredHoldup>(),
    createdAt: integer('created_at').notNull(),
    finishedAt: integer('finished_at'),
  },
  (table) => [
    index('translation_jobs_by_session').on(table.sessionId),
    index('translation_jobs_by_status').on(table.sessionId, table.status),
  ],
)
