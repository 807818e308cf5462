import * as z from 'zod'
import { UsageError } from '../../../contracts/index.js'
import { defineOperation } from '../../../core/operation.js'
import { readSurroundings, wakeProvider } from '../../tracks/automation/unpause.js'
import { cancelTranslation } from '../../tracks/cancel.js'
import { runManualJob } from '../../tracks/manual-job.js'
import { resumedSessionsSchema, resumeSessions } from '../../tracks/resume.js'
import { languageSchema } from '../../tracks/settings.js'
import { sessionSchema, translationJobSchema, viewJob } from '../../tracks/views.js'
import { currentView, openSession, sessionInput } from './shared.js'
import { setSession } from './writing.js'

export const translateSession = defineOperation({
  name: 'sessions.translate',
  description:
    'Translates every turn that lacks a translation, and returns when that is done. Automation is left as it is',
  writes: true,
  input: z.object({
    session: sessionInput,
    language: languageSchema.optional().describe("The session's translation language by default"),
    model: z.string().min(1).optional().describe("Such as openai/gpt-6.1-terra; the session's by default"),
  }),
  result: z.object({ session: sessionSchema, job: translationJobSchema }),

  async run(workspace, { session: name, ...options }) {
    const { session } = await openSession(workspace, name)
    const job = await runManualJob(workspace, session, options)

    return { session: await currentView(workspace, session.id), job: viewJob(job) }
  },
})

export const retrySession = defineOperation({
  name: 'sessions.retry',
  description:
    'Tries automatic translation again now, with the count at zero. The same as setting auto_translate to true',
  writes: true,
  input: z.object({ session: sessionInput }),
  result: sessionSchema,
  run: (workspace, { session }) => setSession.run(workspace, { session, metadata: { auto_translate: true } }),
})

export const cancelSession = defineOperation({
  name: 'sessions.cancel',
  description: "Cancels a session's translation job, or the work or retry that is waiting. New source starts afresh",
  writes: true,
  input: z.object({
    session: sessionInput,
    jobId: z.string().optional().describe('Cancel only this job and the retry that it still owns, never a newer one'),
  }),
  result: z.object({
    session: sessionSchema,
    cancelled: z.boolean().describe('False when there was nothing to cancel'),
  }),

  async run(workspace, { jobId, ...input }) {
    const { database, session } = await openSession(workspace, input.session)
    const cancelled = cancelTranslation(database, session.id, jobId, workspace.clock.now())

    return { session: await currentView(workspace, session.id), cancelled }
  },
})

export const repairProvider = defineOperation({
  name: 'providers.repair',
  description: 'Says that a provider works again, which wakes the unfinished and blocked sessions that depend on it',
  writes: true,
  input: z.object({ provider: z.string().min(1).describe('Such as openai') }),
  result: resumedSessionsSchema.extend({
    woken: z.number().describe('Sessions. A running service translates them itself'),
  }),

  async run(workspace, { provider }) {
    const { providers, defaults } = await readSurroundings(workspace)
    const builtIn = providers.filter(({ custom }) => !custom).map(({ name }) => name)
    const names = [...new Set([...builtIn, ...Object.keys(defaults.settings.providers ?? {})])]
    if (!names.includes(provider)) {
      throw new UsageError('PROVIDER_UNKNOWN', `There is no provider "${provider}".`, {
        hint: `Choose from ${names.join(', ')}.`,
      })
    }

    const woken = workspace.hasDatabase() ? await wakeProvider(workspace, await workspace.database(), provider) : 0
    return { woken, ...(woken > 0 ? await resumeSessions(workspace, { download: true }) : { jobs: [], problems: [] }) }
  },
})
