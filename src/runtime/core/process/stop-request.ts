import { DragomanError, type ExitCode } from '../../contracts/index.js'

/** How long replies that are being paid for may still take. */
export const COLLECT_SECONDS = 5

/**
 * The reason of a signal when the process is asked to stop. Nothing new is sent, but replies that are on their way
 * are still collected. Any other reason, such as a cancellation or a lost lease, abandons them at once.
 */
export class StopRequest extends DragomanError {
  readonly #replies: Promise<unknown>[] = []
  readonly #urgent = new AbortController()
  /** Resolves when the replies are in, or are no longer waited for. */
  readonly collected: Promise<void>

  constructor(message: string, options: { exit: ExitCode; hint?: string }) {
    super('INTERRUPTED', message, options)

    this.collected = new Promise((resolve) => {
      setTimeout(resolve, COLLECT_SECONDS * 1000).unref()
      this.urgent.addEventListener('abort', () => resolve())
      // By then the signal's listeners have named their replies.
      queueMicrotask(() => Promise.allSettled(this.#replies).then(() => resolve()))
    })
  }

  /** Aborts when the process is asked a second time. Nothing is waited for after that. */
  get urgent(): AbortSignal {
    return this.#urgent.signal
  }

  get replyCount(): number {
    return this.#replies.length
  }

  /** For a listener of the signal that this aborts. */
  collect(replies: Iterable<Promise<unknown>>): void {
    this.#replies.push(...replies)
  }

  hurry(): void {
    this.#urgent.abort(this)
  }
}
