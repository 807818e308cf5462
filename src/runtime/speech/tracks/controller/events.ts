import { gt, max } from 'drizzle-orm'
import type { Problem } from '../../../contracts/index.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import { PAGE_ROWS } from '../automation/records.js'
import { automationEvents } from '../tables.js'
import { type AutomationView, viewAutomation } from '../views.js'

export type ControllerEvent =
  /** A session's state has changed, in this process or another. An unchanged state is never repeated. */
  | { type: 'automation'; sessionId: string; automation: AutomationView; error: Problem | null }
  /** Something was committed to the local database, if only a lease's renewal. A view may want to read again. */
  | { type: 'commit' }

/** Returns a function that gives the changes of state stored since it was last called. */
export function eventReader(database: Database): () => Generator<ControllerEvent> {
  const newest = database.select({ id: max(automationEvents.id) }).from(automationEvents)
  let lastId = newest.get()?.id ?? 0

  return function* () {
    for (let isFull = true; isFull; ) {
      const unread = database.select().from(automationEvents).where(gt(automationEvents.id, lastId))
      const page = unread.orderBy(automationEvents.id).limit(PAGE_ROWS).all()

      isFull = page.length === PAGE_ROWS
      for (const { id, sessionId, automation } of page) {
        lastId = id
        yield { type: 'automation', sessionId, automation: viewAutomation(automation), error: automation.error }
      }
    }
  }
}
