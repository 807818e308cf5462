import type { TimedWord } from './tables.js'

/** A word of lower confidence is marked for a person to check. */
export const DOUBTFUL_BELOW = 0.5

interface Timed {
  startMs: number | null
  endMs: number | null
  words?: readonly TimedWord[] | null
}

/** The same speech, with its words, that much later. */
export function shifted<Speech extends Timed>(speech: Speech, offsetMs: number): Speech {
  const { startMs, endMs, words } = speech

  return {
    ...speech,
    startMs: startMs === null ? null : startMs + offsetMs,
    endMs: endMs === null ? null : endMs + offsetMs,
    ...(words && { words: words.map((word) => shifted(word, offsetMs)) }),
  }
}
