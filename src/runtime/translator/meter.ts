import { DragomanError, type ProviderSettings, type Usage } from '../contracts/index.js'
import type { Summary } from '../core/run/run.js'

/** Counts what a run spends, across its models, and holds it to its budget. */
export class Meter {
  readonly usage: Summary['usage'] = { requests: 0, strings: 0, inputTokens: 0, outputTokens: 0 }
  /** How many strings were rejected or doubted. */
  askedAgain = 0
  readonly #maxTokens: number
  #reserved = 0

  constructor(maxTokens = Number.POSITIVE_INFINITY) {
    this.#maxTokens = maxTokens
  }

  /** Sets tokens aside for a request in flight, or throws if they would pass the budget. Returns their release. */
  reserve(tokens: number): () => void {
    if (this.usage.inputTokens + this.usage.outputTokens + this.#reserved + tokens > this.#maxTokens) {
      throw new DragomanError('TOKEN_BUDGET_REACHED', `The budget of ${this.#maxTokens} tokens is spent.`, {
        hint: 'Finished work is saved. Run again to go on.',
      })
    }

    this.#reserved += tokens
    return () => {
      this.#reserved -= tokens
    }
  }

  record(strings: number, { inputTokens, outputTokens, characters }: Usage, price: ProviderSettings['price']): void {
    this.usage.requests++
    this.usage.strings += strings
    this.usage.inputTokens += inputTokens
    this.usage.outputTokens += outputTokens
    if (characters) this.usage.characters = (this.usage.characters ?? 0) + characters
    if (price) this.usage.cost = (this.usage.cost ?? 0) + costOf({ inputTokens, outputTokens }, price)
  }
}

export function costOf({ inputTokens, outputTokens }: Usage, price: NonNullable<ProviderSettings['price']>): number {
  return (inputTokens * price.input + outputTokens * price.output) / 1_000_000
}
