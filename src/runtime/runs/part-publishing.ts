// Parts that pushed as they went would spend their time losing races to each other. So each publishes once, at its
// end and in its turn. Its checkpoints keep its work until then.
import type { Destination } from '../project/delivery/destination.js'
import type { Claims } from './claims.js'
import type { RunHistory } from './history.js'

/** Holds the destination's publishing back, and returns what to call in place of its `finish`. */
export function publishOnce(
  destination: Destination,
  claims: Claims,
  parts: RunHistory,
  partId: string,
): Destination['finish'] {
  destination.publishAsPart?.({
    id: parts.scope.project,
    partId,
    stores: parts.stores,
    unfinishedParts: () => parts.list({ statuses: ['scheduled', 'running'] }),
    endedParts: async () =>
      (await parts.list()).flatMap(({ summary, nextId }) => (summary && !nextId ? [summary] : [])),
  })

  return async (summary) => {
    // A part whose offer fails pushes its own files.
    await destination.offerToOtherParts?.().catch(() => {})
    // A push is safe out of turn too, so a part that is being stopped does not wait.
    await using turn = await claims.turnToPublish().catch(() => undefined)

    // This only saves a push that would be refused. `finish` meets any lasting failure again, and reports it.
    if (turn) await destination.refresh?.().catch(() => {})
    return await destination.finish(summary)
  }
}
