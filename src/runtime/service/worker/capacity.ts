// How much one worker takes on. It asks for the next run just before it would run out of requests to send, so that
// its requests never pause, and no sooner, so that it keeps no work from an idle worker.
import pLimit, { type LimitFunction } from 'p-limit'
import type { Pacer, PacingEntry } from '../../contracts/index.js'

export interface Limits {
  /** Requests at once, over all of the worker's runs. */
  concurrency: number
  /** Runs at once. */
  jobs: number
}

export interface CapacityShare {
  /** The same pacing, with the worker's own limit in front of it. */
  limited(entry: PacingEntry): PacingEntry
  leave(): void
}

export class Capacity {
  readonly #limits: Limits
  readonly #inTurn: LimitFunction
  readonly #places = new Set<{ isSending: boolean }>()

  constructor(limits: Limits) {
    this.#limits = limits
    // Not Bottleneck: it takes seconds to drop the thousands of requests that wait here when a run is stopped.
    this.#inTurn = pLimit(limits.concurrency)
  }

  /** A run with an embedded model never sends, and so keeps the processor to itself. */
  get hasRoom(): boolean {
    return (
      this.#places.size < this.#limits.jobs &&
      this.#inTurn.pendingCount <= this.#limits.concurrency &&
      [...this.#places].every(({ isSending }) => isSending)
    )
  }

  enter(): CapacityShare {
    const place = { isSending: false }
    this.#places.add(place)

    const limit = (pacer: Pacer): Pacer => ({
      attempt: (request, send) => {
        place.isSending = true
        return this.#inTurn(() => pacer.attempt(request, send))
      },
      backoffMs: (failures, error) => pacer.backoffMs(failures, error),
      successes: () => pacer.successes(),
      heldBackBy: () => pacer.heldBackBy(),
      close: () => pacer.close(),
    })

    return {
      limited: (entry) => ({
        name: entry.name,
        async load() {
          const plugin = await entry.load()
          return { createPacer: (options) => limit(plugin.createPacer(options)) }
        },
      }),
      leave: () => void this.#places.delete(place),
    }
  }
}
