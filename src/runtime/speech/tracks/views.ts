// Sessions, turns and jobs as every operation returns them.
import * as z from 'zod'
import { localeKey, type Problem } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import { storedHoldupSchema } from '../../core/holdups.js'
import { problemSchema, toProblem } from '../../core/problems.js'
import type { Database } from '../../core/store/sqlite/database.js'
import type { Workspace } from '../../core/workspace.js'
import { withCurrentWords } from '../transcripts/alignment.js'
import { countTurns, type Session, type Turn } from '../transcripts/sessions.js'
import { readAutomation } from './automation/records.js'
import { type Automation, MAX_ATTEMPTS, STATES } from './automation/state.js'
import { readSurroundings } from './automation/unpause.js'
import { type ChoiceContext, choose } from './choice.js'
import { NO_DEFAULTS } from './defaults.js'
import { statusOf, type TranslationJob } from './jobs.js'
import { ownSettingsSchema, PRESENTATIONS, readOwnSettings } from './settings.js'
import { JOB_STATUSES } from './tables.js'
import { countOpenTurns, countRejected, readEntries, type Track, type TrackEntry, tracksOf } from './tracks.js'

const automationSchema = z.object({
  state: z.enum(STATES),
  attempts: z.number().describe('Passes tried in this chain of failures'),
  max_attempts: z.number(),
  next_retry_at: z.iso.datetime().nullable(),
  reason: z.string().nullable().describe('A stable code, which `translation_error` explains'),
  job_id: z.string().nullable().describe('The latest admitted job'),
})

export const sessionSchema = z.object({
  id: z.string(),
  name: z.string(),
  title: z.string().nullable(),
  tags: z.array(z.string()),
  turnCount: z.number(),
  lastChange: z.number().describe('Rises with every change to the source'),
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
  metadata: ownSettingsSchema
    .extend({
      translation_automation: automationSchema.nullable().describe('Null until the session is first marked'),
      translation_error: problemSchema.nullable(),
    })
    .describe("The session's own settings, and the state of its automatic translation"),
  effective: z
    .object({
      auto_translate: z.boolean(),
      translation_language: z.string().nullable(),
      model: z.string(),
      local_only: z.boolean(),
      retention_days: z.union([z.number(), z.literal('forever')]),
      presentation: z.enum(PRESENTATIONS),
      problem: problemSchema.nullable().describe('Why L10N.md cannot be read; its defaults are then left out'),
    })
    .describe("The settings in force, with the workspace's defaults"),
  selectedLanguage: z.string().nullable().describe('The translation language, or else that of the first track'),
  tracks: z.array(z.object({ language: z.string(), translated: z.number(), rejected: z.number() })),
})

export const turnSchema = z.object({
  id: z.number(),
  position: z.number().describe('From 1, in reading order'),
  revision: z.number(),
  text: z.string(),
  edited: z.boolean(),
  speaker: z.string().nullable(),
  language: z.string().nullable(),
  recordingId: z.string().nullable(),
  startMs: z.number().nullable().describe('From the start of its recording'),
  endMs: z.number().nullable(),
  words: z
    .array(z.object({ text: z.string(), startMs: z.number(), endMs: z.number(), confidence: z.number().optional() }))
    .nullable()
    .describe('The words of the text with their times, if the engine gave any. Confidence is from 0 to 1'),
  translation: z
    .object({
      text: z.string(),
      revision: z.number(),
      origin: z.enum(['model', 'person', 'source']),
      model: z.string().nullable(),
      doubt: z.string().nullable().describe("Why the model's text looks wrong"),
    })
    .nullable()
    .describe('Of the current revision'),
  earlierEdit: z
    .object({ text: z.string(), revision: z.number() })
    .nullable()
    .describe('What a person wrote for an earlier revision'),
  rejection: z.string().nullable().describe("Why none of the model's replies was accepted"),
})

