// Keeps a running run's progress in its record, where every process can read it.
import { notingHoldups, type StoredHoldup } from '../core/holdups.js'
import type { Reporter } from '../core/reporter.js'
import type { Run, RunProgress, Selection } from '../core/run/run.js'
import type { OwnedRun, RunHistory } from './history.js'

/** Each write waits for the disk. */
const WRITE_EVERY_MS = 1000

export class ProgressRecorder {
  /** Read at each write, so it may change in place. */
  progress: RunProgress | undefined
  /** Planning adds the branches. */
  selection: Selection
  readonly #history: RunHistory
  readonly #owned: OwnedRun
  readonly #timer = setInterval(() => this.#write(), WRITE_EVERY_MS).unref()
  #waiting: StoredHoldup | undefined
  #written: string
  #isWriting = false

  constructor(history: RunHistory, owned: OwnedRun) {
    this.#history = history
    this.#owned = owned
    this.#written = JSON.stringify(owned.run)
    this.selection = owned.run.selection
  }

  /** A reporter that passes everything on, and notes what holds the run up. */
  listeningTo(reporter: Reporter): Reporter {
    return notingHoldups(reporter, (holdup) => {
      this.#waiting = holdup
    })
  }

  stop(): void {
    clearInterval(this.#timer)
  }

  async #write(): Promise<void> {
    const { run, lease } = this.#owned
    const now: Run = { ...run, selection: this.selection, progress: this.progress, waiting: this.#waiting }
    const text = JSON.stringify(now)
    // Writes must not pile up while the database is away.
    if (this.#isWriting || text === this.#written) return

    this.#isWriting = true
    try {
      await this.#history.stores.runs.update(this.#history.scope, { run: now, from: ['running'], fence: lease })
      this.#written = text
    } catch {
      // The next write makes up for it.
    } finally {
      this.#isWriting = false
    }
  }
}
