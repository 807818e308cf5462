// Gives job slots to the sessions that are due, in rounds by id, so that each gets its turn. The database is the queue.
import { setImmediate } from 'node:timers/promises'
import type { Database } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { type AutomaticOptions, runAutomaticJob } from '../automation/job.js'
import { PAGE_ROWS, readDue } from '../automation/records.js'
import { passLease, type TranslationJob } from '../jobs.js'
import { LoadedModels } from './loaded-models.js'

/** A job mostly waits for its provider, so there are enough for those that hang to hold up no other. */
const MOST_SLOTS = 100
/** Jobs that have sent nothing yet. More of them would only queue for the provider's pacing. */
const STARTING_AT_ONCE = 4
/** A job that has not sent a request by then is held back by its provider, and the next one may have another. */
const LONGEST_START_MS = 1000

export interface ExecutorOptions extends AutomaticOptions {
  /** Jobs at once. */
  slots?: number
  onJob?(job: TranslationJob): void
  /** A failure of the machinery, such as of the database. A pass's own is recorded in its session. */
  onError(error: unknown): void
}

export class Executor {
  readonly models: LoadedModels

  readonly #workspace: Workspace
  readonly #database: Database
  readonly #options: ExecutorOptions
  readonly #slots: number
  /** By session. The lease that a reservation takes is its token: whatever it writes later is checked against that. */
  readonly #reservations = new Map<string, Promise<void>>()
  /** By session, when each job began that has sent nothing yet. */
  readonly #starting = new Map<string, number>()
  #page: string[] = []
  /** Where the round has got to. Undefined between rounds. */
  #after: string | undefined
  #isRoundWanted = false
  /** It has given up its slot, so it comes last in a new page, whatever its id. */
  #lastServed: string | undefined

  constructor(workspace: Workspace, database: Database, options: ExecutorOptions) {
    this.#workspace = workspace
    this.#database = database
    this.models = new LoadedModels(workspace.clock)
    this.#options = { ...options, models: this.models }
    this.#slots = Math.min(options.slots ?? MOST_SLOTS, MOST_SLOTS)
  }

  /** How many sessions it holds in memory. */
  get held(): number {
    return this.#reservations.size + this.#page.length
  }

  /** Looks at every session that is due once more, as slots come free. */
  startRound(): void {
    this.#isRoundWanted = true
    this.#fill()
  }

  /** Resolves when no job runs, no round is left and no model is loaded. */
  async drained(): Promise<void> {
    while (this.#reservations.size > 0) await Promise.all(this.#reservations.values())
    await this.models.closeIdle(0)
  }

  #fill(): void {
    try {
      while (this.#hasRoom() && !this.#options.signal.aborted) {
        const sessionId = this.#next()
        if (sessionId === undefined) return
        if (!this.#reservations.has(sessionId)) this.#reservations.set(sessionId, this.#run(sessionId))
      }
    } catch (error) {
      this.#options.onError(error)
    }
  }

  #hasRoom(): boolean {
    const now = this.#workspace.clock.now()
    const starting = [...this.#starting.values()].filter((since) => now - since < LONGEST_START_MS)

    return this.#reservations.size < this.#slots && starting.length < STARTING_AT_ONCE
  }

  #next(): string | undefined {
    while (this.#page.length === 0) {
      if (this.#after === undefined) {
        if (!this.#isRoundWanted) return undefined
        this.#isRoundWanted = false
      }

      const room = PAGE_ROWS - this.#reservations.size
      this.#page = readDue(this.#database, this.#workspace.clock.now(), this.#after ?? '', room)
      this.#after = this.#page[room - 1]
      this.#page.sort((a, b) => Number(a === this.#lastServed) - Number(b === this.#lastServed))
    }
    return this.#page.shift()
  }

  async #run(sessionId: string): Promise<void> {
    const { onJob, onError } = this.#options
    const onRequest = (): void => {
      if (this.#starting.delete(sessionId)) this.#fill()
    }
    this.#starting.set(sessionId, this.#workspace.clock.now())

    try {
      // Jobs that need no request would otherwise follow each other without ever letting the event loop turn.
      await setImmediate()
      const lease = await this.#workspace.leases.tryAcquire(passLease(sessionId))
      const job = lease && (await runAutomaticJob(this.#workspace, sessionId, lease, { ...this.#options, onRequest }))
      if (job) onJob?.(job)
    } catch (error) {
      onError(error)
    }

    this.#starting.delete(sessionId)
    this.#reservations.delete(sessionId)
    this.#lastServed = sessionId
    this.#fill()
  }
}
