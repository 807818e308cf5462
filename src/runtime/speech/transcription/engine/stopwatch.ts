const TICK_MS = 250
/** A timer that is this late was not waiting for the processor: the process was stopped, or the machine slept. */
const SUSPENDED_AFTER_MS = 3000

/** Adds up the monotonic time that work takes, without the time for which it was suspended. */
export class Stopwatch {
  #ms = 0

  async time<Result>(work: () => Promise<Result>): Promise<Result> {
    let last = performance.now()
    const tick = (): void => {
      const now = performance.now()
      if (now - last < SUSPENDED_AFTER_MS) this.#ms += now - last
      last = now
    }

    const timer = setInterval(tick, TICK_MS).unref()
    try {
      return await work()
    } finally {
      clearInterval(timer)
      tick()
    }
  }

  /** The time since this was last asked, in whole milliseconds. */
  take(): number {
    const ms = Math.round(this.#ms)
    this.#ms = 0
    return ms
  }
}
