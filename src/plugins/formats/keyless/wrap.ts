// Breaking lines, in scripts with spaces between words and in those without.

import { widthOf } from '../../../runtime/contracts/text-width.js'
import { needsNoSpace, UNSPACED_CHARACTER } from '../../../runtime/contracts/writing-systems.js'

const OPENING = /[\p{Ps}\p{Pi}]/u

let words: Intl.Segmenter | undefined

/** The offsets at which a line may end so that `joinLines` gives the text back. A space there is dropped. */
export function breakPoints(text: string): number[] {
  const points: number[] = []

  for (const { 0: word, index } of text.matchAll(/[^ ]{1,200}/g)) {
    const afterOneSpace = text[index - 1] === ' ' && /\S/.test(text[index - 2] ?? '') && /^\S/.test(word)
    if (afterOneSpace && !needsNoSpace(text[index - 2], word[0])) points.push(index - 1)
    if (!UNSPACED_CHARACTER.test(word)) continue

    words ??= new Intl.Segmenter(undefined, { granularity: 'word' })
    for (const { index: at, isWordLike } of words.segment(word)) {
      const [before = '', after = ''] = [word[at - 1], word[at]]
      const mayStartLine = isWordLike || OPENING.test(after)
      if (mayStartLine && needsNoSpace(before, after) && !OPENING.test(before)) points.push(index + at)
    }
  }
  return points
}

export function cutAt(text: string, points: readonly number[]): string[] {
  return [0, ...points].map((start, at) => text.slice(start, points[at]).trim())
}

/** Fills lines up to `width`. A longer word has a line of its own. */
export function wrap(text: string, width: number): string[] {
  const cuts: number[] = []
  let [used, previous] = [0, 0]

  for (const point of [...breakPoints(text), text.length]) {
    const word = widthOf(text.slice(previous, point))
    if (used > 0 && used + word > width) {
      cuts.push(previous)
      used = text[previous] === ' ' ? -1 : 0
    }
    used += word
    previous = point
  }
  return cutAt(text, cuts)
}
