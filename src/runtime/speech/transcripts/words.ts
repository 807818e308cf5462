import type { TimedWord } from './tables.js'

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
