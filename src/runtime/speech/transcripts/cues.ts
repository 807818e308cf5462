import { widthOf } from '../../contracts/text-width.js'
import { UNSPACED_LETTER } from '../../contracts/writing-systems.js'
import { sum } from '../../core/collections.js'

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

/** A run of a script without spaces is split this many characters at a time, since the segmenter is quadratic. */
const SEGMENTED_AT_ONCE = /.{1,1000}/gsu

const ENDS_CLAUSE = /[.,;:!?…。、，！？؟،।]["'”’」)]* ?$/
const OPENS = /^[\p{Ps}\p{Pi}]+$/u

/** Lays turns out as cues of at most two lines for each language. A long turn's time is shared out by length. */
export function layOutCues(turns: readonly TimedTurn[]): Cue[] {
  const cues: Cue[] = []

  for (const [index, turn] of turns.entries()) {
    const languages = [turn.text, turn.translation ?? ''].map(oneLine).filter((text) => text !== '')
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

interface Word {
  /** With the space that follows, which takes no room at the end of a line. */
  text: string
  width: number
  space: number
}

/** The fewest cues in which every language fits. */
function screensOf(texts: string[]): string[][] {
  if (texts.every((text) => widthOf(text) <= LINE_WIDTH)) return [texts]

  const languages = texts.map(wordsOf)
  const count = Math.max(...languages.map((words) => Math.ceil(linesNeeded(words)[0] / 2)))
  const shares = languages.map((words) => divide(words, count, 2))

  return Array.from({ length: count }, (_, screen) =>
    shares.flatMap((parts) => {
      const words = parts[screen] ?? []
      return divide(words, linesNeeded(words)[0], 1).map((line) =>
        line
          .map(({ text }) => text)
          .join('')
          .trimEnd(),
      )
    }),
  )
}

/** The index after the last word that fits on a line that begins at `from`. */
function lineEnd(words: readonly Word[], from: number): number {
  let end = from
  for (let width = 0; end < words.length; end++) {
    const word = words[end] as Word
    if (end > from && width + word.width - word.space > LINE_WIDTH) break
    width += word.width
  }
  return end
}

/** For each word, the fewest lines that hold it and all that follow. */
function linesNeeded(words: readonly Word[]): [number, ...number[]] {
  const needed: [number, ...number[]] = [0, ...words.map(() => 0)]
  for (let from = words.length - 1; from >= 0; from--) needed[from] = 1 + (needed[lineEnd(words, from)] ?? 0)
  return needed
}

/** Cuts words into `count` parts of at most `lines` lines each: evenly, and after punctuation where that is near. */
function divide(words: Word[], count: number, lines: 1 | 2): Word[][] {
  if (count === 1) return [words]

  const needed = linesNeeded(words)
  const parts: Word[][] = []
  let remaining = sum(words, (word) => word.width)

  for (let from = 0; parts.length < count; ) {
    const later = count - parts.length - 1
    const limit = lines === 1 ? lineEnd(words, from) : lineEnd(words, lineEnd(words, from))
    let best = { end: limit, width: 0, cost: Infinity }

    for (let end = from + 1, width = 0; end <= limit; end++) {
      const word = words[end - 1] as Word
      width += word.width
      if ((needed[end] ?? 0) > later * lines) continue

      const cost = Math.abs(width - remaining / (later + 1)) - (ENDS_CLAUSE.test(word.text) ? CLAUSE_BONUS : 0)
      if (cost < best.cost) best = { end, width, cost }
    }

    parts.push(words.slice(from, best.end))
    remaining -= best.width
    from = best.end
  }
  return parts
}

function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029 ]{2,}|[\p{Cc}\u2028\u2029]/gu, ' ').trim()
}

/** The pieces between which a line may break. */
function wordsOf(line: string): Word[] {
  const spaced = line.match(/[^ ]+ ?/g) ?? []
  const pieces = UNSPACED_LETTER.test(line)
    ? spaced.flatMap((run) => (UNSPACED_LETTER.test(run) ? dictionaryWords(run) : run))
    : spaced
  const words = pieces.map(measure)

  return words.some(isTooLong) ? words.flatMap((word) => (isTooLong(word) ? brokenUp(word) : word)) : words
}

function measure(text: string): Word {
  return { text, width: widthOf(text), space: text.endsWith(' ') ? 1 : 0 }
}

function isTooLong({ width, space }: Word): boolean {
  return width - space > LINE_WIDTH
}

function brokenUp({ text }: Word): Word[] {
  return (text.match(/(?:[^\p{M} ]\p{M}*){1,20} ?|\p{M}+ ?/gu) ?? []).map(measure)
}

let segmenter: Intl.Segmenter | undefined

/** Splits a script that has no spaces. Punctuation stays with the word that it belongs to. */
function dictionaryWords(run: string): string[] {
  segmenter ??= new Intl.Segmenter('und', { granularity: 'word' })
  const words: string[] = []
  let isOnlyOpened = false

  for (const part of run.match(SEGMENTED_AT_ONCE) ?? []) {
    for (const { segment, isWordLike } of segmenter.segment(part)) {
      const opens = OPENS.test(segment)
      const joins: boolean = words.length > 0 && (isOnlyOpened || !(isWordLike || opens))

      words.push(joins ? words.pop() + segment : segment)
      isOnlyOpened = opens
    }
  }
  return words
}
