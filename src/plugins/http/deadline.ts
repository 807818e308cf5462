/** A longer delay would make `setTimeout` fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1

/** One listener on a caller's signal serves all of its requests, of which there may be hundreds at once. */
const followers = new WeakMap<AbortSignal, Set<AbortController>>()

function followersOf(signal: AbortSignal): Set<AbortController> {
  const known = followers.get(signal)
  if (known) return known

  const controllers = new Set<AbortController>()
  followers.set(signal, controllers)
  signal.addEventListener('abort', () => {
    for (const controller of controllers) controller.abort(signal.reason)
  })
  return controllers
}

/** A signal that aborts with the caller's, or when time is up. */
export class Deadline {
  readonly #controller = new AbortController()
  readonly #siblings: Set<AbortController>
  readonly #timer: NodeJS.Timeout
  readonly signal = this.#controller.signal

  constructor(caller: AbortSignal, ms: number, late: () => Error) {
    caller.throwIfAborted()
    this.#siblings = followersOf(caller).add(this.#controller)
    this.#timer = setTimeout(() => this.#controller.abort(late()), Math.min(ms, LONGEST_TIMER_MS)).unref()
  }

  /** undici heeds a signal only once it has a connection, so the wait for one is cut short here. */
  race<Result>(work: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.signal.onabort = () => reject(this.signal.reason)
      work.then(resolve, reject)
    })
  }

  release(): void {
    clearTimeout(this.#timer)
    this.#siblings.delete(this.#controller)
  }
}
