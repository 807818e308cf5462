export interface Ranked {
  rank: number
  /** Decides between equal ranks. */
  arrival: number
}

function precedes(a: Ranked, b: Ranked): boolean {
  return a.rank === b.rank ? a.arrival < b.arrival : a.rank < b.rank
}

/** A binary heap: lowest rank first. */
export class RankQueue<Item extends Ranked> {
  private readonly items: Item[] = []

  push(item: Item): void {
    let index = this.items.length

    while (index > 0) {
      const parentIndex = (index - 1) >> 1
      const parent = this.items[parentIndex] as Item
      if (!precedes(item, parent)) break

      this.items[index] = parent
      index = parentIndex
    }
    this.items[index] = item
  }

  pop(): Item | undefined {
    const [first] = this.items
    const last = this.items.pop()
    if (!last || last === first) return first

    let index = 0
    for (;;) {
      const left = this.items[2 * index + 1]
      const right = this.items[2 * index + 2]
      const child = left && right && precedes(right, left) ? right : left
      if (!child || !precedes(child, last)) break

      this.items[index] = child
      index = 2 * index + (child === left ? 1 : 2)
    }
    this.items[index] = last
    return first
  }
}
