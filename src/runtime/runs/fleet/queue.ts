// The jobs on pg-boss. A job only says that a stored run needs attention: the run's status and lease decide who carries
// it out. So a job may be sent or delivered twice, and one that is lost is sent again.
import { hash } from 'node:crypto'
import PgBoss from 'pg-boss'
import * as z from 'zod'
import { UsageError } from '../../contracts/index.js'
import { fingerprint } from '../../core/digest.js'
import { toProblem } from '../../core/problems.js'
import type { Run } from '../../core/run/run.js'
import type { SqlServer } from '../../core/store/stores.js'
import type { Workspace } from '../../core/workspace.js'

const orderSchema = z.object({
  project: z.string(),
  /** The run that was asked for. */
  runId: z.string(),
  commit: z.string().regex(/^[0-9a-f]{40,64}$/),
  /** The project's folder in the repository. */
  folder: z.string(),
  /** In a job that starts a run: that part or continuation. */
  startId: z.string().optional(),
})

/** A run that workers see through to its end. */
export type Order = z.output<typeof orderSchema>

/** `start` begins a scheduled run. `watch` comes back until its order has ended, and finds what has died. */
export type Kind = 'start' | 'watch'

export interface QueueMessage {
  order: Order
  /** How often it has been handed out before. */
  retries: number
  done(): Promise<void>
  again(): Promise<void>
}

const CLEAN_UP = 'clean-up'
const HOURLY = '17 * * * *'
const MAINTENANCE_SECONDS = 10
/** A job is held only until its run is claimed, so it soon expires when a worker dies with it. */
const RETRIES = { retryLimit: 1_000_000, retryDelay: 1, expireInSeconds: 30 }

export function assertFleet({ env }: Workspace, what: string): void {
  if (env.DRAGOMAN_DATABASE_URL) return

  throw new UsageError('DATABASE_URL_MISSING', `${what} needs a PostgreSQL database.`, {
    hint: 'Set DRAGOMAN_DATABASE_URL to the same database here and on every worker.',
  })
}

/** A worker also keeps the queue itself in order, and runs its schedules. */
export async function openBoss(workspace: Workspace, role: 'client' | 'worker'): Promise<PgBoss> {
  const boss = new PgBoss({
    db: (await workspace.stores()).server as SqlServer as PgBoss.Db,
    schema: 'dragoman_queue',
    supervise: role === 'worker',
    schedule: role === 'worker',
    maintenanceIntervalSeconds: MAINTENANCE_SECONDS,
  })
  boss.on('error', (error) => {
    if (!workspace.signal.aborted) workspace.reporter.warn(`The queue failed: ${toProblem(error).message}`)
  })
  return boss.start()
}

export function closeBoss(boss: PgBoss): Promise<void> {
  return boss.stop({ graceful: false })
}

export async function scheduleCleanUp(boss: PgBoss): Promise<void> {
  await boss.createQueue(CLEAN_UP, { name: CLEAN_UP, policy: 'short' })
  await boss.schedule(CLEAN_UP, HOURLY)
}

export async function whenCleanUpIsDue(boss: PgBoss, cleanUp: () => Promise<unknown>): Promise<void> {
  for (const { id } of await boss.fetch(CLEAN_UP)) {
    await cleanUp()
    await boss.complete(CLEAN_UP, id)
  }
}

/** The jobs of one account for one repository. */
export class RepositoryQueue {
  readonly #boss: PgBoss
  readonly #names: Record<Kind, string>

  /** `repository` is from `canonicalRemote`. */
  constructor(boss: PgBoss, account: string, repository: string) {
    const name = fingerprint(account, repository)
    this.#boss = boss
    this.#names = { start: `start-${name}`, watch: `watch-${name}` }
  }

  /** Until someone has done this, jobs that are sent are dropped. */
  async create(): Promise<void> {
    for (const name of Object.values(this.#names)) await this.#boss.createQueue(name)
  }

  async watch(order: Order): Promise<void> {
    await this.#boss.insert([{ ...RETRIES, name: this.#names.watch, id: jobId(order.runId), data: order }])
  }

  /** Each starts when it is due: continuations first, and then in the order given. */
  async start(order: Order, scheduled: readonly Run[]): Promise<void> {
    if (scheduled.length === 0) return

    await this.#boss.insert(
      scheduled.map(({ id, dueAt, continuation }, index) => ({
        ...RETRIES,
        name: this.#names.start,
        id: jobId(id),
        data: { ...order, startId: id },
        startAfter: dueAt,
        retryBackoff: true,
        priority: continuation > 0 ? 1 : -index,
      })),
    )
  }

  async take(kind: Kind): Promise<QueueMessage | undefined> {
    const name = this.#names[kind]
    const [job] = await this.#boss.fetch(name, { includeMetadata: true })

    return (
      job && {
        order: orderSchema.parse(job.data),
        retries: job.retryCount,
        done: async () => void (await this.#boss.complete(name, job.id)),
        again: async () => void (await this.#boss.fail(name, job.id)),
      }
    )
  }
}

/** PostgreSQL takes 32 hexadecimal digits for a UUID. A second job with the same id is ignored. */
function jobId(runId: string): string {
  return hash('sha256', runId, 'hex').slice(0, 32)
}
