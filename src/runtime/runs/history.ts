// The stored runs of one project, and the changes of state that they go through.
import { UsageError } from '../contracts/index.js'
import type { StoredHoldup } from '../core/holdups.js'
import { type Lease, Leases } from '../core/lease.js'
import type { Run, RunStatus, Selection } from '../core/run/run.js'
import { scopeOf } from '../core/run/scope.js'
import type { Scope, SharedStores } from '../core/store/stores.js'
import type { Workspace } from '../core/workspace.js'
import { continuationOf, continuedBy, covers, finishedAt, firstRun, isActive, isoTime, newRunId } from './chain.js'
import { combineParts } from './parts.js'

/** A run that this process has the right to carry out. */
export interface OwnedRun {
  run: Run
  lease: Lease
}

export type Ending = Pick<Run, 'status' | 'reason' | 'summary' | 'selection'> & {
  /** Asks for a continuation. */
  continues?: { hintMs?: number } | 'died'
}

export class RunHistory {
  readonly leases = new Leases(() => this.stores.leases)

  constructor(
    readonly stores: SharedStores,
    readonly scope: Scope,
    /** Set in the history of a distributed run's parts: that run, and the project's history. */
    readonly parent?: { id: string; history: RunHistory },
  ) {}

  static async open(workspace: Workspace): Promise<RunHistory> {
    return new RunHistory(await workspace.stores(), await scopeOf(workspace))
  }

  /** A distributed run's parts have a history of their own, in which only workers look for work. */
  partsOf(id: string): RunHistory {
    const scope = { ...this.scope, project: `${this.scope.project}/${id}` }
    return new RunHistory(this.stores, scope, { id, history: this })
  }

  /** The project's runs that workers are sharing. */
  async distributed(): Promise<Run[]> {
    return (await this.list({ statuses: ['running'] })).filter(({ parts }) => parts)
  }

  async current(id: string): Promise<Run> {
    return this.withParts(await this.get(id))
  }

  /** A run, with what its parts have done so far if workers are sharing it. */
  async withParts(run: Run): Promise<Run> {
    return run.parts && run.status === 'running' ? combineParts(run, await this.partsOf(run.id).list()) : run
  }

  list(filter: { statuses?: readonly RunStatus[]; limit?: number } = {}): Promise<Run[]> {
    return this.stores.runs.list(this.scope, filter)
  }

  async get(id: string): Promise<Run> {
    const run = await this.stores.runs.get(this.scope, id)
    if (!run) throw runNotFound(id)
    return run
  }

  /** Records a new run. It takes the place of the scheduled ones whose work it includes. */
  async begin(selection: Selection): Promise<OwnedRun> {
    await this.markDeadRuns()
    const run = firstRun(newRunId(), selection, await this.stores.now())
    // The lease comes first, so that no running run is ever seen without one.
    const lease = (await this.leases.tryAcquire(leaseName(run))) as Lease
    await this.stores.runs.insert(this.scope, run)

    for (const scheduled of await this.list({ statuses: ['scheduled'] })) {
      if (covers(selection, scheduled.selection)) await this.#close(scheduled, 'superseded', ['scheduled'])
    }
    for (const earlier of await this.distributed()) {
      const parts = this.partsOf(earlier.id)
      for (const waiting of await parts.list({ statuses: ['scheduled'] })) {
        if (covers(selection, waiting.selection)) await parts.#close(waiting, 'superseded', ['scheduled'])
      }
    }
    return { run, lease }
  }

  /** Starts a continuation. Undefined when someone else has, or when a later run that is still active wins over it. */
  async claim(scheduled: Run): Promise<OwnedRun | undefined> {
    if (await this.#hasActiveSuccessor(scheduled)) {
      await this.#close(scheduled, 'superseded', ['scheduled'])
      return undefined
    }

    const lease = await this.leases.tryAcquire(leaseName(scheduled))
    if (!lease) return undefined

    const run: Run = {
      ...scheduled,
      status: 'running',
      startedAt: isoTime(await this.stores.now()),
      waiting: undefined,
    }
    if (await this.stores.runs.update(this.scope, { run, from: ['scheduled'], fence: lease })) return { run, lease }

    await lease.release()
    return undefined
  }

