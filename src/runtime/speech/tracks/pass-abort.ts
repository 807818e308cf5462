import { setMaxListeners } from 'node:events'

/** A reply that is on its way has been paid for. But a provider that hangs must not hold up the next pass. */
const LAST_REPLIES_MS = 5000

/**
 * Aborts a pass's requests. It follows its sources by listeners, since `AbortSignal.any` leaves a record in each source
 * for good on Node 20, and a service runs passes without end.
 */
export class PassAbort {
  readonly #controller = new AbortController()
  readonly signal = this.#controller.signal

  readonly #onSourceAbort = ({ target }: Event): void => this.now((target as AbortSignal).reason)
  #timer: NodeJS.Timeout | undefined

  constructor(private readonly sources: readonly AbortSignal[]) {
    setMaxListeners(0, this.signal)

    for (const source of sources) {
      if (source.aborted) this.now(source.reason)
      source.addEventListener('abort', this.#onSourceAbort)
    }
  }

  now(reason: unknown): void {
    this.#controller.abort(reason)
  }

  afterLastReplies(reason: unknown): void {
    this.#timer ??= setTimeout(() => this.now(reason), LAST_REPLIES_MS).unref()
  }

  close(): void {
    clearTimeout(this.#timer)
    for (const source of this.sources) source.removeEventListener('abort', this.#onSourceAbort)
  }
}
