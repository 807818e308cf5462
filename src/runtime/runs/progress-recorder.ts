// Keeps a running run's progress in its record, where every process can read it.
import type { Holdup, Progress, Reporter } from '../core/reporter.js'
import type { Run, RunProgress, RunWait, Selection } from '../core/run/run.js'
import { isoTime } from './chain.js'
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
  readonly #holdups = new Map<string, Holdup>()
  readonly #timer = setInterval(() => this.#write(), WRITE_EVERY_MS).unref()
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
    return {
      info: (message) => reporter.info(message),
      warn: (message) => reporter.warn(message),
      heldUp: (subject, holdup) => this.#note(subject, holdup),
      progress: (progress) => {
        if (progress.unit === 'bytes') this.#note(progress.label, downloadOf(progress))
        reporter.progress(progress)
      },
    }
  }

  stop(): void {
    clearInterval(this.#timer)
  }

  #note(subject: string, holdup: Holdup | undefined): void {
    if (holdup) this.#holdups.set(subject, holdup)
    else this.#holdups.delete(subject)
  }

  async #write(): Promise<void> {
    const { run, lease } = this.#owned
    const [holdup] = this.#holdups.values()
    const now: Run = { ...run, selection: this.selection, progress: this.progress, waiting: holdup && waitOf(holdup) }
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

function waitOf({ until, ...reason }: Holdup): RunWait {
  return { ...reason, until: until === undefined ? undefined : isoTime(Math.ceil(until / 1000) * 1000) }
}

function downloadOf({ label, done, total }: Progress): Holdup | undefined {
  const message = `Downloading ${label}: ${Math.floor((100 * done) / total)}%.`
  return done < total ? { code: 'DOWNLOADING', message } : undefined
}
