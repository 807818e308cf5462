// Finds the times of a transcript that came without any. Each stretch of speech gets the words that fit its length,
// and pauses are matched with punctuation where the two nearly agree.

import { SAMPLE_RATE, type Segment } from '../../runtime/contracts/index.js'
import { CLAUSE_END, SENTENCE_END } from '../../runtime/contracts/text-breaks.js'
import { UNSPACED_LETTER } from '../../runtime/contracts/writing-systems.js'
import { speechStretches } from './speech-stretches.js'

type Stretch = Pick<Segment, 'start' | 'end'>

interface Word {
  /** With the punctuation and the space that follow it. */
  text: string
  /** In proportion to the time that it takes to say. */
  weight: number
  ends?: 'sentence' | 'clause'
}

type TimedWord = Word & Stretch

/** A word, and any punctuation that stands apart after it, as French writes "?". */
const WORD = /\S+(?:\s+[?!:;»]+(?=\s|$))*\s*/gu
/** These stand for a syllable or more. */
const DENSE_CHARACTER = /[\p{N}\p{sc=Han}\p{sc=Hangul}]/gu
const DENSE_WEIGHT = 3
/** Such as "Dr.", which may as well be a short sentence. */
const ABBREVIATION = /^\p{Lu}\p{Ll}{0,2}\.\s*$/u

/** The variance of the time that a second's worth of text takes to say. */
const PACE_VARIANCE = 0.06
/** What each unlikely thing costs, on the scale of a squared standard deviation. */
const COST = { sentenceWithoutPause: 3, clauseWithoutPause: 0.5, secondOfNoise: 8 }
/** The same for each second of a pause, by what it follows. */
const PAUSE_COST = { sentence: 0, clause: 2, word: 12 }
/** In seconds. A pause this long ends a segment, and counts no more for being longer. */
const LONG_PAUSE = 1
/** No stretch is said this many times faster than the rest. It keeps the search short in a long chunk. */
const FASTEST_PACE = 3

/** One segment for each sentence, or for each part of one that has long pauses. */
export function placeOnSpeech(text: string, samples: Int16Array): Segment[] {
  const words = wordsOf(text)
  const heard = speechStretches(samples)
  const whole = { start: 0, end: samples.length / SAMPLE_RATE }

  return segmentsOf(align(words, heard) ?? spread(words, whole))
}

/** Each with the punctuation and the space that follow it. */
export function splitIntoWords(text: string): string[] {
  return (text.match(WORD) ?? []).flatMap(splitUnspaced)
}

function wordsOf(text: string): Word[] {
  return splitIntoWords(text).map((word) => {
    const letters = word.match(/[\p{L}\p{N}]/gu)?.length ?? 0
    const dense = word.match(DENSE_CHARACTER)?.length ?? 0

    return { text: word, weight: 1 + letters + dense * (DENSE_WEIGHT - 1), ends: whatEndsAt(word) }
  })
}

function whatEndsAt(word: string): Word['ends'] {
  if (SENTENCE_END.test(word) && !ABBREVIATION.test(word)) return 'sentence'
  return CLAUSE_END.test(word) ? 'clause' : undefined
}

function splitUnspaced(text: string): string[] {
  if (!UNSPACED_LETTER.test(text)) return [text]

  const segments = [...new Intl.Segmenter('und', { granularity: 'word' }).segment(text)]
  const wordStarts = segments.filter(({ isWordLike }) => isWordLike).map(({ index }) => index)
  const starts = [0, ...wordStarts.slice(1)]

  return starts.map((start, index) => text.slice(start, starts[index + 1]))
}

/** The cheapest way found to put the words before some index on the stretches so far. */
interface Placing {
  cost: number
  /** The index of the first word in the last stretch. */
  from: number
}

/** The likeliest share of the words for each stretch. Undefined when there is no speech to put them on. */
function align(words: Word[], stretches: Stretch[]): TimedWord[] | undefined {
  const pace = sum(stretches.map(({ start, end }) => end - start)) / sum(words.map(({ weight }) => weight))
  const rows: (Placing | undefined)[][] = [[{ cost: 0, from: 0 }]]

  for (const [index, stretch] of stretches.entries()) {
    const pause = (stretches[index + 1]?.start ?? stretch.end) - stretch.end
    rows.push(nextRow(rows[index] ?? [], words, { seconds: stretch.end - stretch.start, pause, pace }))
  }

  const shares: TimedWord[][] = []
  let end = words.length

  for (const [index, stretch] of [...stretches.entries()].reverse()) {
    const placing = rows[index + 1]?.[end]
    if (!placing) return undefined

    shares.unshift(spread(words.slice(placing.from, end), stretch))
    end = placing.from
  }
  return end === 0 ? shares.flat() : undefined
}

/** Extends each placing by one stretch that lasts `seconds`, with a `pause` after it. `pace` is seconds for a weight of 1. */
function nextRow(
  before: (Placing | undefined)[],
  words: Word[],
  { seconds, pause, pace }: { seconds: number; pause: number; pace: number },
): (Placing | undefined)[] {
  const row: (Placing | undefined)[] = []
  const offer = (from: number, end: number, cost: number): void => {
    const lastWord = end < words.length ? words[end - 1] : undefined
    const total = cost + (lastWord ? Math.min(pause, LONG_PAUSE) * PAUSE_COST[lastWord.ends ?? 'word'] : 0)
    if (total < (row[end]?.cost ?? Number.POSITIVE_INFINITY)) row[end] = { cost: total, from }
  }

  before.forEach((placing, from) => {
    if (!placing) return
    offer(from, from, placing.cost + seconds * COST.secondOfNoise)

    let expected = 0
    let cost = placing.cost

    for (let index = from; index < words.length && expected <= FASTEST_PACE * seconds; index++) {
      const { weight, ends } = words[index] as Word
      expected += weight * pace
      offer(from, index + 1, cost + (seconds - expected) ** 2 / (PACE_VARIANCE * Math.max(seconds, expected)))

      if (ends) cost += ends === 'sentence' ? COST.sentenceWithoutPause : COST.clauseWithoutPause
    }
  })
  return row
}

function spread(words: Word[], { start, end }: Stretch): TimedWord[] {
  const total = sum(words.map(({ weight }) => weight))
  const timeAt = (weight: number): number => start + ((end - start) * weight) / total
  let said = 0

  return words.map((word) => {
    said += word.weight
    return { ...word, start: timeAt(said - word.weight), end: timeAt(said) }
  })
}

function segmentsOf(words: TimedWord[]): Segment[] {
  const segments: Segment[] = []

  for (const [index, { text, start, end }] of words.entries()) {
    const open = segments.at(-1)

    if (open && !endsSegment(words[index - 1] as TimedWord, start)) Object.assign(open, { text: open.text + text, end })
    else segments.push({ start, end, text })
  }
  return segments.map((segment) => ({ ...segment, text: segment.text.trim() }))
}

function endsSegment({ text, ends, end }: TimedWord, nextStart: number): boolean {
  const pause = nextStart - end
  return ends === 'sentence' || pause >= LONG_PAUSE || (pause > LONG_PAUSE / 4 && SENTENCE_END.test(text))
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0)
}
