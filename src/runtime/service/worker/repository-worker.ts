// A worker's work for one repository.
import type { Problem } from '../../contracts/index.js'
import { resolveInside } from '../../core/files/inside.js'
import { toProblem } from '../../core/problems.js'
import type { Run, RunStatus } from '../../core/run/run.js'
import type { SharedStores } from '../../core/store/stores.js'
import { Workspace, type WorkspaceOptions } from '../../core/workspace.js'
import { DEFAULT_BRANCHES } from '../../publishing/known-branch.js'
import { dispatch } from '../../runs/fleet/dispatch.js'
import type { Order, QueueMessage, RepositoryQueue } from '../../runs/fleet/queue.js'
import { RunHistory } from '../../runs/history.js'
import { performRun } from '../../runs/perform-run.js'
import type { CapacityShare } from './capacity.js'
import { Clone } from './clones.js'

export interface RepositoryWorkerContext {
  workspace: Workspace
  stores: SharedStores
  account: string
  queue: RepositoryQueue
  url: string
  /** For its clones. */
  folder: string
}

export interface WorkerOutcome {
  runId: string
  locales: string[]
  status: RunStatus
  translated: number
  problems: Problem[]
}

/** A checkout that fails is tried this many more times, by any worker and over about a minute. */
const CHECKOUT_RETRIES = 5

/** All of a worker's runs use its one connection. */
class CloneWorkspace extends Workspace {
  readonly #stores: SharedStores

  constructor(options: WorkspaceOptions, stores: SharedStores) {
    super(options)
    this.#stores = stores
  }

  override async stores(): Promise<SharedStores> {
    return this.#stores
  }
}

export class RepositoryWorker {
  readonly queue: RepositoryQueue
  readonly #context: RepositoryWorkerContext
  readonly #idle: Clone[] = []

  constructor(context: RepositoryWorkerContext) {
    this.#context = context
    this.queue = context.queue
  }

  async watch({ order, done, again }: QueueMessage): Promise<void> {
    await ((await dispatch(this.#historyOf(order), this.queue, order)) ? done() : again())
  }

  /** Undefined when the run is not this worker's to carry out after all. */
  async start(delivery: QueueMessage, place: CapacityShare): Promise<WorkerOutcome | undefined> {
    const { workspace, folder, url } = this.#context
    const { order } = delivery
    const project = this.#historyOf(order)
    const history = (await project.get(order.runId)).parts ? project.partsOf(order.runId) : project

    const scheduled = await history.get(order.startId ?? '')
    if (scheduled.status !== 'scheduled') return void (await delivery.done())

    const clone = this.#idle.pop() ?? new Clone(workspace, folder, url)
    try {
      const ended = await this.#carryOut(delivery, history, scheduled, clone, place)
      await dispatch(project, this.queue, order)
      return ended && outcomeOf(order, await history.get(scheduled.id))
    } finally {
      this.#idle.push(clone)
    }
  }

  async #carryOut(
    { order, retries, done, again }: QueueMessage,
    history: RunHistory,
    scheduled: Run,
    clone: Clone,
    place: CapacityShare,
  ): Promise<true | undefined> {
    const { signal, reporter } = this.#context.workspace
    const { selection } = scheduled
    const opened = await clone
      .checkOut(order.commit, selection.branches?.remote ?? DEFAULT_BRANCHES.remote)
      .then((top) => this.#workspaceIn(resolveInside(top, order.folder), clone, order, place))
      .catch(toProblem)

    if (signal.aborted || (!(opened instanceof Workspace) && retries < CHECKOUT_RETRIES)) {
      if (!signal.aborted) reporter.warn(`Run ${order.runId}: ${(opened as Problem).message}`)
      return void (await again())
    }

    // The worker that claimed the run may die before it starts it, so the queue keeps the entry until then.
    const owned = await history.claim(scheduled)
    if (!owned) return void (await again())

    // From here on the run's lease, not the queue, says who has the work.
    await done()
    if (opened instanceof Workspace) {
      await performRun(opened, history, owned, { download: true, continueAfterStop: true }).finally(() =>
        opened.close(),
      )
    } else {
      await history.end(owned, { status: 'failed', reason: opened, selection }).finally(() => owned.lease.release())
    }
    return true
  }

  #workspaceIn(cwd: string, clone: Clone, { runId }: Order, place: CapacityShare): Workspace {
    const { workspace, stores } = this.#context
    const { env, signal, clock, random, reporter } = workspace
    const registry = workspace.builtinRegistry()

    return new CloneWorkspace(
      {
        cwd,
        env: { ...env, DRAGOMAN_STATE_DIR: clone.stateDirectory },
        plugins: [{ ...registry, pacing: registry.pacing.map(place.limited) }],
        reporter: {
          // Runs side by side would write over each other's bars.
          progress() {},
          info: (message) => reporter.info(`Run ${runId}: ${message}`),
          warn: (message) => reporter.warn(`Run ${runId}: ${message}`),
        },
        signal,
        clock,
        random,
      },
      stores,
    )
  }

  #historyOf({ project }: Order): RunHistory {
    return new RunHistory(this.#context.stores, { account: this.#context.account, project })
  }
}

function outcomeOf({ runId }: Order, { selection, status, summary, reason }: Run): WorkerOutcome {
  const problems = [...(summary?.problems ?? []), ...(reason ? [reason] : [])]
  return { runId, locales: selection.locales, status, translated: summary?.units.translated ?? 0, problems }
}
