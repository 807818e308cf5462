// Shares a text out over cues, turns or stretches of speech.
import type { CueLimits } from './cue-limits.js'
import { lineWidths, type TextPiece } from './text-breaks.js'

/** What it costs to miss a part's share by the size of an average part, against the costs of breaks. */
const UNEVEN_COST = 12
/** So many pieces past a part's share are still tried. */
const REACH = 8

/**
 * Cuts the pieces into one part for each weight: in proportion, and at a good break where one is near. The last parts
 * are empty if there are too few pieces. With `limits`, each part fits a cue, if that many cues can hold the text.
 */
export function divide<Piece extends TextPiece>(
  pieces: readonly Piece[],
  weights: readonly number[],
  limits?: CueLimits,
): Piece[][] {
  const widthOf = lineWidths(pieces)
  const totalWidth = widthOf(0, pieces.length) || 1
  const totalWeight = weights.reduce((total, weight) => total + weight, 0) || 1
  const room = limits && roomIn(pieces, limits)
  let [from, reachedWeight] = [0, 0]

  return weights.map((weight, index) => {
    const later = weights.length - index - 1
    reachedWeight += weight

    const share = (totalWidth * reachedWeight) / totalWeight
    const latest = Math.min(Math.max(from + 1, pieces.length - later), room?.cueEnd(from) ?? pieces.length)
    let best = { end: later === 0 ? pieces.length : latest, cost: Infinity }

    for (let end = from + 1, past = 0; later > 0 && end <= latest && past < REACH; end++) {
      if (room && room.cuesFrom(end) > later) continue

      const excess = widthOf(0, end) - share
      const cost = (UNEVEN_COST * Math.abs(excess) * weights.length) / totalWidth + (pieces[end - 1] as Piece).cost
      if (cost < best.cost) best = { end, cost }
      if (excess > 0) past++
    }

    const part = pieces.slice(from, best.end)
    from = best.end
    return part
  })
}

interface Room {
  /** The index after the last piece that fits in a cue that begins at `from`. */
  cueEnd(from: number): number
  /** The fewest cues that hold a piece and all that follow it. */
  cuesFrom(from: number): number
}

function roomIn(pieces: readonly TextPiece[], { lines, lineWidth }: CueLimits): Room {
  const widthOf = lineWidths(pieces)

  function cueEnd(from: number): number {
    let end = from
    for (let line = 0; line < lines && end < pieces.length; line++) {
      const start = end++
      while (end < pieces.length && widthOf(start, end + 1) <= lineWidth) end++
    }
    return end
  }

  const needed = new Uint32Array(pieces.length + 1)
  for (let from = pieces.length - 1; from >= 0; from--) needed[from] = 1 + (needed[cueEnd(from)] as number)

  return { cueEnd, cuesFrom: (from) => needed[from] as number }
}
