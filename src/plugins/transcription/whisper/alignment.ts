// Finds when each token is said, from the attention that the decoder paid to the audio while it chose them.

/**
 * Attention rises where a token begins, and a little of it strays into the sound before. Against forced alignment of
 * real speech, a start taken after this share of it is neither early nor late.
 */
const STRAY_SHARE = 0.2

/** The position at which each token starts, among the first `positions` of the encoder. They never go back. */
export function alignTokens(attention: Float32Array[], positions: number): number[] {
  const length = Math.max(positions, attention.length)
  const borders = warp(attention, length)

  return attention.map((row, token) => {
    const from = borders[token] ?? 0
    return Math.min(positions, from + onset(row.subarray(from, borders[token + 1] ?? length)))
  })
}

/**
 * Dynamic time warping: shares out the positions in order, at least one to a token, so that they get the most attention
 * from their tokens. Returns each token's first position.
 */
export function warp(attention: Float32Array[], positions: number): number[] {
  const tokens = attention.length
  // Whether the best path to a token at a position comes from the token before.
  const beginsHere = new Uint8Array(tokens * positions)
  let before = new Float64Array(positions + 1).fill(Number.NEGATIVE_INFINITY, 1)

  for (const [token, row] of attention.entries()) {
    const best = new Float64Array(positions + 1).fill(Number.NEGATIVE_INFINITY)

    for (let position = token; position < positions; position++) {
      const byBeginning = before[position] as number
      const byGoingOn = best[position] as number

      if (byBeginning > byGoingOn) beginsHere[token * positions + position] = 1
      best[position + 1] = Math.max(byBeginning, byGoingOn) + (row[position] ?? 0)
    }
    before = best
  }

  const borders: number[] = []
  for (let token = tokens - 1, position = positions - 1; token >= 0 && position >= 0; position--) {
    if (beginsHere[token * positions + position]) borders[token--] = position
  }
  return borders
}

function onset(attention: Float32Array): number {
  let stray = STRAY_SHARE * attention.reduce((total, share) => total + share, 0)

  for (const [position, share] of attention.entries()) {
    stray -= share
    if (stray <= 0) return position
  }
  return 0
}
