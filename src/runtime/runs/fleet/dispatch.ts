import { groupBy } from '../../core/collections.js'
import type { Run } from '../../core/run/run.js'
import { isActive } from '../chain.js'
import type { RunHistory } from '../history.js'
import type { Order, RepositoryQueue } from './queue.js'

/** Finds what has died, and queues whatever is scheduled. True when the order has ended. Anyone may do it at any time. */
export async function dispatch(history: RunHistory, queue: RepositoryQueue, order: Order): Promise<boolean> {
  await history.markDeadRuns()

  const run = await lastOfChain(history, order.runId)
  if (!isActive(run)) return true

  const runs = run.parts ? await readyParts(history.partsOf(run.id), run.parts) : [run]
  await queue.start(
    order,
    runs.filter(({ status }) => status === 'scheduled'),
  )
  return false
}

async function lastOfChain(history: RunHistory, id: string): Promise<Run> {
  const run = await history.get(id)
  return run.nextId ? lastOfChain(history, run.nextId) : run
}

/** The scheduled parts, oldest first, without those that wait for a part that has not ended. */
async function readyParts(history: RunHistory, parts: NonNullable<Run['parts']>): Promise<Run[]> {
  const waiting = new Set<string>()

  for (const [leader, followers] of groupBy(parts, ({ after }) => after)) {
    if (leader && isActive(await lastOfChain(history, leader))) for (const { id } of followers) waiting.add(id)
  }
  return (await history.list({ statuses: ['scheduled'] })).reverse().filter(({ id }) => !waiting.has(id))
}
