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

/** Reads the changes of state that are stored from now on. */
export class EventFeed {
  readonly #database: Database
  #lastId: number

  constructor(database: Database) {
    this.#database = database
    this.#lastId =
      database
        .select({ id: max(automationEvents.id) })
        .from(automationEvents)
        .get()?.id ?? 0
  }

  *unread(): Generator<ControllerEvent> {
    for (let isFull = true; isFull; ) {
      const page = this.#database
        .select()
        .from(automationEvents)
        .where(gt(automationEvents.id, this.#lastId))
        .orderBy(automationEvents.id)
        .limit(PAGE_ROWS)
        .all()

      isFull = page.length === PAGE_ROWS
      for (const { id, sessionId, automation } of page) {
        this.#lastId = id
        yield { type: 'automation', sessionId, automation: viewAutomation(automation), error: automation.error }
      }
    }
  }
}
