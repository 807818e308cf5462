/** The calls that a server has begun. It waits for them before the database is closed. */
export class UnderWay {
  readonly #calls = new Set<Promise<unknown>>()

  track<Result>(call: Promise<Result>): Promise<Result> {
    this.#calls.add(call)
    return call.finally(() => this.#calls.delete(call))
  }

  async settled(): Promise<void> {
    while (this.#calls.size > 0) await Promise.allSettled(this.#calls)
  }
}
