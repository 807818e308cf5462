import { and, desc, eq, inArray, sql } from 'drizzle-orm'
import * as z from 'zod'
import { defineOperation } from '../../../core/operation.js'
import { STATES } from '../../tracks/automation/state.js'
import { cueLimitsFor } from '../../tracks/defaults.js'
import { renderSession } from '../../tracks/export.js'
import { recentJobs } from '../../tracks/jobs.js'
import { languageMissing } from '../../tracks/pass.js'
import { languageSchema } from '../../tracks/settings.js'
import { automations } from '../../tracks/tables.js'
import { findTrack } from '../../tracks/tracks.js'
import {
  sessionSchema,
  sessionViewer,
  translationJobSchema,
  turnSchema,
  viewJob,
  viewTurns,
} from '../../tracks/views.js'
import { TRANSCRIPT_FORMATS } from '../../transcripts/render.js'
import { readTurns, requireSession } from '../../transcripts/sessions.js'
import { sessions } from '../../transcripts/tables.js'
import { inSnapshot, openSession, sessionInput } from './shared.js'

const JOBS_SHOWN = 10

export const listSessions = defineOperation({
  name: 'sessions.list',
  description: 'Lists sessions with the state of their translation, newest first',
  writes: false,
  input: z.object({
    limit: z.int().min(1).max(1000).default(50),
    offset: z.int().min(0).default(0),
    tag: z.string().optional().describe('Only sessions with this tag'),
    states: z.array(z.enum(STATES)).optional().describe('Only sessions whose automatic translation is in one of these'),
  }),
  result: z.object({ sessions: z.array(sessionSchema), more: z.boolean().describe('Whether another page follows') }),

  async run(workspace, { limit, offset, tag, states }) {
    if (!workspace.hasDatabase()) return { sessions: [], more: false }

    const [database, view] = await Promise.all([workspace.database(), sessionViewer(workspace)])
    const hasTag = tag === undefined ? undefined : sql`${tag} in (select value from json_each(${sessions.tags}))`
    const query = database
      .select({ session: sessions })
      .from(sessions)
      .leftJoin(automations, eq(automations.sessionId, sessions.id))
      .where(and(hasTag, states && inArray(automations.state, states)))
      .orderBy(desc(sql`${sessions}.rowid`))
      .limit(limit + 1)
      .offset(offset)

    return inSnapshot(database, () => {
      const rows = query.all()
      return { sessions: rows.slice(0, limit).map(({ session }) => view(session)), more: rows.length > limit }
    })
  },
})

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
  }),
  result: sessionSchema.extend({
    language: z.string().nullable().describe('Of the translations in `turns`'),
    turns: z.array(turnSchema),
    next: z.number().nullable().describe('The `after` of the next page; null on the last'),
    jobs: z.array(translationJobSchema).describe('Newest first'),
  }),

  async run(workspace, input) {
    const { database } = await openSession(workspace, input.session)
    const view = await sessionViewer(workspace)

    return inSnapshot(database, () => {
      const session = view(requireSession(database, input.session))
      const { limit, after = input.last ? Math.max(0, session.turnCount - limit) : 0 } = input
      const language = input.language ?? session.selectedLanguage
      const track = language === null ? undefined : findTrack(database, session.id, language)

      return {
        ...session,
        language,
        turns: viewTurns(database, readTurns(database, session.id, { after, limit }), track),
        next: after + limit < session.turnCount ? after + limit : null,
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
