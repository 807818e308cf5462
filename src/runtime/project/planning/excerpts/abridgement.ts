// A file's text with runs of blocks cut out, and the way back to the whole.
import type { Block } from '../../../contracts/index.js'

/** Neighbouring blocks that were cut out together. */
interface Cut {
  text: string
  lineBreaks: number
  /** Those in the text, nested ones too. Their offsets count from `origin`. */
  blocks: readonly Block[]
  origin: number
}

/** Where a cut belongs in the abridged text. */
interface Hole {
  at: number
  cut: Cut
}

export class Abridgement {
  private constructor(
    readonly text: string,
    private readonly holes: readonly Hole[],
  ) {}

  static of(whole: string, blocks: readonly Block[], isCut: (block: Block) => boolean): Abridgement {
    const runs: { start: number; end: number; blocks: Block[] }[] = []

    for (const block of blocks) {
      const run = runs.at(-1)

      if (run && block.start < run.end) run.blocks.push(block)
      else if (!isCut(block)) continue
      else if (run?.end !== block.start) runs.push({ start: block.start, end: block.end, blocks: [block] })
      else {
        run.end = block.end
        run.blocks.push(block)
      }
    }

    let text = ''
    let offset = 0
    const holes = runs.map(({ start, end, blocks: own }): Hole => {
      const cut = whole.slice(start, end)

      text += whole.slice(offset, start)
      offset = end
      return { at: text.length, cut: { text: cut, lineBreaks: lineBreaksIn(cut), blocks: own, origin: start } }
    })
    return new Abridgement(text + whole.slice(offset), holes)
  }

  /**
   * The same cuts in an edited text, each before the block that it stood before. `before` and `after` are the blocks of
   * the two texts. Undefined if such a block is gone.
   */
  edited(text: string, before: readonly Block[], after: readonly Block[]): Abridgement | undefined {
    const holes: Hole[] = []

    for (const { at, cut } of this.holes) {
      const next = before.find(({ start }) => start === at)
      const [was, now] = [before, after].map((blocks) => blocks.filter(({ name }) => name === next?.name))
      const moved = next && was?.length === now?.length ? now?.[was?.indexOf(next) ?? 0] : undefined
      if (!moved || moved.start < (holes.at(-1)?.at ?? 0)) return undefined

      holes.push({ at: moved.start, cut })
    }
    return new Abridgement(text, holes)
  }

  wholeText(): string {
    const pieces = this.holes.flatMap(({ at, cut }, index) => [
      this.text.slice(this.holes[index - 1]?.at ?? 0, at),
      cut.text,
    ])
    return pieces.join('') + this.text.slice(this.holes.at(-1)?.at ?? 0)
  }

  /** The whole text's blocks, given those of the abridged one. */
  wholeBlocks(kept: readonly Block[]): Block[] {
    const blocks: Block[] = []
    const holes = [...this.holes]
    let shift = 0

    for (const block of kept) {
      if (holes[0] && holes[0].at <= block.start) {
        const { at, cut } = holes.shift() as Hole
        for (const own of cut.blocks) blocks.push(moved(own, at + shift - cut.origin))
        shift += cut.text.length
      }

      const inside = holes.reduce((length, { at, cut }) => length + (at < block.end ? cut.text.length : 0), 0)
      blocks.push({ ...moved(block, shift), end: block.end + shift + inside })
    }
    return blocks
  }

  /** Returns a function from a line of the abridged text to the same line of the whole. */
  lineFinder(): (line: number) => number {
    const gaps = this.holes.map(({ at, cut }) => ({ line: 1 + lineBreaksIn(this.text.slice(0, at)), cut }))
    return (line) => gaps.reduce((whole, gap) => whole + (gap.line <= line ? gap.cut.lineBreaks : 0), line)
  }
}

function moved({ name, start, end, stays }: Block, shift: number): Block {
  return { name, start: start + shift, end: end + shift, stays }
}

function lineBreaksIn(text: string): number {
  let count = 0
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++

  return count
}
