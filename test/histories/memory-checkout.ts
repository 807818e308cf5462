// Most of what a small run costs is finding its files and recording it in the history. This checkout leaves both out:
// it plans, translates and delivers with the runtime's own code, into a map. What it cannot do so, it does on disk.
import { selectionSchema } from '../../src/runtime/core/run/run.js'
import type { Workspace } from '../../src/runtime/core/workspace.js'
import { channelsOf } from '../../src/runtime/project/channels.js'
import type { Destination } from '../../src/runtime/project/delivery/destination.js'
import { execute } from '../../src/runtime/project/execute.js'
import { findingsOf } from '../../src/runtime/project/planning/findings.js'
import { Inspector } from '../../src/runtime/project/planning/inspect.js'
import { inspectAll, makePlan } from '../../src/runtime/project/planning/plan.js'
import { type Prepared, prepareWorkingTree } from '../../src/runtime/project/prepare.js'
import { summaryOf } from '../../src/runtime/project/summary.js'
import { withNeighbours } from '../../src/runtime/project/targets/neighbours.js'
import { LOCKS_FOLDER } from '../../src/runtime/project/targets/target.js'
import { factsOf, unitsToReview, viewOf } from '../../src/runtime/runs/review/units.js'
import type { Checkout, DiskCheckout } from './checkout.js'
import type { Driver } from './drivers.js'
import type { TeamFormat } from './formats.js'
import { isStaged, type Tree } from './tree.js'

const NO_CACHE = { get: () => undefined, lastSettled: () => undefined, set: () => {}, releaseOffers: () => {} }

function destinationIn(files: Map<string, string>): Destination {
  return {
    read: (path) => (files.has(path) ? Buffer.from(files.get(path) as string) : undefined),
    list: (folder) => [...files.keys()].filter((path) => path.startsWith(`${folder}/`)).sort(),
    readEarlier: () => [],
    readDeletedLock: () => undefined,

    save(delivery) {
      for (const { archive, output, lock } of [delivery, ...(delivery.otherLocales ?? [])]) {
        for (const file of [archive, output]) if (file) files.set(file.path, file.bytes.toString())
        files.set(lock.path, lock.text)
      }
    },

    remove: (path) => void files.delete(path),
    finish: async () => undefined,
  }
}

export class MemoryCheckout implements Checkout {
  /** By the paths of the sources. */
  readonly #prepared = new Map<string, Prepared>()

  constructor(
    readonly disk: DiskCheckout,
    readonly workspace: Workspace,
  ) {}

  get root() {
    return this.disk.root
  }

  get driver() {
    return this.disk.driver
  }

  configFor(format: TeamFormat) {
    return this.disk.configFor(format)
  }

  async ask<Answer>(tree: Tree, question: (driver: Driver) => Promise<Answer>) {
    return (await this.apply(tree, question))[1]
  }

  async apply<Result>(tree: Tree, action: (driver: Driver) => Promise<Result>): Promise<[Tree, Result]> {
    let after = tree.with()
    const onDisk = async <Done>(work: (driver: Driver) => Promise<Done>) => {
      const [left, done] = await this.disk.apply(tree, work)
      after = left
      return done
    }

    // Only the working tree knows what a staged output means.
    const needsDisk = [...tree.files.keys()].some(isStaged)

    const result = await action({
      ...this.driver,
      translate: (options) =>
        options || needsDisk ? onDisk((driver) => driver.translate(options)) : this.#translate(after),
      review: (name, filter) => onDisk((driver) => driver.review(name, filter)),
      list: () => this.#list(tree),
      check: () => this.#check(tree),
    })
    return [after, result]
  }

  async #prepare(tree: Tree) {
    const { workspace } = this
    const { signal } = workspace
    const sources = tree.names.map(tree.sourcePath).join()
    const find = () => prepareWorkingTree(workspace, selectionSchema.parse({}), { readOnly: true, signal })
    const found = this.#prepared.get(sources) ?? (await this.disk.ask(tree, find))
    this.#prepared.set(sources, found)

    const destination = destinationIn(tree.files)
    const targets = withNeighbours(found.targets, () => destination.list(LOCKS_FOLDER))
    const inspector = new Inspector(destination, (await workspace.registry()).providers)

    return { ...found, targets, selected: targets, destination, inspector, findings: NO_CACHE, signal }
  }

  async #translate(tree: Tree) {
    const prepared = await this.#prepare(tree)
    const plan = await makePlan(prepared)
    if (plan.tasks.length === 0) return summaryOf(plan)

    const { summary, failures } = await execute(this.workspace, prepared, plan, {
      channels: channelsOf(prepared.targets, (await this.workspace.registry()).providers),
      findings: NO_CACHE,
      signal: prepared.signal,
      exclusively: (_, work) => work(async () => {}),
      download: false,
    })
    if (failures.length > 0) throw failures[0]
    return summary
  }

  async #inspect(tree: Tree) {
    const prepared = await this.#prepare(tree)
    return inspectAll(prepared, prepared.targets, [])
  }

  async #list(tree: Tree) {
    const aligned = (await this.#inspect(tree)).filter(({ reading }) => !reading.doubt)
    return aligned.flatMap((own) => unitsToReview(own).map((unit) => viewOf(own.target, factsOf(own.target, unit))))
  }

  async #check(tree: Tree) {
    const inspections = await this.#inspect(tree)
    for (const { target, reading } of inspections) await target.syntax.load(reading.units)

    const findings = inspections.map(findingsOf)
    const flagged = findings.reduce((sum, { tally }) => sum + tally.flagged, 0)
    return { passed: findings.every(({ problems }) => problems.pending.length === 0), coverage: [{ flagged }] }
  }
}
