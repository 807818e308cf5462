// Gives job slots to the sessions that are due, in rounds by id, so that each gets its turn. The database is the queue.
import { setImmediate } from 'node:timers/promises'
import type { Database } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { type AutomaticOptions, runAutomaticJob } from '../automation/job.js'
import { PAGE_ROWS, readDue } from '../automation/records.js'
import { passLease, type TranslationJob } from '../jobs.js'
import { LoadedModels } from './loaded-models.js'

const DEFAULT_SLOTS = 4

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
    this.#slots = Math.min(options.slots ?? DEFAULT_SLOTS, PAGE_ROWS / 2)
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
      while (this.#reservations.size < this.#slots && !this.#options.signal.aborted) {
        const sessionId = this.#next()
        if (sessionId === undefined) return
        if (!this.#reservations.has(sessionId)) this.#reservations.set(sessionId, this.#run(sessionId))
      }
    } catch (error) {
      this.#options.onError(error)
    }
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

    try {
      // Jobs that need no request would otherwise follow each other without ever letting the event loop turn.
      await setImmediate()
      const lease = await this.#workspace.leases.tryAcquire(passLease(sessionId))
      const job = lease && (await runAutomaticJob(this.#workspace, sessionId, lease, this.#options))
      if (job) onJob?.(job)
    } catch (error) {
      onError(error)
    }

    this.#reservations.delete(sessionId)
    this.#lastServed = sessionId
    this.#fill()
  }
}
