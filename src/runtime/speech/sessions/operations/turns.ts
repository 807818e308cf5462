import { eq } from 'drizzle-orm'
import * as z from 'zod'
import { DragomanError, LIMITS } from '../../../contracts/index.js'
import { localeSchema } from '../../../core/config/schema.js'
import { defineOperation } from '../../../core/operation.js'
import { transact } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { languageSchema } from '../../tracks/settings.js'
import { afterSourceCommitted } from '../../tracks/source-hooks.js'
import { ensureTrack, findTrack, saveEntry } from '../../tracks/tracks.js'
import { sessionSchema, type TurnView, turnSchema, viewTurns } from '../../tracks/views.js'
import { countTurns, readTurns, requireTurn, type Turn } from '../../transcripts/sessions.js'
import { sessions } from '../../transcripts/tables.js'
import { appendTurns, correctTurn } from '../source.js'
import { currentView, openSession, sessionInput } from './shared.js'

export const MOST_TURNS = 100_000

const text = z
  .string()
  .refine((given) => given.trim() !== '', 'needs some text')
  .refine((given) => Buffer.byteLength(given) <= LIMITS.stringBytes, 'holds at most 1 MB of text')
const turnId = z.int().describe("The turn's id")
const turnsResult = z.object({ session: sessionSchema, turns: z.array(turnSchema) })

export const newTurnSchema = z
  .strictObject({
    text,
    speaker: z.string().min(1).max(200).optional(),
    language: localeSchema.optional().describe('What it is spoken in; that of the turn before it by default'),
    startMs: z.int().min(0).optional(),
    endMs: z.int().min(0).optional(),
  })
  .refine(({ startMs = 0, endMs = startMs }) => startMs <= endMs, 'ends before it starts')

/** The turns as they stand after any pass that followed their commit. */
async function resultOf(
  workspace: Workspace,
  sessionId: string,
  changed: readonly Turn[],
  language?: string,
): Promise<z.output<typeof turnsResult>> {
  const database = await workspace.database()
  const session = await currentView(workspace, sessionId)
  const shown = language ?? session.selectedLanguage

  return {
    session,
    turns: viewTurns(database, changed, shown === null ? undefined : findTrack(database, sessionId, shown)),
  }
}

export const appendToSession = defineOperation({
  name: 'sessions.append',
  description: 'Adds turns to the end of a session. With auto_translate on, they are translated',
  writes: true,
  input: z.strictObject({ session: sessionInput, turns: z.array(newTurnSchema).min(1).max(MOST_TURNS) }),
  result: turnsResult,

  async run(workspace, input) {
    const { database, session } = await openSession(workspace, input.session)

    const added = transact(database, () => {
      let language = readTurns(database, session.id, { after: countTurns(database, session.id) - 1 })[0]?.language
      const spoken = input.turns.map((turn) => {
        language = turn.language ?? language
        return { ...turn, language }
      })
      return appendTurns(workspace, database, session.id, spoken)
    })

    await afterSourceCommitted(workspace, session.id)
    return resultOf(workspace, session.id, added)
  },
})

export const correctSession = defineOperation({
  name: 'sessions.correct',
  description: "Corrects a turn's source text, which makes a new revision",
  writes: true,
  input: z.strictObject({
    session: sessionInput,
    turnId,
    text,
    revision: z.int().optional().describe('The revision that was read. If the turn has moved on, the edit is refused'),
  }),
  result: turnsResult,

  async run(workspace, { session: name, ...correction }) {
    const { database, session } = await openSession(workspace, name)
    const turn = correctTurn(workspace, database, session.id, correction)

    await afterSourceCommitted(workspace, session.id)
    return resultOf(workspace, session.id, [turn])
  },
})

export const editTranslation = defineOperation({
  name: 'sessions.editTranslation',
  description: "Saves a person's translation of a turn's current revision. No pass overwrites it",
  writes: true,
  input: correctSession.input.extend({
    language: languageSchema,
    replaces: z
      .string()
      .optional()
      .describe(
        'The translation that was read, or an empty text. If a person has saved another since, the edit is refused',
      ),
  }),
  result: turnsResult,

  async run(workspace, { language, text, revision, replaces, ...input }) {
    const { database, session } = await openSession(workspace, input.session)

    const turn = transact(database, () => {
      const current = requireTurn(database, session.id, input.turnId, revision)
      const track = ensureTrack(database, session.id, language)
      if (replaces !== undefined) assertNoOtherEdit(viewTurns(database, [current], track)[0], replaces, text)

      saveEntry(database, {
        turnId: current.id,
        trackId: track.id,
        revision: current.revision,
        origin: 'person',
        text,
        model: null,
        sentence: null,
        doubt: null,
      })
      database.update(sessions).set({ updatedAt: workspace.clock.now() }).where(eq(sessions.id, session.id)).run()
      return current
    })
    return resultOf(workspace, session.id, [turn], language)
  },
})

/** A model's text that arrived meanwhile is no loss, so only a person's counts. */
function assertNoOtherEdit(turn: TurnView | undefined, read: string, edit: string): void {
  const saved = turn?.translation
  if (saved?.origin !== 'person' || saved.text === read || saved.text === edit) return

  const message = `The translation was edited after you read it.\n  Saved: ${saved.text}\n  Yours: ${edit}`
  throw new DragomanError('STALE_EDIT', message, { hint: 'Read it again, then repeat the edit.' })
}
