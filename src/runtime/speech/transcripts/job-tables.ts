import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core'
import type { Problem } from '../../contracts/index.js'
import type { StoredHoldup } from '../../core/holdups.js'
import { recordings, type TimedText } from './tables.js'

export const STAGES = ['transcribing', 'publishing', 'polishing', 'incorporating', 'complete'] as const

/** `waiting`: open, caught up and without an owner. `superseded`: given up for a newer job. */
export const STATUSES = [
  'queued',
  'running',
  'waiting',
  'interrupted',
  'paused',
  'cancelled',
  'superseded',
  'complete',
] as const

export type Stage = (typeof STAGES)[number]
export type Status = (typeof STATUSES)[number]

export interface EngineChoice {
  model: string
  /** Undefined asks for detection. */
  language?: string
}

export interface JobSettings extends EngineChoice {
  vocabulary: string[]
  /** What L10N.md asked for at the time, so that an edit to it can be told from a flag that was left out. */
  configured: EngineChoice
}

/** What a job's results were made with. */
export interface EngineIdentity {
  /** Of the model's contents. */
  model: string
  decoder: string
}

/** Why a job is paused, with the exit code that this earns. */
export type Reason = Problem & { exit: number }

export const jobs = sqliteTable(
  'transcription_jobs',
  {
    sequence: integer('sequence').primaryKey({ autoIncrement: true }),
    id: text('id').notNull().unique(),
    recordingId: text('recording_id')
      .notNull()
      .references(() => recordings.id, { onDelete: 'cascade' }),
    /** The session that the job expects its recording to be in. */
    sessionId: text('session_id').notNull(),
    kind: text('kind').$type<'first' | 'append'>().notNull(),
    generation: integer('generation').notNull(),
    firstChunk: integer('first_chunk').notNull(),
    /** One past the last chunk. Null while the job is open. */
    endChunk: integer('end_chunk'),
    stage: text('stage').$type<Stage>().notNull(),
    status: text('status').$type<Status>().notNull(),
    reason: text('reason', { mode: 'json' }).$type<Reason>(),
    /** Why it stands still. It counts only while the job is running. */
    waiting: text('waiting', { mode: 'json' }).$type<StoredHoldup>(),
    /** A person has asked for its model, so `serve` and `recover` may download that. */
    mayDownload: integer('may_download', { mode: 'boolean' }).notNull().default(false),
    /** The token of the owner's lease. */
    attemptId: text('attempt_id'),
    /** The job's place in the queue: the lowest goes first. */
    ticket: integer('ticket').notNull(),
    /** Automatic resumptions since the last progress. */
    recoveries: integer('recoveries').notNull().default(0),
    settings: text('settings', { mode: 'json' }).$type<JobSettings>().notNull(),
    identity: text('identity', { mode: 'json' }).$type<EngineIdentity>(),
    threads: integer('threads').notNull(),
    /** As asked for, or as detected from the first speech. */
    language: text('language'),
    /** A job whose results stand in for inference wherever the audio and the identity are the same. */
    donorId: text('donor_id'),
    /** The recording's newest raw version, as the job knows it: the one it builds on, then its own. */
    headVersionId: integer('head_version_id'),
    /** Inference that led to no result. */
    failedMs: integer('failed_ms').notNull().default(0),
    /** An owner died, and took the duration of its last inference with it. */
    timingIncomplete: integer('timing_incomplete', { mode: 'boolean' }).notNull().default(false),
    createdAt: integer('created_at').notNull(),
    updatedAt: integer('updated_at').notNull(),
  },
  (table) => [
    uniqueIndex('jobs_by_range').on(table.recordingId, table.firstChunk, table.generation),
    index('jobs_by_status').on(table.status, table.ticket),
    index('jobs_by_ticket').on(table.ticket),
  ],
)

/** Each job's manifest, with its results. */
export const chunks = sqliteTable(
  'transcription_chunks',
  {
    jobId: text('job_id')
      .notNull()
      .references(() => jobs.id, { onDelete: 'cascade' }),
    index: integer('chunk_index').notNull(),
    hash: text('hash').notNull(),
    samples: integer('samples').notNull(),
    /** Null until the chunk is finished. Empty for one without speech. */
    text: text('text'),
    /** Timed from the start of the chunk. */
    segments: text('segments', { mode: 'json' }).$type<TimedText[]>(),
    workMs: integer('work_ms'),
    /** A person gave its audio up for lost, so it is not read again. */
    skipped: integer('skipped', { mode: 'boolean' }).notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.jobId, table.index] })],
)

/** A language model's answers to a polish or a title that is not committed yet. They are speech, so they stay here. */
export const drafts = sqliteTable(
  'transcription_drafts',
  {
    /** The job that is being polished, or the session that waits for its title. */
    ownerId: text('owner_id').notNull(),
    key: text('key').notNull(),
    text: text('text').notNull(),
  },
  (table) => [primaryKey({ columns: [table.ownerId, table.key] })],
)
