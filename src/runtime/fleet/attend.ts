import { isActive } from '../runs/chain.js'
import type { RunHistory } from '../runs/history.js'
import type { Order, RepositoryQueue } from './queue.js'

/** Finds what has died, and queues whatever is scheduled. True when the order has ended. Anyone may do it at any time. */
export async function attend(history: RunHistory, queue: RepositoryQueue, order: Order): Promise<boolean> {
  await history.markDeadRuns()

  let run = await history.get(order.runId)
  while (run.nextId) run = await history.get(run.nextId)
  if (!isActive(run)) return true

  const runs = run.parts ? (await history.partsOf(run.id).list({ statuses: ['scheduled'] })).reverse() : [run]
  await queue.start(
    order,
    runs.filter(({ status }) => status === 'scheduled'),
  )
  return false
}