  /** Records how a run ended, with its continuation if it earns one, and returns it as stored. */
  async end({ run, lease }: { run: Run; lease?: Lease }, { continues, ...ending }: Ending): Promise<Run> {
    const now = await this.stores.now()
    const finished: Run = { ...finishedAt(run, now), ...ending }
    const continuation = continues && continuationOf(finished, newRunId(), now, continues)
    const ended = continuation ? continuedBy(finished, continuation) : finished
    if (await this.stores.runs.update(this.scope, { run: ended, from: ['running'], continuation, fence: lease }))
      return ended

    // It was cancelled meanwhile. What it did until then still belongs in the history.
    if (lease)
      await this.stores.runs.update(this.scope, {
        run: { ...finished, status: 'cancelled' },
        from: ['cancelled'],
        fence: lease,
      })
    return this.get(run.id)
  }

  /** Records why a continuation that is due cannot start. */
  async holdBack(scheduled: Run, waiting: StoredHoldup): Promise<void> {
    await this.stores.runs.update(this.scope, { run: { ...scheduled, waiting }, from: ['scheduled'] })
  }

  /** Finds the runs whose process has died, and schedules their continuations. */
  async markDeadRuns(): Promise<void> {
    for (const run of await this.list({ statuses: ['running'] })) {
      // A distributed run has no process of its own.
      if (run.parts) await this.#review(run)
      if (run.parts || (await this.leases.isHeld(leaseName(run)))) continue

      // Taking the lease fences out an owner that was only frozen.
      await using lease = await this.leases.tryAcquire(leaseName(run))
      if (!lease) continue

      const reason = { code: 'RUN_DIED', message: 'Its process ended without finishing.' }
      const current = await this.get(run.id)
      if (current.status === 'running' && !current.parts)
        await this.end(
          { run: current, lease },
          { status: 'interrupted', selection: current.selection, reason, continues: 'died' },
        )
    }
  }

  /** Ends the chain that a run belongs to, and returns its last run. */
  async cancel(id: string): Promise<Run> {
    for (let run = await this.get(id); ; run = await this.get(run.nextId ?? run.id)) {
      if (run.parts && run.status === 'running') await this.#cancelParts(run)
      else if (isActive(run)) await this.#close(run, 'cancelled', [run.status])
      else if (!run.nextId) return run
    }
  }

  async #cancelParts(run: Run): Promise<void> {
    const parts = this.partsOf(run.id)
    for (const { id } of await parts.list({ statuses: ['scheduled', 'running'] })) await parts.cancel(id)
    await this.#review(run)
  }

  /** Ends a distributed run once all its parts have ended. */
  async #review(run: Run): Promise<void> {
    const parts = this.partsOf(run.id)
    await parts.markDeadRuns()
    if ((await parts.list({ statuses: ['scheduled', 'running'], limit: 1 })).length > 0) return

    const combined = combineParts(run, await parts.list())
    await this.#close(combined, combined.status, ['running'])
  }

  async #hasActiveSuccessor(scheduled: Run): Promise<boolean> {
    const { createdAt } = await this.#firstOf(scheduled)

    for (const other of await this.list({ statuses: ['running', 'scheduled'] })) {
      if (other.id === scheduled.id || !covers(other.selection, scheduled.selection)) continue
      if ((await this.#firstOf(other)).createdAt > createdAt) return true
    }
    return false
  }

  async #firstOf(run: Run): Promise<Run> {
    return run.previousId ? this.#firstOf(await this.get(run.previousId)) : run
  }

  async #close(run: Run, status: RunStatus, from: readonly RunStatus[]): Promise<void> {
    await this.stores.runs.update(this.scope, {
      run: { ...finishedAt(run, await this.stores.now()), status },
      from,
    })
  }
}

export function runNotFound(id: string): UsageError {
  return new UsageError('RUN_NOT_FOUND', `There is no run ${id}.`, {
    hint: '`dragoman runs list` shows the runs of this project.',
  })
}

function leaseName({ id }: Run): string {
  return `run ${id}`
}
