import { sum } from '../collections.js'

/** What the output formats need of a turn. */
export interface TimedTurn {
  text: string
  /** A turn without times follows the one before it, for as long as it takes to read. */
  startMs?: number | null
  endMs?: number | null
  /** The same turn in a second language. */
  translation?: string | null
}

export interface Cue {
  startMs: number
  endMs: number
  lines: string[]
}

/** In columns: a character of Chinese, Japanese or Korean takes two. */
const LINE_WIDTH = 42
const READING_MS_A_COLUMN = 60
const SHORTEST_CUE_MS = 1000
/** A break after punctuation is worth this many columns of imbalance. */
const CLAUSE_BONUS = 10

const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u303F\u30FC\uFF01-\uFF60]/gu
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u
const ENDS_CLAUSE = /[.,;:!?…。、，！？؟،।]["'”’」)]* ?$/
const OPENS = /^[\p{Ps}\p{Pi}]+$/u

/** Lays turns out as cues of at most two lines for each language. A long turn's time is shared out by length. */
export function layOutCues(turns: readonly TimedTurn[]): Cue[] {
  const cues: Cue[] = []

  for (const [index, turn] of turns.entries()) {
    const languages = [turn.text, turn.translation ?? ''].map(wordsOf).filter((words) => words.length > 0)
    if (languages.length === 0) continue

    const screens = screensOf(languages)
    const weights = screens.map((lines) => widthOf(lines.join('')) || 1)
    const total = sum(weights, (weight) => weight)

    const startMs = Math.max(turn.startMs ?? 0, cues.at(-1)?.endMs ?? 0)
    const spokenEndMs = turn.endMs ?? startMs + total * READING_MS_A_COLUMN
    // A short cue stays up long enough to be read, where the next one leaves room.
    const readableEndMs = Math.min(startMs + SHORTEST_CUE_MS, turns[index + 1]?.startMs ?? Infinity)
    const lengthMs = Math.max(spokenEndMs, readableEndMs) - startMs

    let shown = 0
    let fromMs = startMs
    for (const [screen, lines] of screens.entries()) {
      shown += weights[screen] ?? 0
      const endMs = Math.max(fromMs + 1, Math.round(startMs + (lengthMs * shown) / total))
      cues.push({ startMs: fromMs, endMs, lines })
      fromMs = endMs
    }
  }
  return cues
}

export function widthOf(text: string): number {
  return [...text.replace(/\p{M}/gu, '')].length + (text.match(WIDE)?.length ?? 0)
}

/** The fewest cues in which every language fits. */
function screensOf(languages: readonly string[][]): string[][] {
  const count = Math.max(...languages.map((words) => Math.ceil(linesNeeded(words.map(measure))[0] / 2)))
  const shares = languages.map((words) => divide(words, count, 2))

  return Array.from({ length: count }, (_, screen) =>
    shares.flatMap((parts) => {
      const words = parts[screen] ?? []
      const lines = divide(words, linesNeeded(words.map(measure))[0], 1)
      return lines.map((line) => line.join('').trimEnd())
    }),
  )
}

interface Measured {
  /** With the space that follows, which takes no room at the end of a line. */
  width: number
  space: number
}

function measure(word: string): Measured {
  return { width: widthOf(word), space: word.endsWith(' ') ? 1 : 0 }
}

/** The index after the last word that fits on a line that begins at `from`. */
function lineEnd(words: readonly Measured[], from: number): number {
  let end = from
  for (let width = 0; end < words.length; end++) {
    const word = words[end] as Measured
    if (end > from && width + word.width - word.space > LINE_WIDTH) break
    width += word.width
  }
  return end
}

/** For each word, the fewest lines that hold it and all that follow. */
function linesNeeded(words: readonly Measured[]): [number, ...number[]] {
  const needed: [number, ...number[]] = [0, ...words.map(() => 0)]
  for (let from = words.length - 1; from >= 0; from--) needed[from] = 1 + (needed[lineEnd(words, from)] ?? 0)
  return needed
}

/** Cuts words into `count` parts of at most `lines` lines each: evenly, and after punctuation where that is near. */
function divide(words: readonly string[], count: number, lines: 1 | 2): string[][] {
  const measured = words.map(measure)
  const needed = linesNeeded(measured)
  const parts: string[][] = []
  let remaining = sum(measured, (word) => word.width)

  for (let from = 0; parts.length < count; ) {
    const later = count - parts.length - 1
    const limit = lines === 1 ? lineEnd(measured, from) : lineEnd(measured, lineEnd(measured, from))
    let best = { end: limit, width: 0, cost: Infinity }

    for (let end = from + 1, width = 0; end <= limit; end++) {
      width += measured[end - 1]?.width ?? 0
      const cost =
        Math.abs(width - remaining / (later + 1)) - (ENDS_CLAUSE.test(words[end - 1] ?? '') ? CLAUSE_BONUS : 0)
      if ((needed[end] ?? 0) <= later * lines && cost < best.cost) best = { end, width, cost }
    }

    parts.push(words.slice(from, best.end))
    remaining -= best.width
    from = best.end
  }
  return parts
}

/** The pieces between which a line may break, each with the space that follows it. */
function wordsOf(text: string): string[] {
  const spaced = text.replace(/[\p{Cc}\u2028\u2029 ]+/gu, ' ').trim()

  return (spaced.match(/[^ ]+ ?/g) ?? [])
    .flatMap((word) => (UNSPACED.test(word) ? dictionaryWords(word) : [word]))
    .flatMap((word) =>
      widthOf(word.trimEnd()) > LINE_WIDTH ? (word.match(/(?:[^\p{M} ]\p{M}*){1,20} ?|\p{M}+ ?/gu) ?? []) : [word],
    )
}

let segmenter: Intl.Segmenter | undefined

/** Splits a script that has no spaces. Punctuation stays with the word that it belongs to. */
function dictionaryWords(run: string): string[] {
  segmenter ??= new Intl.Segmenter('und', { granularity: 'word' })
  const words: string[] = []

  for (const { segment, isWordLike } of segmenter.segment(run)) {
    const last = words.at(-1)
    const joins = last !== undefined && (OPENS.test(last) || !(isWordLike || OPENS.test(segment)))
    if (joins) words[words.length - 1] = last + segment
    else words.push(segment)
  }
  return words
}
