// A session's own settings, and how they add up with the workspace's defaults.

import * as z from 'zod'
import { languageName } from '../../contracts/index.js'
import { localeSchema, type Settings } from '../../core/config/schema.js'
import type { Database } from '../../core/store/sqlite/database.js'
import { finderBy } from '../../core/store/sqlite/prepared.js'
import type { Workspace } from '../../core/workspace.js'
import { sessionSettings } from './tables.js'

export const PRESENTATIONS = ['both', 'source', 'translation'] as const

export const TRANSLATION_SETTINGS = [
  'auto_translate',
  'translation_language',
  'translation_provider',
  'translation_model',
  'local_only',
] as const

export const languageSchema = localeSchema.refine((locale) => languageName(locale) !== undefined, {
  error: ({ input }) => `"${input}" is not a known language code, such as de, pt_BR or zh-Hant`,
  when: ({ issues }) => issues.length === 0,
})

const name = z.string().trim().min(1).max(200)
const yesOrNo = z.boolean('must be true or false')
const DAYS_EXPECTED = 'must be a number of days above 0, or forever'

export const SETTING_SCHEMAS = {
  auto_translate: yesOrNo.describe('Translate each turn as it is committed'),
  translation_language: languageSchema.describe('The language to translate into, and the one that is shown'),
  translation_provider: name.describe('Such as openai or local'),
  translation_model: name.describe("A model of the session's provider, or provider/model"),
  local_only: yesOrNo.describe('Refuse any provider that is not embedded or on loopback'),
  retention_days: z
    .union([z.number().positive(DAYS_EXPECTED), z.literal('forever')], DAYS_EXPECTED)
    .describe('Delete the session this long after its last change'),
  presentation: z
    .enum(PRESENTATIONS, 'must be both, source or translation')
    .describe('Which side of the transcript to show'),
}

export const ownSettingsSchema = z.object(SETTING_SCHEMAS).partial()

export type OwnSettings = z.output<typeof ownSettingsSchema>

const settingsOfSession = finderBy(sessionSettings, sessionSettings.sessionId)

export function readOwnSettings(database: Database, sessionId: string): OwnSettings {
  return settingsOfSession(database, sessionId)?.settings ?? {}
}

export function writeOwnSettings(database: Database, sessionId: string, settings: OwnSettings): void {
  database
    .insert(sessionSettings)
    .values({ sessionId, settings })
    .onConflictDoUpdate({ target: sessionSettings.sessionId, set: { settings } })
    .run()
}

/** A session may override the default under `sessions`, but not the root's own `local_only`. */
export function localOnlyOf(own: OwnSettings, defaults: Settings): boolean {
  return Boolean(defaults.local_only || (own.local_only ?? defaults.sessions?.local_only))
}

/** Whether a session's audio and text must stay on this machine. */
export function isLocalOnly(workspace: Workspace, database: Database, sessionId: string): boolean {
  return localOnlyOf(readOwnSettings(database, sessionId), workspace.settings())
}

/** Never throws. While L10N.md is unreadable the answer is yes: no mark is lost, and the pass reports the fault. */
export function isAutomatic(workspace: Workspace, own: OwnSettings): boolean {
  try {
    return own.auto_translate ?? workspace.settings().sessions?.auto_translate ?? false
  } catch {
    return true
  }
}
