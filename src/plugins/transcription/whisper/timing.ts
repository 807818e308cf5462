// Finds the speech that a reading left out, by comparing the times of its words with the detected speech.
import { type FrameSpan, gaps, joined, lengthOf, totalLength, within } from './spans.js'

/** More speech than a hesitation or an error in a word's time explains. */
const CLEARLY_MISSED = 100
const A_SYLLABLE = 20

/** The words in runs, with a break wherever speech between two of them is missed. */
export function splitAtMissedSpeech<Word extends FrameSpan>(words: Word[], speech: FrameSpan[]): Word[][] {
  const runs: Word[][] = []

  for (const [index, word] of words.entries()) {
    const before = words[index - 1]
    if (!before || isClearlyMissed({ start: before.end, end: word.start }, speech)) runs.push([])
    runs.at(-1)?.push(word)
  }
  return runs
}

/**
 * The stretches with speech that no phrase accounts for. A word or two counts only after the last pause, which is
 * where Whisper drops them. Elsewhere such a sound is mostly an "um", which it leaves out on purpose.
 */
export function missedStretches(phrases: FrameSpan[], speech: FrameSpan[], bounds: FrameSpan): FrameSpan[] {
  // The detector's spans reach a little beyond the words in them.
  const fringes = gaps(phrases, bounds).flatMap((gap) => within(speech, gap).filter((span) => isFringe(span, gap)))
  const heard = joined(
    [...phrases, ...fringes].sort((a, b) => a.start - b.start),
    1,
  )
  const lastStart = speech.findLast((span) => lengthOf(span) >= A_SYLLABLE)?.start ?? Number.NEGATIVE_INFINITY

  return gaps(heard, bounds).filter(
    (gap) => isClearlyMissed(gap, speech) || (gap.start < lastStart && gap.end > (phrases.at(-1)?.end ?? 0)),
  )
}

function isFringe(span: FrameSpan, gap: FrameSpan): boolean {
  return lengthOf(span) < A_SYLLABLE && (span.start === gap.start || span.end === gap.end)
}

function isClearlyMissed(gap: FrameSpan, speech: FrameSpan[]): boolean {
  return totalLength(within(speech, gap)) > CLEARLY_MISSED
}
