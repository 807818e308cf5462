// A worker: takes the queued runs of its repositories until it is asked to stop.
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type PgBoss from 'pg-boss'
import { toProblem } from '../../core/problems.js'
import { accountOf, canonicalRemote } from '../../core/run/scope.js'
import type { Workspace } from '../../core/workspace.js'
import {
  assertFleet,
  closeBoss,
  openBoss,
  type QueueMessage,
  RepositoryQueue,
  scheduleCleanUp,
  whenCleanUpIsDue,
} from '../../runs/fleet/queue.js'
import { cleanUp } from '../clean-up.js'
import { Capacity, type Limits } from './capacity.js'
import { contact, makeClonesFolder, removeFolder } from './clones.js'
import { RepositoryWorker, type WorkerOutcome } from './repository-worker.js'

export interface WorkerOptions extends Limits {
  /** Addresses, as git takes them. */
  repositories: readonly string[]
  onOutcome(outcome: WorkerOutcome): void
}

const PAUSES_MS = { whileFull: 20, start: 80, watch: 1000, cleanUp: 5000 }

export async function work(workspace: Workspace, options: WorkerOptions): Promise<void> {
  assertFleet(workspace, 'A worker')
  const boss = await openBoss(workspace, 'worker')
  let folder: string | undefined

  try {
    folder = makeClonesFolder(workspace)
    const workers = await openRepositories(workspace, boss, options.repositories, folder)
    await scheduleCleanUp(boss)
    workspace.reporter.info(`Taking work for ${[...workers.keys()].join(', ')}.`)

    await Promise.all([
      startRuns(workspace, [...workers.values()], options),
      repeat(workspace, PAUSES_MS.watch, () => watchRuns(workers.values())),
      repeat(workspace, PAUSES_MS.cleanUp, () => whenCleanUpIsDue(boss, () => cleanUp(workspace))),
    ])
  } finally {
    await closeBoss(boss)
    if (folder) removeFolder(folder)
  }
}

async function openRepositories(
  workspace: Workspace,
  boss: PgBoss,
  addresses: readonly string[],
  folder: string,
): Promise<Map<string, RepositoryWorker>> {
  const stores = await workspace.stores()
  const account = accountOf(workspace.env)
  const workers = new Map<string, RepositoryWorker>()

  for (const address of addresses) {
    const path = resolve(workspace.cwd, address)
    const url = existsSync(path) ? path : address
    // Otherwise a mistyped address would only ever look like a repository with nothing to do.
    await contact(workspace, folder, url, [['ls-remote'], 'HEAD'])

    const repository = canonicalRemote(url, workspace.cwd)
    const queue = new RepositoryQueue(boss, account, repository)
    await queue.create()
    workers.set(repository, new RepositoryWorker({ workspace, stores, account, queue, url, folder }))
  }
  return workers
}

async function startRuns(workspace: Workspace, workers: RepositoryWorker[], options: WorkerOptions): Promise<void> {
  const capacity = new Capacity(options)
  const running = new Set<Promise<unknown>>()

  function launch(worker: RepositoryWorker, delivery: QueueMessage): void {
    const place = capacity.enter()
    const run = worker
      .start(delivery, place)
      .then((outcome) => outcome && options.onOutcome(outcome))
      .catch((error) => report(workspace, error, `Run ${delivery.order.runId}: `))
      .finally(() => {
        place.leave()
        running.delete(run)
      })
    running.add(run)
  }

  await repeat(workspace, PAUSES_MS.whileFull, async () => {
    if (!capacity.hasRoom) return

    for (const worker of [...workers]) {
      // Repositories take turns.
      workers.push(workers.shift() as RepositoryWorker)
      const delivery = await worker.queue.take('start')
      if (delivery) return launch(worker, delivery)
    }
    await workspace.clock.sleep(PAUSES_MS.start, workspace.signal)
  })
  await Promise.all(running)
}

async function watchRuns(workers: Iterable<RepositoryWorker>): Promise<void> {
  for (const worker of workers) {
    for (let entry = await worker.queue.take('watch'); entry; entry = await worker.queue.take('watch'))
      await worker.watch(entry)
  }
}

/** A step that fails does not end the worker: its entry in the queue expires, and is delivered again. */
async function repeat(workspace: Workspace, pauseMs: number, step: () => Promise<void>): Promise<void> {
  const { clock, signal } = workspace

  while (!signal.aborted) {
    await step().catch((error) => report(workspace, error))
    await clock.sleep(pauseMs, signal).catch(() => {})
  }
}

async function report(workspace: Workspace, error: unknown, prefix = ''): Promise<void> {
  const { redact } = await workspace.secrets()
  if (!workspace.signal.aborted) workspace.reporter.warn(prefix + redact(toProblem(error).message))
}
