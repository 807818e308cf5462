import { and, asc, eq, gt, max } from 'drizzle-orm'
import { DragomanError, UsageError } from '../../contracts/index.js'
import { type Database, transact } from '../../core/store/sqlite/database.js'
import { finderBy, given, prepared } from '../../core/store/sqlite/prepared.js'
import { newId } from './ids.js'
import { sessions, type TimedText, turns } from './tables.js'

export type Session = typeof sessions.$inferSelect
export type Turn = typeof turns.$inferSelect

const LONGEST_NAME = 200

const sessionById = finderBy(sessions, sessions.id)
const sessionByName = finderBy(sessions, sessions.name)

/** By id, or else by name. */
export function findSession(database: Database, idOrName: string): Session | undefined {
  return sessionById(database, idOrName) ?? sessionByName(database, idOrName)
}

export function requireSession(database: Database, idOrName: string): Session {
  const session = findSession(database, idOrName)
  if (session) return session

  throw new UsageError('SESSION_NOT_FOUND', `There is no session "${idOrName}".`, {
    hint: '`dragoman sessions list` shows the sessions of this folder.',
  })
}

export function assertSessionName(name: string): void {
  if (name.trim() !== '' && name.length <= LONGEST_NAME && !/\p{Cc}/u.test(name)) return

  throw new UsageError('SESSION_NAME_INVALID', `A session's name is one line of 1 to ${LONGEST_NAME} characters.`)
}

export function createSession(
  database: Database,
  { name, title, tags = [] }: { name: string; title?: string; tags?: string[] },
  now: number,
): Session {
  assertSessionName(name)

  return transact(database, () => {
    if (findSession(database, name)) {
      throw new UsageError('SESSION_EXISTS', `There is already a session "${name}".`, { hint: 'Choose another name.' })
    }
    const row = { id: newId('ses'), name, title, tags, createdAt: now, updatedAt: now }
    return database.insert(sessions).values(row).returning().get()
  })
}

/** A name that no session has: the suggested one, or that with a number. */
export function freeSessionName(database: Database, suggestedName: string): string {
  // macOS may spell a file's accents as separate marks, which is not how anyone types them.
  const oneLine = suggestedName
    .normalize()
    .replace(/\p{Cc}/gu, ' ')
    .trim()
  const stem = oneLine.slice(0, LONGEST_NAME / 2) || 'recording'

  let name = stem
  for (let number = 2; findSession(database, name); number++) name = `${stem}-${number}`
  return name
}

const lastPosition = prepared((database) =>
  database
    .select({ position: max(turns.position) })
    .from(turns)
    .where(eq(turns.sessionId, given('sessionId'))),
)

export function countTurns(database: Database, sessionId: string): number {
  return lastPosition(database).get({ sessionId })?.position ?? 0
}

/** `revision` is the one that a person saw. If the turn has moved on since, their edit is refused. */
export function requireTurn(database: Database, sessionId: string, id: number, revision: number | undefined): Turn {
  const turn = database.select().from(turns).where(eq(turns.id, id)).get()

  if (turn?.sessionId !== sessionId) {
    throw new UsageError('TURN_NOT_FOUND', `The session has no turn with the id ${id}.`, {
      hint: '`dragoman sessions show` lists its turns.',
    })
  }
  if (revision === undefined || revision === turn.revision) return turn

  throw new DragomanError('STALE_EDIT', `The turn's source is now at revision ${turn.revision}, not ${revision}.`, {
    hint: 'Read it again, then repeat the edit.',
  })
}

/** A page of turns in reading order, after the position `after`. */
export function readTurns(database: Database, sessionId: string, { after = 0, limit = -1 } = {}): Turn[] {
  return database
    .select()
    .from(turns)
    .where(and(eq(turns.sessionId, sessionId), gt(turns.position, after)))
    .orderBy(asc(turns.position))
    .limit(limit)
    .all()
}

/** For a turn of a recording, which always has its times. */
export function timedTextOf({ startMs, endMs, text, speaker, language, words }: Turn): TimedText {
  return {
    startMs: startMs ?? 0,
    endMs: endMs ?? 0,
    text,
    ...(speaker && { speaker }),
    ...(language && { language }),
    ...(words && { words }),
  }
}
