import type { Span } from '../../runtime/contracts/index.js'

export interface Edit extends Span {
  text: string
}

/** Applies edits that do not overlap. Insertions at one offset keep their given order, before a replacement there. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  if (edits.length === 0) return text

  const pieces: string[] = []
  let offset = 0

  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < offset) throw new RangeError(`Edits overlap at offset ${edit.start}`)
    pieces.push(text.slice(offset, edit.start), edit.text)
    offset = edit.end
  }

  return pieces.join('') + text.slice(offset)
}
