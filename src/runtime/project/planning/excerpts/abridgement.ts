// A file's text with runs of blocks cut out, and the way back to the whole.
import type { Block } from '../../../contracts/index.js'
import { groupBy } from '../../../core/collections.js'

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
    const [was, now] = [groupBy(before, ({ name }) => name), groupBy(after, ({ name }) => name)]
    const byStart = groupBy(before, ({ start }) => start)
    const holes: Hole[] = []

    for (const { at, cut } of this.holes) {
      const [next] = byStart.get(at) ?? []
      if (!next) return undefined

      const [namesakes = [], present = []] = [was.get(next.name), now.get(next.name)]
      const start = namesakes.length === present.length ? present[namesakes.indexOf(next)]?.start : undefined
      if (start === undefined || start <= (holes.at(-1)?.at ?? -1)) return undefined

      holes.push({ at: start, cut })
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
    const open: Block[] = []
    let next = 0
    let shift = 0

    for (const block of kept) {
      while ((open.at(-1)?.end ?? Infinity) <= block.start + shift) open.pop()

      const hole = this.holes[next]
      if (hole?.at === block.start) {
        const { cut } = hole
        for (const own of cut.blocks) blocks.push(moved(own, hole.at + shift - cut.origin))
        for (const around of open) around.end += cut.text.length

        shift += cut.text.length
        next++
      }

      const own = moved(block, shift)
      blocks.push(own)
      open.push(own)
    }
    return blocks
  }

  /** For each line of the abridged text, counted from 1, the same line of the whole. */
  wholeLines(): number[] {
    const lines = [0, 1]
    let offset = 0

    const addLinesUpTo = (end: number): void => {
      for (let left = lineBreaksIn(this.text.slice(offset, end)); left > 0; left--) lines.push((lines.at(-1) ?? 0) + 1)
      offset = end
    }

    for (const { at, cut } of this.holes) {
      addLinesUpTo(at)
      lines.push((lines.pop() ?? 0) + cut.lineBreaks)
    }
    addLinesUpTo(this.text.length)
    return lines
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
