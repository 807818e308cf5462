// A decoder that has lost its way says one phrase again and again. People repeat themselves too, but less.
import type { TimedText } from '../../transcripts/tables.js'

const FEWEST_REPEATS = 6
const FEWEST_WORDS = 18
const LONGEST_PHRASE = 40

/** In scripts without spaces, each character counts as a word. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}']+/gu

interface Word {
  key: string
  segment: number
  offset: number
}

/** The words after the phrase's first occurrence, from `from` up to `to`. */
interface Loop {
  from: number
  to: number
}

export function hasLoop(segments: readonly TimedText[]): boolean {
  return findLoop(wordsOf(segments)) !== undefined
}

/** Keeps the first occurrence of each looping phrase, and all the text around it. */
export function withoutLoops(segments: readonly TimedText[]): TimedText[] {
  const words = wordsOf(segments)
  const loop = findLoop(words)
  if (!loop) return [...segments]

  const first = words[loop.from] as Word
  const next = words[loop.to] ?? { segment: segments.length, offset: 0 }

  const trimmed = segments.map((segment, index) => {
    if (index < first.segment || index > next.segment) return segment

    const before = index === first.segment ? segment.text.slice(0, first.offset) : ''
    const after = index === next.segment ? segment.text.slice(next.offset) : ''
    return { ...segment, text: (before + after).trim() }
  })
  return withoutLoops(trimmed.filter(({ text }) => text !== ''))
}

export function wordsOf(segments: readonly TimedText[]): Word[] {
  return segments.flatMap(({ text }, segment) =>
    [...text.matchAll(WORD)].map((match) => ({ key: match[0].toLowerCase(), segment, offset: match.index })),
  )
}

function findLoop(words: readonly Word[]): Loop | undefined {
  for (let period = 1; period <= LONGEST_PHRASE; period++) {
    for (let from = period, to = period; from < words.length; from = ++to) {
      while (to < words.length && words[to]?.key === words[to - period]?.key) to++

      const repeats = Math.floor((to - from) / period)
      if (repeats + 1 >= FEWEST_REPEATS && (repeats + 1) * period >= FEWEST_WORDS) {
        return { from, to: from + repeats * period }
      }
    }
  }
  return undefined
}
