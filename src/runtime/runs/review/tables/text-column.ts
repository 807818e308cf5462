/** Texts by row, kept as one string. That takes little more memory than their characters, and is searched in one pass. */
export class TextColumn {
  readonly #joined: string
  /** One more than there are rows. */
  readonly #starts: Uint32Array

  constructor(texts: readonly string[]) {
    this.#joined = [...texts, ''].join('\0')
    this.#starts = new Uint32Array(texts.length + 1)

    let start = 0
    for (const [row, text] of texts.entries()) {
      start += text.length + 1
      this.#starts[row + 1] = start
    }
  }

  get length(): number {
    return this.#starts.length - 1
  }

  at(row: number): string {
    return this.#joined.slice(this.#startOf(row), this.#startOf(row + 1) - 1)
  }

  equals(other: TextColumn): boolean {
    return this.#joined === other.#joined && this.#starts.every((start, row) => start === other.#starts[row])
  }

  /** Sets 1 in `found` for each row that has the pattern, which needs the `g` flag. */
  search(pattern: RegExp, found: Uint8Array = new Uint8Array(this.length)): Uint8Array {
    const starts = this.#starts
    pattern.lastIndex = 0

    for (let row = 0; row < found.length && pattern.test(this.#joined); row++) {
      while ((starts[row + 1] as number) < pattern.lastIndex) row++
      found[row] = 1
      pattern.lastIndex = starts[row + 1] as number
    }
    return found
  }

  #startOf(row: number): number {
    return this.#starts[row] as number
  }
}
