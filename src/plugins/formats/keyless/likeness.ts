// How much a text looks like the translation of another, without knowing either language.
import { countDenseLetters } from '../../../runtime/contracts/writing-systems.js'

export interface Profile {
  length: number
  /** Numbers and the starts of Latin words. Code, links, names and loan words keep these in a translation. */
  stems: ReadonlySet<string>
}

const DENSE_WEIGHT = 2.2
const STEM_LENGTH = 4
const MOST_STEMS = 64
/** Added to both lengths, since the ratio of two short texts says little. */
const LENGTH_SMOOTHING = 12

export function profileOf(text: string): Profile {
  const dense = countDenseLetters(text)
  const plain = text.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '')
  const stems = new Set<string>()

  for (const [word] of plain.matchAll(/[a-z]{3,}|\d+/g)) {
    if (stems.add(word.slice(0, STEM_LENGTH)).size === MOST_STEMS) break
  }
  return { length: text.length + dense * (DENSE_WEIGHT - 1), stems }
}

function countShared(a: Profile, b: Profile): number {
  let shared = 0
  for (const stem of a.stems) if (b.stems.has(stem)) shared++
  return shared
}

/** From 0 to 1. */
export function sharedStems(a: Profile, b: Profile): number {
  return countShared(a, b) / (Math.min(a.stems.size, b.stems.size) + 1)
}

/** Like `likeness`, but a text that gives only part of the source scores less. */
export function completeness(source: Profile, translation: Profile): number {
  return (2 * countShared(source, translation)) / (source.stems.size + 1) + closeLengths(source, translation)
}

/** 1 for equal lengths, falling to 0 where one text is three times as long as the other. */
export function closeLengths(a: Profile, b: Profile): number {
  const ratio = (a.length + LENGTH_SMOOTHING) / (b.length + LENGTH_SMOOTHING)
  return Math.max(0, 1 - Math.abs(Math.log(ratio)) / Math.log(3))
}

/** From 0 to 2. */
export function likeness(a: Profile, b: Profile): number {
  return sharedStems(a, b) + closeLengths(a, b)
}
