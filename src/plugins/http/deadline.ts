/** A longer delay would make `setTimeout` fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1

/** One listener on a caller's signal serves all of its requests, of which there may be hundreds at once. */
const followers = new WeakMap<AbortSignal, Set<AbortController>>()

function abortFollowers(this: AbortSignal): void {
  for (const controller of followers.get(this) ?? []) controller.abort(this.reason)
}

function follow(signal: AbortSignal, controller: AbortController): void {
  const controllers = followers.get(signal) ?? new Set()
  if (controllers.size === 0) signal.addEventListener('abort', abortFollowers)
  followers.set(signal, controllers.add(controller))
}

/** Node never frees a signal from `AbortSignal.any` that still has a listener. */
function unfollow(signal: AbortSignal, controller: AbortController): void {
  const controllers = followers.get(signal)
  controllers?.delete(controller)
  if (controllers?.size === 0) signal.removeEventListener('abort', abortFollowers)
}

/** A signal that aborts with the caller's, or when time is up. */
export class Deadline {
  readonly #controller = new AbortController()
  readonly #caller: AbortSignal
  readonly #timer: NodeJS.Timeout
  readonly signal = this.#controller.signal

  constructor(caller: AbortSignal, ms: number, late: () => Error) {
    caller.throwIfAborted()
    this.#caller = caller
    follow(caller, this.#controller)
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
    unfollow(this.#caller, this.#controller)
  }
}
