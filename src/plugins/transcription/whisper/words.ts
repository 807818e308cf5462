// Turns timed tokens into timed words. A token may be part of a word or of a character, or hold several words.
import { splitIntoWords } from '../word-times.js'
import { extent, type FrameSpan, joined, lengthOf, within } from './spans.js'
import type { Vocabulary } from './vocabulary.js'

export interface TimedToken extends FrameSpan {
  token: number
  probability: number
}

export interface HeardWord extends FrameSpan {
  /** With its punctuation and the space that follows. */
  text: string
  /** The probability that the decoder gave to its letters. */
  confidence: number
}

/** One UTF-16 unit of the text, and the whole characters that it was decoded with. */
interface Character extends FrameSpan {
  piece: HeardWord
}

const BROKEN_CHARACTER = '\uFFFD'
const LETTER = /[\p{L}\p{M}\p{N}]/u

/** Shorter gaps occur inside words. */
const SHORTEST_PAUSE = 15

export function wordsOf(tokens: TimedToken[], vocabulary: Vocabulary): HeardWord[] {
  const pieces = wholeCharacters(tokens, vocabulary)
  const characters = pieces.flatMap(spreadOverCharacters)
  const text = pieces.map((piece) => piece.text).join('')
  let offset = 0

  return splitIntoWords(text).map((word) => {
    const from = text.indexOf(word, offset)
    offset = from + word.length

    // Punctuation takes up the pause after a word, and is often a matter of taste.
    const all = characters.slice(from, offset)
    const spoken = all.filter(({ piece }, index) => LETTER.test(piece.text) && /\S/.test(word.charAt(index)))
    const own = spoken.length > 0 ? spoken : all

    const probabilities = [...new Set(own.map(({ piece }) => piece))].map(({ confidence }) => confidence)
    return { text: word, ...extent(own), confidence: product(probabilities) }
  })
}

/** The shortest runs of tokens that end with a whole character. */
function wholeCharacters(tokens: TimedToken[], vocabulary: Vocabulary): HeardWord[] {
  const pieces: HeardWord[] = []
  let run: TimedToken[] = []

  for (const timed of tokens) {
    run.push(timed)
    const text = vocabulary.decode(run.map(({ token }) => token))
    if (text.endsWith(BROKEN_CHARACTER) && timed !== tokens.at(-1)) continue

    const confidence = product(run.map(({ probability }) => probability))
    pieces.push({ text: text.replaceAll(BROKEN_CHARACTER, ''), ...extent(run), confidence })
    run = []
  }
  return pieces
}

/** A leading space takes no time. */
function spreadOverCharacters(piece: HeardWord): Character[] {
  const { text, start } = piece
  const spoken = text.trimStart().length
  const frameAt = (index: number): number =>
    start + Math.round((lengthOf(piece) * Math.max(0, index - (text.length - spoken))) / Math.max(1, spoken))

  return Array.from({ length: text.length }, (_, index) => ({ piece, start: frameAt(index), end: frameAt(index + 1) }))
}

function product(numbers: number[]): number {
  return numbers.reduce((result, number) => result * number, 1)
}

/**
 * Takes words from the frames of an excerpt to those of its source. Whisper hands a pause to a word beside it, so one
 * that reaches across a pause keeps only its longest part of speech.
 */
export function placeWords(words: HeardWord[], source: (frame: number) => number, speech: FrameSpan[]): HeardWord[] {
  const stretches = joined(speech, SHORTEST_PAUSE)

  return words.map((word) => {
    const start = source(word.start)
    const span = { start, end: word.end > word.start ? source(word.end - 1) + 1 : start }
    const [longest = span] = within(stretches, span).sort((a, b) => lengthOf(b) - lengthOf(a))

    return { ...word, ...longest }
  })
}
