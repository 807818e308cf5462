import type { Span } from '../../runtime/contracts/index.js'

export interface Edit extends Span {
  text: string
}

/** Applies edits that do not overlap. Insertions at one offset keep their given order, before a replacement there. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const pieces: string[] = []
  let offset = 0

  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < offset) throw new RangeError(`Edits overlap at offset ${edit.start}`)
    pieces.push(text.slice(offset, edit.start), edit.text)
    offset = edit.end
  }

  return pieces.join('') + text.slice(offset)
}

/** Returns a function from an offset to its line, counted from 1. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0]
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1)

  return (offset) => {
    let low = 0
    let high = starts.length
    while (high - low > 1) {
      const middle = (low + high) >> 1
      if ((starts[middle] ?? 0) <= offset) low = middle
      else high = middle
    }
    return low + 1
  }
}
