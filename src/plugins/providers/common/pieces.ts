import type { RequestItem } from '../../../runtime/contracts/index.js'

export interface TextPiece {
  text: string
  /** It must come back unchanged. */
  kept: boolean
}

/** Cuts an item at its kept spans. Spans that touch or overlap become one piece. */
export function piecesOf({ text, keep }: RequestItem): TextPiece[] {
  const pieces: TextPiece[] = []
  let position = 0

  function take(end: number, kept: boolean): void {
    if (end <= position) return

    const last = pieces.at(-1)
    if (last?.kept === kept) last.text += text.slice(position, end)
    else pieces.push({ text: text.slice(position, end), kept })
    position = end
  }

  for (const { start, end } of keep) {
    take(start, false)
    take(end, true)
  }
  take(text.length, false)
  return pieces
}
