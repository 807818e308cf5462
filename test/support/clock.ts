import { setTimeout } from 'node:timers/promises'

/** A clock that a test can move, and on which every sleep is over at once. */
export function hurriedClock() {
  let skipped = 0

  return {
    now: () => Date.now() + skipped,
    advance(ms: number) {
      skipped += ms
    },
    async sleep(ms: number, signal?: AbortSignal) {
      const until = this.now() + ms
      await setTimeout(1)
      signal?.throwIfAborted()
      skipped += Math.max(0, until - this.now())
    },
  }
}
