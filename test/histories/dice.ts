/** Seeded choices. Each step has dice of its own, so that it does much the same when a history is shortened. */
export class Dice {
  #state: number

  constructor(seed: number, step = 0) {
    this.#state = Math.imul(seed, 0x9e3779b1) ^ Math.imul(step + 1, 0x85ebca6b)
  }

  /** From 0 up to, but not including, `limit`. */
  below(limit: number) {
    this.#state = (this.#state + 0x6d2b79f5) | 0
    let mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad)
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)

    return ((mixed ^ (mixed >>> 15)) >>> 0) % Math.max(1, limit)
  }

  oneIn(times: number) {
    return this.below(times) === 0
  }

  pick<Item>(items: readonly Item[]): Item | undefined {
    return items[this.below(items.length)]
  }

  weighted<Name extends string>(weights: Record<Name, number>) {
    const names = Object.entries<number>(weights).flatMap(([name, weight]) => Array(weight).fill(name))
    return this.pick(names) as Name
  }
}
