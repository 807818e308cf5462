// Keeps two live runs from writing one output or paying for one unit.
import { localeKey } from '../contracts/index.js'
import { fingerprint } from '../digest.js'
import { acquireLease, type Lease } from '../recovery/lease.js'
import type { Job } from '../translation/job.js'
import type { Workspace } from '../workspace.js'
import type { RunHistory } from './history.js'

/** A run's hold on its locales. Runs for different locales go side by side. */
export class Claims {
  /** Whether another run held one of the locales first, and so may have done some of the work. */
  waited = false
  readonly #workspace: Workspace
  readonly #history: RunHistory
  readonly #signal: AbortSignal
  readonly #share: string | undefined
  readonly #leases = new Map<string, Lease>()

  /** `share` names a part of a locale's files that has been set aside for this run alone. */
  constructor(workspace: Workspace, history: RunHistory, signal: AbortSignal, share?: string) {
    this.#workspace = workspace
    this.#history = history
    this.#signal = signal
    this.#share = share
  }

  /** Always in the same order, so that two runs cannot wait for each other. */
  async take(jobs: readonly Job[]): Promise<void> {
    for (const locale of [...new Set(jobs.map((job) => localeKey(job.locale)))].sort()) {
      const lease = await this.#acquire(['locale', locale, this.#share], () => {
        this.waited = true
        this.#workspace.reporter.info(`Waiting for another run that is translating into ${locale}.`)
      })
      this.#leases.set(locale, lease)
    }
  }

  holds(job: Job): boolean {
    return this.#leases.has(localeKey(job.locale))
  }

  /** Runs `work` as the only writer of the job's output. `confirm` throws if the hold has been lost. */
  async exclusively<Done>(job: Job, work: (confirm: () => Promise<void>) => Promise<Done>): Promise<Done> {
    const shared = job.format.holdsAllLocales
      ? await this.#acquire(['file', this.#workspace.root, job.output])
      : undefined

    try {
      return await work(async () => {
        await this.#leases.get(localeKey(job.locale))?.confirm()
        await shared?.confirm()
      })
    } finally {
      await shared?.release()
    }
  }

  async release(): Promise<void> {
    for (const lease of this.#leases.values()) await lease.release()
  }

  #acquire(subject: unknown[], onWait?: () => void): Promise<Lease> {
    const { stores, scope } = this.#history
    return acquireLease(stores.leases, fingerprint(scope, subject), {
      clock: this.#workspace.clock,
      signal: this.#signal,
      onWait,
    })
  }
}
