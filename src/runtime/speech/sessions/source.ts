// Every change to a session's source is made here, so that none can miss the change counter or `sourceCommitted`.
// Each function is one transaction, or a part of its caller's. Afterwards, a command awaits `afterSourceCommitted`.

import { and, eq, gte, lt, type SQL, sql } from 'drizzle-orm'
import { LIMITS, UsageError } from '../../contracts/index.js'
import { type Database, transact } from '../../core/store/sqlite/database.js'
import { given, givenColumns, prepared } from '../../core/store/sqlite/prepared.js'
import type { Workspace } from '../../core/workspace.js'
import { sourceCommitted } from '../tracks/source-hooks.js'
import { countTurns, requireSession, requireTurn, type Turn } from '../transcripts/sessions.js'
import { sessions, turns } from '../transcripts/tables.js'

export type NewTurn = Pick<Turn, 'text'> &
  Partial<Pick<Turn, 'speaker' | 'language' | 'startMs' | 'endMs' | 'words' | 'edited'>> &
  Partial<Pick<Turn, 'recordingId' | 'versionId' | 'segment'>>

export interface Correction {
  turnId: number
  text: string
  revision?: number
}

const insertTurn = prepared((database) =>
  database.insert(turns).values({
    ...givenColumns('sessionId', 'position', 'text', 'revision', 'change', 'edited', 'createdAt'),
    ...givenColumns('speaker', 'language', 'startMs', 'endMs', 'words', 'recordingId', 'versionId', 'segment'),
  }),
)
const updateTurn = prepared((database) =>
  database
    .update(turns)
    .set(givenColumns('text', 'revision', 'change', 'edited'))
    .where(eq(turns.id, given('id'))),
)

export function appendTurns(
  workspace: Workspace,
  database: Database,
  sessionId: string,
  added: readonly NewTurn[],
): Turn[] {
  for (const { text } of added) assertText(text)

  return transact(database, () =>
    spliceTurns(workspace, database, sessionId, { at: countTurns(database, sessionId) + 1, remove: 0, added }),
  )
}

/** Removes `remove` turns from the position `at` onward, and puts `added` in their place. */
export function spliceTurns(
  workspace: Workspace,
  database: Database,
  sessionId: string,
  { at, remove, added }: { at: number; remove: number; added: readonly NewTurn[] },
): Turn[] {
  if (remove === 0 && added.length === 0) return []

  return changeSource(workspace, database, sessionId, (stamp) => {
    const within = (...conditions: SQL[]): SQL | undefined => and(eq(turns.sessionId, sessionId), ...conditions)
    const createdAt = workspace.clock.now()

    database
      .delete(turns)
      .where(within(gte(turns.position, at), lt(turns.position, at + remove)))
      .run()
    database
      .update(turns)
      .set({ position: sql`${turns.position} + ${added.length - remove}` })
      .where(within(gte(turns.position, at + remove)))
      .run()

    return added.map((turn, offset) =>
      insert(database, turn, { sessionId, position: at + offset, change: stamp(), createdAt }),
    )
  })
}

/** A person's correction. The same text again changes nothing. */
export function correctTurn(workspace: Workspace, database: Database, sessionId: string, correction: Correction): Turn {
  const { turnId, text, revision } = correction
  assertText(text)

  return transact(database, () => {
    const turn = requireTurn(database, sessionId, turnId, revision)
    if (text === turn.text) return turn

    return changeSource(workspace, database, sessionId, (stamp) =>
      revise(database, turn, { text, change: stamp(), edited: true }),
    )
  })
}

/** Gives turns the text of another version. That is no edit, so a later version may replace it again. */
export function rewordTurns(
  workspace: Workspace,
  database: Database,
  sessionId: string,
  rewordings: readonly { turn: Turn; text: string }[],
): void {
  if (rewordings.length === 0) return

  changeSource(workspace, database, sessionId, (stamp) => {
    for (const { turn, text } of rewordings) revise(database, turn, { text, change: stamp(), edited: false })
  })
}

function insert(
  database: Database,
  turn: NewTurn,
  place: Pick<Turn, 'sessionId' | 'position' | 'change' | 'createdAt'>,
): Turn {
  const { text, edited = false, speaker = null, language = null, startMs = null, endMs = null } = turn
  const { recordingId = null, versionId = null, segment = null, words = null } = turn
  const row = { text, revision: 1, speaker, language, startMs, endMs, recordingId, versionId, segment, ...place }

  const { lastInsertRowid } = insertTurn(database).run({
    ...row,
    edited: Number(edited),
    words: words && JSON.stringify(words),
  })
  return { ...row, edited, words, id: Number(lastInsertRowid) }
}

function revise(database: Database, turn: Turn, values: Pick<Turn, 'text' | 'change' | 'edited'>): Turn {
  const revised = { ...turn, ...values, revision: turn.revision + 1 }
  updateTurn(database).run({ ...revised, edited: Number(revised.edited) })
  return revised
}

function changeSource<Result>(
  workspace: Workspace,
  database: Database,
  sessionId: string,
  change: (stamp: () => number) => Result,
): Result {
  return transact(database, () => {
    const before = requireSession(database, sessionId).lastChange
    let stamped = before
    const result = change(() => ++stamped)

    // A removal stamps no turn, but readers must still see that something happened.
    const values = { lastChange: Math.max(stamped, before + 1), updatedAt: workspace.clock.now() }
    database.update(sessions).set(values).where(eq(sessions.id, sessionId)).run()
    sourceCommitted(workspace, database, sessionId)
    return result
  })
}

function assertText(text: string): void {
  if (text.trim() === '') throw new UsageError('TURN_EMPTY', 'A turn needs some text.')
  if (Buffer.byteLength(text) > LIMITS.stringBytes) {
    throw new UsageError('TURN_TOO_LARGE', 'A turn holds at most 1 MB of text.', { hint: 'Split it into several.' })
  }
}
