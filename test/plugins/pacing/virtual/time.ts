import { setImmediate as settle } from 'node:timers/promises'
import { RankQueue } from '../../../../src/plugins/pacing/rank-queue.js'
import type { Clock } from '../../../../src/runtime/contracts/index.js'

/** A clock that jumps from one timer to the next. */
export class VirtualTime implements Clock {
  private time = 0
  private arrivals = 0
  private readonly timers = new RankQueue<{ rank: number; arrival: number; fire(): void }>()

  now() {
    return this.time
  }

  sleep(ms: number, signal?: AbortSignal) {
    return new Promise<void>((resolve, reject) => {
      signal?.throwIfAborted()
      const abort = () => reject(signal?.reason)
      const fire = () => {
        signal?.removeEventListener('abort', abort)
        resolve()
      }

      signal?.addEventListener('abort', abort)
      this.timers.push({ rank: this.time + ms, arrival: this.arrivals++, fire })
    })
  }

  /** Lets time pass until the work has settled. */
  async run<Result>(work: Promise<Result>) {
    let settled = false
    const stop = () => {
      settled = true
    }
    work.then(stop, stop)

    for (await settle(); !settled; await settle()) {
      const timer = this.timers.pop()
      if (!timer) throw new Error(`Stuck at ${this.time} ms, with no timer left`)

      this.time = timer.rank
      timer.fire()
    }
    return work
  }
}
