// Plays histories, and shortens one that fails to the steps that matter.
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Checkout, DiskCheckout } from './checkout.js'
import { type DriverFactory, inProcess } from './drivers.js'
import type { History, Observer } from './history.js'
import { MemoryCheckout } from './memory-checkout.js'
import { PublishingTeam } from './publishing-team.js'
import { Fault } from './rules.js'
import { Team } from './team.js'
import { changedLines, differences, type Files } from './tree.js'

/** Every write is flushed, which costs nothing in memory. */
const TEMPORARY = existsSync('/dev/shm') ? '/dev/shm' : tmpdir()

export class Player {
  readonly #folder = realpathSync(mkdtempSync(join(TEMPORARY, 'dragoman-histories-')))
  readonly #onDisk: DiskCheckout
  readonly #inMemory: Checkout

  constructor(readonly driverFor: DriverFactory = inProcess) {
    this.#onDisk = new DiskCheckout(join(this.#folder, 'project'), driverFor)

    const { workspace } = this.#onDisk.driver
    this.#inMemory = workspace ? new MemoryCheckout(this.#onDisk, workspace) : this.#onDisk
  }

  async faultOf(history: History, observe: Observer = () => {}): Promise<Fault | undefined> {
    const checkout = history.isOnDisk ? this.#onDisk : this.#inMemory
    const team = history.publishes
      ? new PublishingTeam(history, checkout, join(this.#folder, 'published'), this.driverFor, observe)
      : new Team(history, checkout, this.#folder, observe)

    return team.play().then(
      () => undefined,
      (error) => (error instanceof Fault ? error : new Fault('crash', error.stack)),
    )
  }

  /** Leaves out every step without which the same rule is still broken. */
  async shrink(history: History, { rule }: Fault) {
    let shortest = history

    for (const step of history.steps.toReversed()) {
      const shorter = { ...shortest, steps: shortest.steps.filter((other) => other !== step) }
      if ((await this.faultOf(shorter))?.rule === rule) shortest = shorter
    }
    return shortest
  }

  /** Each step with the lines that it changed, and then the fault. */
  async replay(history: History) {
    const lines = [`History ${history.seed} (${history.format.name}${history.publishes ? ', published' : ''})`]
    let last: Files = new Map()

    const fault = await this.faultOf(history, (title, { files }) => {
      lines.push(`== ${title}`)
      for (const path of differences(last, files).filter((own) => own !== 'L10N.md'))
        lines.push(`  ${path}`, ...changesIn(path, last.get(path), files.get(path)))
      last = new Map(files)
    })
    return [...lines, fault?.message ?? 'No fault.'].join('\n')
  }

  async close() {
    await this.#onDisk.driver.close()
    rmSync(this.#folder, { recursive: true, force: true })
  }
}

/** Order matters in a source or an output, so those are shown whole. */
function changesIn(path: string, before: string | undefined, after = '') {
  const withoutHeader = after.replace(/^msgid "".*?\n\n|^<\?xml.*?<body>|^<xliff.*?<body>/s, '')
  if (!path.startsWith('.dragoman/')) return [`    ${withoutHeader.replace(/\n\s*/g, ' ¶ ') || '(deleted)'}`]

  return changedLines(before, after)
}