export const translationJobSchema = z.object({
  id: z.string(),
  sessionId: z.string(),
  kind: z.enum(['automatic', 'manual']),
  status: z.enum(JOB_STATUSES),
  language: z.string().nullable(),
  model: z.string().nullable(),
  passes: z.number(),
  translated: z.number(),
  rejected: z.number(),
  error: problemSchema.nullable(),
  waiting: storedHoldupSchema.nullable().describe('Why it stands still, though it is running'),
  createdAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().nullable(),
})

export type AutomationView = z.output<typeof automationSchema>
export type SessionView = z.output<typeof sessionSchema>
export type TurnView = z.output<typeof turnSchema>
export type TranslationJobView = z.output<typeof translationJobSchema>

const utc = (ms: number): string => new Date(ms).toISOString()

export function viewAutomation({ state, attempts, nextRetryAt, reason, jobId }: Automation): AutomationView {
  const deadline = nextRetryAt === null ? null : utc(nextRetryAt)
  return { state, attempts, max_attempts: MAX_ATTEMPTS, next_retry_at: deadline, reason, job_id: jobId }
}

/** Reads the defaults once, for any number of sessions. A broken L10N.md does not hide a transcript. */
export async function sessionViewer(workspace: Workspace): Promise<(session: Session) => SessionView> {
  const database = await workspace.database()

  try {
    const surroundings = await readSurroundings(workspace)
    return (session) => viewSession(database, session, surroundings, null)
  } catch (error) {
    const bare = { defaults: NO_DEFAULTS, providers: workspace.builtinRegistry().providers, env: workspace.env }
    return (session) => viewSession(database, session, bare, toProblem(error))
  }
}

function viewSession(
  database: Database,
  session: Session,
  surroundings: ChoiceContext,
  problem: Problem | null,
): SessionView {
  const { id } = session
  const own = readOwnSettings(database, id)
  const inherited = { ...surroundings.defaults.settings.sessions, ...own }
  const { language, modelId, localOnly } = choose(own, surroundings)
  const automation = readAutomation(database, id)

  const turnCount = countTurns(database, id)
  const tracks = tracksOf(database, id).map((track) => {
    const rejected = countRejected(database, track)
    return { language: track.language, translated: turnCount - countOpenTurns(database, track) - rejected, rejected }
  })
  const ofLanguage = tracks.find((track) => localeKey(track.language) === localeKey(language ?? ''))

  return {
    ...session,
    turnCount,
    createdAt: utc(session.createdAt),
    updatedAt: utc(session.updatedAt),
    metadata: {
      ...own,
      translation_automation: automation ? viewAutomation(automation) : null,
      translation_error: automation?.error ?? null,
    },
    effective: {
      auto_translate: inherited.auto_translate ?? false,
      translation_language: language ?? null,
      model: modelId,
      local_only: localOnly,
      retention_days: inherited.retention_days ?? 'forever',
      presentation: own.presentation ?? 'both',
      problem,
    },
    selectedLanguage: ofLanguage?.language ?? language ?? tracks[0]?.language ?? null,
    tracks,
  }
}

export function viewTurns(database: Database, turns: readonly Turn[], track: Track | undefined): TurnView[] {
  const byTurn = groupBy(track ? readEntries(database, track, turns) : [], ({ turnId }) => turnId)
  return turns.map((turn) => viewTurn(turn, byTurn.get(turn.id) ?? []))
}

function viewTurn(turn: Turn, entries: readonly TrackEntry[]): TurnView {
  const { revision } = turn
  const current = entries.find((entry) => entry.revision === revision)
  const earlier = entries.find((entry) => entry.revision < revision && entry.origin === 'person')

  // The schema drops the columns that are not shown.
  return turnSchema.parse({
    ...withCurrentWords(turn),
    translation: current && current.origin !== 'rejected' ? current : null,
    earlierEdit: earlier ?? null,
    rejection: current?.origin === 'rejected' ? current.text : null,
  })
}

export function viewJob(job: TranslationJob): TranslationJobView {
  const { sequence: _sequence, owner: _owner, createdAt, finishedAt, ...shown } = job
  const status = statusOf(job)

  return {
    ...shown,
    status,
    waiting: status === 'running' ? job.waiting : null,
    createdAt: utc(createdAt),
    finishedAt: finishedAt === null ? null : utc(finishedAt),
  }
}
