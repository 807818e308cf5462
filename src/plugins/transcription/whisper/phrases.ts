// A reading's phrases as they lie in the chunk. Whisper's timestamps are rough, so the times are those of the words.
import type { Segment } from '../../../runtime/contracts/index.js'
import type { Phrase } from './decoding.js'
import type { Excerpt } from './excerpt.js'
import { FRAMES_PER_SECOND } from './network/spectrogram.js'
import { extent, type FrameSpan, within } from './spans.js'
import type { DetectedSpeech } from './speech-detection.js'
import { splitAtMissedSpeech } from './timing.js'
import { type HeardWord, placeWords } from './words.js'

export interface HeardPhrase extends FrameSpan {
  words: HeardWord[]
  language: string
  tokenCount: number
}

/** The mean confidence that words need where the detector found no sure speech. */
const CONFIDENT = 0.6

export const A_FEW_WORDS = 1.5 * FRAMES_PER_SECOND

export function heardPhrases(
  phrases: Phrase[],
  excerpt: Excerpt,
  { speech, certain }: DetectedSpeech,
  language: string,
): HeardPhrase[] {
  const heard = phrases.flatMap(({ words, tokens }) => {
    const placed = placeWords(words, (frame) => excerpt.source(frame), speech)

    return splitAtMissedSpeech(placed, certain).map((run) => ({
      ...extent(run),
      words: run,
      language,
      tokenCount: (tokens.length * run.length) / words.length,
    }))
  })

  return heard.filter(
    (phrase) => letters([phrase]) !== '' && (within(certain, phrase).length > 0 || confidenceOf(phrase) >= CONFIDENT),
  )
}

/** Whether what was found in a gap with `spoken` frames of speech is only the words beside it, which were timed badly. */
export function isEcho(found: HeardPhrase[], phrases: HeardPhrase[], gap: FrameSpan, spoken: number): boolean {
  const before = letters(phrases.filter(({ end }) => end <= gap.start))
  const after = letters(phrases.filter(({ start }) => start >= gap.end))

  return spoken < A_FEW_WORDS && (before.endsWith(letters(found)) || after.startsWith(letters(found)))
}

export function letters(phrases: HeardPhrase[]): string {
  return phrases
    .map(textOf)
    .join('')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
}

export function segmentOf(phrase: HeardPhrase): Segment {
  return {
    ...inSeconds(phrase),
    text: textOf(phrase),
    words: phrase.words.map((word) => ({ ...word, ...inSeconds(word), text: word.text.trim() })),
  }
}

function textOf({ words }: HeardPhrase): string {
  return words
    .map(({ text }) => text)
    .join('')
    .trim()
}

function confidenceOf({ words }: HeardPhrase): number {
  return words.reduce((total, { confidence }) => total + confidence, 0) / words.length
}

function inSeconds({ start, end }: FrameSpan): Pick<Segment, 'start' | 'end'> {
  return { start: start / FRAMES_PER_SECOND, end: end / FRAMES_PER_SECOND }
}
