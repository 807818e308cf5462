import { getOrCreate, groupBy, sum } from '../core/collections.js'
import type { Reporter } from '../core/reporter.js'
import type { RunProgress } from '../core/run/run.js'
import type { Outcome } from '../translator/work.js'
import type { FileReport } from './delivery/attempt.js'
import type { Workload } from './planning/slices.js'
import type { Task } from './planning/tasks.js'

type LocaleProgress = RunProgress['locales'][number]

/** Counts a plan's messages and files as they are finished, and moves a bar for each locale. */
export class ProgressCounter {
  /** Changes in place. */
  readonly progress: RunProgress = {
    units: { total: 0, translated: 0, failed: 0 },
    locales: [],
    files: { total: 0, saved: 0, failed: 0 },
  }
  readonly #reporter: Reporter
  readonly #byLocale = new Map<string, LocaleProgress>()

  constructor(workloads: readonly Workload[], reporter: Reporter) {
    this.#reporter = reporter
    this.revise([], workloads)
  }

  /** Puts what has been planned in the place of what was expected. */
  revise(expected: readonly Workload[], planned: readonly Workload[]): void {
    const changes = [...expected.map(({ target, messages }) => ({ target, messages: -messages })), ...planned]
    this.progress.files.total += planned.length - expected.length

    for (const [locale, ofLocale] of groupBy(changes, ({ target }) => target.locale)) {
      const change = sum(ofLocale, ({ messages }) => messages)
      if (change === 0) continue

      const own = getOrCreate(this.#byLocale, locale, () => ({ locale, total: 0, translated: 0, failed: 0 }))
      own.total += change
      this.progress.units.total += change
      this.#moveBar(own)
    }
    this.progress.locales = [...this.#byLocale.values()].filter(({ total }) => total > 0)
  }

  countMessage({ target }: Task, { status }: Outcome): void {
    const own = this.#byLocale.get(target.locale) as LocaleProgress
    const field = status === 'translated' ? 'translated' : 'failed'

    own[field]++
    this.progress.units[field]++
    this.#moveBar(own)
  }

  countFile({ outcome }: FileReport): void {
    if (outcome !== 'pending') this.progress.files[outcome === 'failed' ? 'failed' : 'saved']++
  }

  #moveBar({ locale, total, translated, failed }: LocaleProgress): void {
    this.#reporter.progress({ label: locale, done: translated + failed, total })
  }
}
