import { isDeepStrictEqual } from 'node:util'
import { and, eq, getTableColumns, gt, isNull, lte, min, or } from 'drizzle-orm'
import { type Database, transact } from '../../../core/store/sqlite/database.js'
import { given, prepared } from '../../../core/store/sqlite/prepared.js'
import type { OwnSettings } from '../settings.js'
import { automationEvents, automations, IS_OWNED, IS_UNFINISHED, sessionSettings } from '../tables.js'
import type { Automation } from './state.js'

/** Rows a page, and the most sessions that a runtime holds in memory. */
export const PAGE_ROWS = 128
const EVENTS_KEPT = 4096

const { sessionId: _, ...FIELDS } = getTableColumns(automations)

export interface OwnedRow {
  sessionId: string
  automation: Automation
  own: OwnSettings
}

const automationOfSession = prepared((database) =>
  database
    .select(FIELDS)
    .from(automations)
    .where(eq(automations.sessionId, given('sessionId'))),
)

export function readAutomation(database: Database, sessionId: string): Automation | undefined {
  return automationOfSession(database).get({ sessionId })
}

/**
 * The only writer of the state. It decides from the record as it stands under the write lock, so nothing that was
 * read earlier can undo a later change. A state that stays the same is not written, and makes no event.
 */
export function transition<After extends Automation | undefined>(
  database: Database,
  sessionId: string,
  decide: (before: Automation | undefined) => After,
): After {
  return transact(database, () => {
    const before = readAutomation(database, sessionId)
    const after = decide(before)
    if (!after || isDeepStrictEqual(before, after)) return after

    database
      .insert(automations)
      .values({ ...after, sessionId })
      .onConflictDoUpdate({ target: automations.sessionId, set: after })
      .run()

    const { lastInsertRowid } = database.insert(automationEvents).values({ sessionId, automation: after }).run()
    database
      .delete(automationEvents)
      .where(lte(automationEvents.id, Number(lastInsertRowid) - EVENTS_KEPT))
      .run()
    return after
  })
}

/** A page of the sessions that are due, by id. */
export function readDue(database: Database, now: number, after: string, limit = PAGE_ROWS): string[] {
  const isDue = or(isNull(automations.nextRetryAt), lte(automations.nextRetryAt, now))

  return database
    .select({ id: automations.sessionId })
    .from(automations)
    .where(and(IS_UNFINISHED, gt(automations.sessionId, after), isDue))
    .orderBy(automations.sessionId)
    .limit(limit)
    .all()
    .map(({ id }) => id)
}

/** The first deadline that is still ahead. */
export function readNextDeadline(database: Database, now: number): number | undefined {
  const first = database
    .select({ at: min(automations.nextRetryAt) })
    .from(automations)
    .where(and(IS_UNFINISHED, gt(automations.nextRetryAt, now)))

  return first.get()?.at ?? undefined
}

/** The records that are unfinished or blocked, a page at a time, by id. */
export function* ownedPages(database: Database, onlySession?: string): Generator<OwnedRow[]> {
  const wanted = onlySession === undefined ? undefined : eq(automations.sessionId, onlySession)

  for (let after: string | undefined = ''; after !== undefined; ) {
    const page: OwnedRow[] = database
      .select({ sessionId: automations.sessionId, automation: FIELDS, own: sessionSettings.settings })
      .from(automations)
      .leftJoin(sessionSettings, eq(sessionSettings.sessionId, automations.sessionId))
      .where(and(IS_OWNED, gt(automations.sessionId, after), wanted))
      .orderBy(automations.sessionId)
      .limit(PAGE_ROWS)
      .all()
      .map((row) => ({ ...row, own: row.own ?? {} }))

    after = page[PAGE_ROWS - 1]?.sessionId
    if (page.length > 0) yield page
  }
}
