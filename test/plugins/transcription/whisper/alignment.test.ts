import fc from 'fast-check'
import { expect, it } from 'vitest'
import { alignTokens, warp } from '../../../../src/plugins/transcription/whisper/alignment.js'

/** Whole numbers, so that sums are exact. */
function attentionOf(tokens: number, positions: number) {
  const row = fc.array(fc.nat(9), { minLength: positions, maxLength: positions })
  return fc.array(
    row.map((shares) => Float32Array.from(shares)),
    { minLength: tokens, maxLength: tokens },
  )
}

function total(shares: Float32Array) {
  return shares.reduce((sum, share) => sum + share, 0)
}

/** Tries every way to share out the positions. */
function mostAttention([row, ...later]: Float32Array[], from: number): number {
  if (later.length === 0) return total(row!.subarray(from))

  const ends = Array.from({ length: row!.length - later.length - from }, (_, index) => from + index + 1)
  return Math.max(...ends.map((end) => total(row!.subarray(from, end)) + mostAttention(later, end)))
}

it('warps along the path with the most attention, and gives every token a position', () => {
  const sizes = fc.tuple(fc.integer({ min: 1, max: 5 }), fc.nat(6))

  fc.assert(
    fc.property(
      sizes.chain(([tokens, spare]) => attentionOf(tokens, tokens + spare)),
      (attention) => {
        const borders = warp(attention, attention[0]!.length)
        const parts = attention.map((row, token) => row.subarray(borders[token], borders[token + 1]))

        expect(borders[0]).toBe(0)
        expect(parts.every((part) => part.length > 0)).toBe(true)
        expect(total(Float32Array.from(parts, total))).toBe(mostAttention(attention, 0))
      },
    ),
  )
})

it('keeps starts in order and within the audio, even with more tokens than positions', () => {
  fc.assert(
    fc.property(
      fc.nat(12).chain((tokens) => attentionOf(tokens, 10)),
      fc.nat(10),
      (attention, positions) => {
        const starts = alignTokens(attention, positions)

        expect(starts).toHaveLength(attention.length)
        expect(starts).toEqual(starts.toSorted((a, b) => a - b))
        expect(starts.every((start) => start >= 0 && start <= positions)).toBe(true)
      },
    ),
  )
})

it('starts a token where its attention rises, and not where a repeat of it draws some', () => {
  const peaksAt = (...positions: number[]) =>
    Float32Array.from({ length: 100 }, (_, position) => (positions.includes(position) ? 1 : 0.001))

  expect(alignTokens([peaksAt(10, 70), peaksAt(30), peaksAt(10, 70), peaksAt(90)], 100)).toEqual([10, 30, 70, 90])
})
