import { and, desc, eq, exists, inArray, or, type SQL, sql } from 'drizzle-orm'
import * as z from 'zod'
import { defineOperation } from '../../../core/operation.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import { STATES } from '../../tracks/automation/state.js'
import { cueLimitsFor } from '../../tracks/defaults.js'
import { renderSession } from '../../tracks/export.js'
import { findTurns, mainLanguage, positionAtTime, TURN_KINDS, turnHolds } from '../../tracks/find-turns.js'
import { recentJobs } from '../../tracks/jobs.js'
import { languageMissing } from '../../tracks/pass.js'
import { languageSchema } from '../../tracks/settings.js'
import { automations, entries } from '../../tracks/tables.js'
import { findTrack } from '../../tracks/tracks.js'
import {
  sessionSchema,
  sessionViewer,
  translationJobSchema,
  turnSchema,
  viewJob,
  viewTurns,
} from '../../tracks/views.js'
import { timelineOf } from '../../transcripts/recordings.js'
import { TRANSCRIPT_FORMATS } from '../../transcripts/render.js'
import { holdsPhrase } from '../../transcripts/search.js'
import { requireSession } from '../../transcripts/sessions.js'
import { sessions, turns } from '../../transcripts/tables.js'
import { inSnapshot, openSession, sessionInput } from './shared.js'

const JOBS_SHOWN = 10

const searchInput = z.string().trim().max(1000).optional()

export const listSessions = defineOperation({
  name: 'sessions.list',
  description: 'Lists sessions with the state of their translation, newest first',
  writes: false,
  input: z.object({
    limit: z.int().min(1).max(1000).default(50),
    offset: z.int().min(0).default(0),
    tag: z.string().optional().describe('Only sessions with this tag'),
    search: searchInput.describe('Only sessions with this phrase in their name, title, tags, turns or translations'),
    states: z.array(z.enum(STATES)).optional().describe('Only sessions whose automatic translation is in one of these'),
  }),
  result: z.object({ sessions: z.array(sessionSchema), more: z.boolean().describe('Whether another page follows') }),

  async run(workspace, { limit, offset, tag, search, states }) {
    if (!workspace.hasDatabase()) return { sessions: [], more: false }

    const [database, view] = await Promise.all([workspace.database(), sessionViewer(workspace)])
    const hasTag = tag === undefined ? undefined : sql`${tag} in (select value from json_each(${sessions.tags}))`
    const query = database
      .select({ session: sessions })
      .from(sessions)
      .leftJoin(automations, eq(automations.sessionId, sessions.id))
      .where(
        and(hasTag, search ? sessionHolds(database, search) : undefined, states && inArray(automations.state, states)),
      )
      .orderBy(desc(sql`${sessions}.rowid`))
      .limit(limit + 1)
      .offset(offset)

    return inSnapshot(database, () => {
      const rows = query.all()
      return { sessions: rows.slice(0, limit).map(({ session }) => view(session)), more: rows.length > limit }
    })
  },
})

function sessionHolds(database: Database, search: string): SQL | undefined {
  const spoken = database
    .select({ id: turns.id })
    .from(turns)
    .leftJoin(entries, and(eq(entries.turnId, turns.id), eq(entries.revision, turns.revision)))
    .where(and(eq(turns.sessionId, sessions.id), turnHolds(search)))
  const inTags = sql`exists (select 1 from json_each(${sessions.tags}) where ${holdsPhrase(sql`value`, search)})`

  return or(holdsPhrase(sessions.name, search), holdsPhrase(sessions.title, search), inTags, exists(spoken))
}

export const showSession = defineOperation({
  name: 'sessions.show',
  description:
    "A session's settings, translation state and latest jobs, with a page of its turns beside their translations",
  writes: false,
  input: z.object({
    session: sessionInput,
    language: languageSchema.optional().describe('The track to show; the selected one by default'),
    after: z.int().min(0).optional().describe('The position after which the page begins; 0 by default'),
    limit: z.int().min(0).max(1000).default(200),
    last: z.boolean().default(false).describe('Without `after`, show the last page rather than the first'),
    atMs: z.int().min(0).optional().describe('Without `after`, begin with the turn at this time, as exports give it'),
    search: searchInput.describe('Only turns with this phrase in their text, speaker or translation'),
    only: z.enum(TURN_KINDS).optional().describe('Only turns of this kind'),
  }),
  result: sessionSchema.extend({
    language: z.string().nullable().describe('Of the translations in `turns`'),
    spokenLanguage: z.string().nullable().describe('The one that most of its first turns are in'),
    recordings: z
      .array(z.object({ id: z.string(), offsetMs: z.number(), durationMs: z.number() }))
      .describe("In order. Exports add a recording's offset to the times of its turns"),
    turns: z.array(turnSchema),
    found: z.number().describe('The turns on all pages'),
    earlier: z.number().describe('The turns on the pages before this one'),
    previous: z.number().nullable().describe('The `after` of the previous page; null on the first'),
    next: z.number().nullable().describe('The `after` of the next page; null on the last'),
    jobs: z.array(translationJobSchema).describe('Newest first'),
  }),

  async run(workspace, input) {
    const { database } = await openSession(workspace, input.session)
    const view = await sessionViewer(workspace)

    return inSnapshot(database, () => {
      const session = view(requireSession(database, input.session))
      const language = input.language ?? session.selectedLanguage
      const track = language === null ? undefined : findTrack(database, session.id, language)
      const recordings = timelineOf(database, session.id)

      const { atMs, last } = input
      const start = atMs === undefined ? 0 : positionAtTime(database, session.id, recordings, atMs) - 1
      const page = findTurns(database, session, track, { ...input, after: input.after ?? (last ? undefined : start) })

      return {
        ...session,
        language,
        spokenLanguage: mainLanguage(database, session.id),
        recordings,
        ...page,
        turns: viewTurns(database, page.turns, track),
        jobs: recentJobs(database, session.id, JOBS_SHOWN).map(viewJob),
      }
    })
  },
})

export const exportSession = defineOperation({
  name: 'sessions.export',
  description: 'A whole session as text, JSON, SRT or VTT: its source, one translation, or both',
  writes: false,
  input: z.object({
    session: sessionInput,
    format: z.enum(TRANSCRIPT_FORMATS).default('txt'),
    language: languageSchema.optional().describe('The translation to export; the source by default'),
    bilingual: z.boolean().default(false).describe('The source with the translation under it'),
  }),
  result: z.object({
    content: z.string(),
    language: z.string().nullable(),
    untranslated: z.number().describe('Turns that lack a translation. Their source stands in for it, except in JSON'),
  }),

  async run(workspace, { format, bilingual, ...input }) {
    const { database } = await openSession(workspace, input.session)
    const view = await sessionViewer(workspace)

    return inSnapshot(database, () => {
      const session = view(requireSession(database, input.session))
      const selected = bilingual || format === 'json' ? session.selectedLanguage : null
      const language = input.language ?? selected ?? undefined
      if (bilingual && language === undefined) throw languageMissing()

      const limitsFor = cueLimitsFor.bind(null, workspace)
      return {
        ...renderSession(database, session, { format, language, bilingual, limitsFor }),
        language: language ?? null,
      }
    })
  },
})
