// chrF as sacreBLEU computes it by default: runs of 1 to 6 characters, no white space, and recall twice as weighty as precision.
import { sum } from '../../core/collections.js'

const LENGTHS = [1, 2, 3, 4, 5, 6]
const BETA_SQUARED = 4
// biome-ignore lint/suspicious/noControlCharactersInRegex: Python counts these four separators as white space
const WHITE_SPACE = /[\p{White_Space}\x1c-\x1f]/gu

/** For each length of n-gram: how many the translation has, how many the reference has, and how many they share. */
export type NgramCounts = readonly { translation: number; reference: number; shared: number }[]

export function countNgrams(translation: string, reference: string): NgramCounts {
  return LENGTHS.map((length) => {
    const own = ngramsOf(translation, length)
    const wanted = ngramsOf(reference, length)

    return {
      // A reference that is too short for this length says nothing against the translation.
      translation: wanted.size > 0 ? sum(own.values(), Number) : 0,
      reference: sum(wanted.values(), Number),
      shared: sum(own, ([ngram, count]) => Math.min(count, wanted.get(ngram) ?? 0)),
    }
  })
}

/** From 0 to 100. The counts are added up first, so a long text weighs more than a short one. */
export function chrfOf(texts: readonly NgramCounts[]): number {
  const totals = LENGTHS.map((_, index) => ({
    translation: sum(texts, (counts) => counts[index]?.translation ?? 0),
    reference: sum(texts, (counts) => counts[index]?.reference ?? 0),
    shared: sum(texts, (counts) => counts[index]?.shared ?? 0),
  })).filter(({ translation, reference }) => translation > 0 && reference > 0)
  if (!totals.some(({ shared }) => shared > 0)) return 0

  const precision = sum(totals, ({ shared, translation }) => shared / translation) / totals.length
  const recall = sum(totals, ({ shared, reference }) => shared / reference) / totals.length

  return (100 * (1 + BETA_SQUARED) * precision * recall) / (BETA_SQUARED * precision + recall)
}

function ngramsOf(text: string, length: number): Map<string, number> {
  const characters = [...text.replace(WHITE_SPACE, '')]
  const counts = new Map<string, number>()

  for (let start = 0; start + length <= characters.length; start++) {
    const ngram = characters.slice(start, start + length).join('')
    counts.set(ngram, (counts.get(ngram) ?? 0) + 1)
  }
  return counts
}
