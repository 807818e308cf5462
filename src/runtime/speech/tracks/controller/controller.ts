// The service's side of automatic translation. It keeps no state of its own: it watches the database and runs what is due.

import { setMaxListeners } from 'node:events'
import { DragomanError } from '../../../contracts/index.js'
import type { Lease } from '../../../core/lease.js'
import { warningOf } from '../../../core/redacted-problem.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { readNextDeadline } from '../automation/records.js'
import { basisOf, readSurroundings, unpauseWhereFixed } from '../automation/unpause.js'
import { choose } from '../choice.js'
import { type Defaults, readDefaults } from '../defaults.js'
import { commitDetector, POLL_MS } from './commits.js'
import { type ControllerEvent, eventReader } from './events.js'
import { Executor } from './executor.js'
import { localControllers, SERVICE_LEASE } from './presence.js'

/** How soon what leaves no commit is noticed: an edit of L10N.md, or the death of a lease's owner. */
const REVIEW_MS = 1000

export interface ControllerOptions {
  /** Jobs at once; 100 by default. */
  slots?: number
}

export class TranslationController {
  readonly #workspace: Workspace
  readonly #database: Database
  readonly #executor: Executor
  readonly #unreadEvents: () => Iterable<ControllerEvent>
  readonly #hasCommitted: () => boolean
  readonly #listeners = new Set<(event: ControllerEvent) => void>()
  readonly #stop = new AbortController()
  readonly #signal: AbortSignal

  #alarm = new AbortController()
  #loop: Promise<unknown> | undefined
  #presence: Lease | undefined
  #defaults: Defaults | undefined
  #reviewedAt = Number.NEGATIVE_INFINITY
  #deadline: number | undefined
  #lastFault: { message: string; at: number } | undefined

  /** Resolves once unfinished work is under way again. Shut it down before the workspace is closed. */
  static async start(workspace: Workspace, options: ControllerOptions = {}): Promise<TranslationController> {
    const controller = new TranslationController(workspace, await workspace.database(), options)

    await warmUp(workspace)
    localControllers.set(controller.#database, controller)
    await controller.#tick()
    controller.#loop = controller.#watch()
    return controller
  }

  private constructor(workspace: Workspace, database: Database, { slots }: ControllerOptions) {
    this.#workspace = workspace
    this.#database = database
    this.#unreadEvents = eventReader(database)
    this.#hasCommitted = commitDetector(database)
    this.#signal = AbortSignal.any([workspace.signal, this.#stop.signal])
    setMaxListeners(0, this.#signal)

    this.#executor = new Executor(workspace, database, {
      slots,
      signal: this.#signal,
      download: true,
      onCommit: (listener) => this.subscribe(({ type }) => type === 'commit' && listener()),
      onJob: () => this.wake(),
      onError: (error) => this.#report(error),
    })
  }

  /** How many sessions it holds in memory. */
  get held(): number {
    return this.#executor.held
  }

  /** Returns the unsubscription. */
  subscribe(listener: (event: ControllerEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Looks at the database now, rather than at the next poll. The session operations do this themselves. */
  wake(): void {
    this.#alarm.abort(null)
  }

  /** Admits nothing more, interrupts the jobs, and resolves when they have recorded that. Their work stays pending. */
  async shutDown(): Promise<void> {
    this.#stop.abort(new DragomanError('INTERRUPTED', 'The service is shutting down.'))
    this.wake()

    await this.#loop
    await this.#executor.drained()
    await this.#presence?.release()

    if (localControllers.get(this.#database) === this) localControllers.delete(this.#database)
    this.#listeners.clear()
  }

  /** The one timer, for polls and deadlines alike. */
  async #watch(): Promise<void> {
    while (!this.#signal.aborted) {
      // The only rejection is that of being woken.
      await this.#workspace.clock.sleep(POLL_MS, this.#alarm.signal).catch(() => {})
      if (this.#alarm.signal.aborted) this.#alarm = new AbortController()
      if (!this.#signal.aborted) await this.#tick()
    }
  }

  async #tick(): Promise<void> {
    try {
      const now = this.#workspace.clock.now()
      const isReviewDue = Math.abs(now - this.#reviewedAt) >= REVIEW_MS
      if (isReviewDue) await this.#review(now)

      const hasCommitted = this.#hasCommitted()
      if (hasCommitted) this.#publish()

      // After a fault, a job that fails at once is not started again with every poll.
      const isCalm = !this.#lastFault || now - this.#lastFault.at >= REVIEW_MS
      if (isReviewDue || (isCalm && hasCommitted) || now >= (this.#deadline ?? Number.POSITIVE_INFINITY)) {
        this.#deadline = readNextDeadline(this.#database, now)
        this.#executor.startRound()
      }
    } catch (error) {
      this.#report(error)
    }
  }

  async #review(now: number): Promise<void> {
    this.#reviewedAt = now
    // Two services may run at once, since each job has a lease of its own. This one only tells commands that there is one.
    if (!this.#presence || this.#presence.signal.aborted) {
      this.#presence = await this.#workspace.leases.tryAcquire(SERVICE_LEASE)
    }

    const defaults = this.#readableDefaults()
    if (defaults && defaults !== this.#defaults) await unpauseWhereFixed(this.#workspace, this.#database)
    this.#defaults = defaults

    await this.#executor.models.closeIdle()
  }

  #readableDefaults(): Defaults | undefined {
    try {
      return readDefaults(this.#workspace)
    } catch {
      // Each pass that needs them records the fault in its session.
      return undefined
    }
  }

  #publish(): void {
    for (const event of this.#unreadEvents()) this.#emit(event)
    this.#emit({ type: 'commit' })
  }

  #emit(event: ControllerEvent): void {
    for (const listener of this.#listeners) {
      try {
        listener(event)
      } catch (error) {
        this.#report(error)
      }
    }
  }

  #report(error: unknown): void {
    const message = warningOf(this.#workspace, error)

    if (message !== this.#lastFault?.message) this.#workspace.reporter.warn(`Automatic translation: ${message}`)
    this.#lastFault = { message, at: this.#workspace.clock.now() }
  }
}

/** Loads what a pass with the default provider needs, so that the first turn does not wait for it. Contacts nothing. */
async function warmUp(workspace: Workspace): Promise<void> {
  try {
    await basisOf(workspace, choose({}, await readSurroundings(workspace)))
    const { pacing, checks } = await workspace.registry()
    await Promise.all([...pacing, ...checks].map((entry) => entry.load()))
  } catch {
    // A pass that needs them reports what is wrong.
  }
}
