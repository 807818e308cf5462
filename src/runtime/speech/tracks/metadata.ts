// Writes to a session's title, tags and settings, and what they do to its automation.
import { eq } from 'drizzle-orm'
import * as z from 'zod'
import { UsageError } from '../../contracts/index.js'
import { type Database, transact } from '../../core/store/sqlite/database.js'
import type { Workspace } from '../../core/workspace.js'
import { resolveModel } from '../../translator/providers/model.js'
import { countTurns } from '../transcripts/sessions.js'
import { sessions, titleQueue } from '../transcripts/tables.js'
import { transition } from './automation/records.js'
import { completed, disabled, restarted } from './automation/state.js'
import { type ChoiceContext, choose, providerIn } from './choice.js'
import {
  isAutomatic,
  type OwnSettings,
  readOwnSettings,
  SETTING_SCHEMAS,
  TRANSLATION_SETTINGS,
  writeOwnSettings,
} from './settings.js'
import { reopenRejected, tracksOf } from './tracks.js'

const SERVICE_KEYS = ['translation_automation', 'translation_error']

const WRITABLE = {
  title: z.string().trim().min(1).max(500).nullable(),
  tags: z.array(z.string().trim().min(1).max(100)).max(100).nullable(),
  auto_translate: SETTING_SCHEMAS.auto_translate.nullable(),
  translation_language: SETTING_SCHEMAS.translation_language.nullable(),
  translation_provider: SETTING_SCHEMAS.translation_provider.nullable(),
  translation_model: SETTING_SCHEMAS.translation_model.nullable(),
  local_only: SETTING_SCHEMAS.local_only.nullable(),
  retention_days: SETTING_SCHEMAS.retention_days.nullable(),
  presentation: SETTING_SCHEMAS.presentation.nullable(),
}

export const WRITABLE_KEYS = Object.keys(WRITABLE)

export const metadataWriteSchema = z
  .strictObject(WRITABLE, {
    error: (issue) => {
      if (issue.code !== 'unrecognized_keys') return undefined

      const reserved = issue.keys.find((key) => SERVICE_KEYS.includes(key.split('.')[0] ?? key))
      return reserved
        ? `${reserved} is written only by Dragoman. To try again, set auto_translate to true.`
        : `There is no setting "${issue.keys[0]}". There are ${WRITABLE_KEYS.join(', ')}.`
    },
  })
  .partial()
  .describe('The values to change. Null unsets one, so that it follows the default in L10N.md')

export type MetadataWrite = z.output<typeof metadataWriteSchema>

export function namesModel({ translation_provider, translation_model }: MetadataWrite): boolean {
  return Boolean(translation_provider || translation_model)
}

/**
 * Returns whether a translation setting was edited. With `surroundings`, a provider that does not exist is refused now,
 * rather than at the next pass.
 */
export function writeMetadata(
  workspace: Workspace,
  database: Database,
  sessionId: string,
  { title, tags, ...changes }: MetadataWrite,
  surroundings?: ChoiceContext,
): boolean {
  return transact(database, () => {
    const before = readOwnSettings(database, sessionId)
    const given = Object.entries(changes).filter(([, value]) => value !== undefined)
    const merged = Object.entries({ ...before, ...Object.fromEntries(given) })
    const own: OwnSettings = Object.fromEntries(merged.filter(([, value]) => value !== null))

    if (surroundings) assertUsableModel(own, changes, surroundings)
    writeOwnSettings(database, sessionId, own)
    writeLabels(database, sessionId, { title, tags })

    const isEdited = changes.auto_translate === true || TRANSLATION_SETTINGS.some((key) => own[key] !== before[key])
    if (isEdited) takeUpAgain(workspace, database, sessionId, own)
    return isEdited
  })
}

function assertUsableModel(own: OwnSettings, changes: MetadataWrite, surroundings: ChoiceContext): void {
  const { translation_provider: provider, translation_model: model } = own
  const other = model && providerIn(model, surroundings)

  // A router has models named `maker/name`, so only the user knows which of the two is meant.
  if (provider && other && other !== provider && !(changes.translation_provider && changes.translation_model)) {
    throw new UsageError('MODEL_AMBIGUOUS', `The model "${model}" names another provider than "${provider}".`, {
      hint: 'Set translation_provider and translation_model together, or unset one of them.',
    })
  }
  resolveModel(choose(own, surroundings).modelId, surroundings.providers, surroundings.defaults.settings.providers)
}

function writeLabels(database: Database, sessionId: string, { title, tags }: MetadataWrite): void {
  const update = (values: Partial<typeof sessions.$inferInsert>): void =>
    void database.update(sessions).set(values).where(eq(sessions.id, sessionId)).run()

  if (tags !== undefined) update({ tags: [...new Set(tags)] })
  if (title === undefined) return

  update({ title })
  database.delete(titleQueue).where(eq(titleQueue.sessionId, sessionId)).run()
}

function takeUpAgain(workspace: Workspace, database: Database, sessionId: string, own: OwnSettings): void {
  if (!isAutomatic(workspace, own)) {
    transition(database, sessionId, (before) => (before || own.auto_translate === false ? disabled(before) : before))
    return
  }

  for (const track of tracksOf(database, sessionId)) reopenRejected(database, track)
  transition(database, sessionId, countTurns(database, sessionId) > 0 ? restarted : completed)
}
