import { groupBy, sum } from '../core/collections.js'
import type { Reporter } from '../core/reporter.js'
import type { RunProgress } from '../core/run/run.js'
import type { Outcome } from '../translator/work.js'
import type { FileReport } from './delivery/attempt.js'
import type { Task } from './planning/tasks.js'

type LocaleProgress = RunProgress['locales'][number]

/** Counts a plan's messages and files as they are finished, and moves a bar for each locale. */
export class ProgressCounter {
  /** Changes in place. */
  readonly progress: RunProgress
  readonly #reporter: Reporter
  readonly #byLocale: Map<string, LocaleProgress>

  constructor(tasks: readonly Task[], reporter: Reporter) {
    const locales = [...groupBy(tasks, ({ target }) => target.locale)]
      .map(([locale, own]) => ({
        locale,
        total: sum(own, ({ messages }) => messages.length),
        translated: 0,
        failed: 0,
      }))
      .filter(({ total }) => total > 0)

    this.#reporter = reporter
    this.#byLocale = new Map(locales.map((own) => [own.locale, own]))
    this.progress = {
      units: { total: sum(locales, ({ total }) => total), translated: 0, failed: 0 },
      locales,
      files: { total: tasks.length, saved: 0, failed: 0 },
    }
    for (const own of locales) this.#moveBar(own)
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
