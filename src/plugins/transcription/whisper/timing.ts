// Whisper's timestamps are rough, and it hands pauses to the phrases beside them. The detected speech corrects both.
import { extent, type FrameSpan, gaps, lengthOf, totalLength, within } from './spans.js'

/** Shorter gaps occur inside words. */
const SHORTEST_PAUSE = 15

/** How far a timestamp may be from the pause that it means. */
const TIMESTAMP_ERROR = 70

/** More speech than any error in a timestamp explains. */
const CLEARLY_MISSED = 100

/** Moves each phrase's edges out of pauses and out of its neighbours' words. The phrases stay in order. */
export function fitToSpeech<Phrase extends FrameSpan>(
  phrases: Phrase[],
  speech: FrameSpan[],
  bounds: FrameSpan,
): Phrase[] {
  const pauses = pausesIn(speech, bounds)
  let earliest = bounds.start

  return phrases.map((phrase) => {
    const snapped = { start: Math.max(earliest, snap(phrase.start, pauses)), end: snap(phrase.end, pauses) }
    const heard = within(speech, snapped)
    const start = Math.max(earliest, phrase.start)
    const fitted = heard.length > 0 ? extent(heard) : { start, end: Math.max(start, phrase.end) }

    earliest = fitted.end
    return { ...phrase, ...fitted }
  })
}

/**
 * The stretches with speech that no phrase accounts for. A word or two counts only after the last pause, which is
 * where Whisper drops them. Elsewhere they are in the text already, and merely timed badly.
 */
export function missedStretches(phrases: FrameSpan[], speech: FrameSpan[], bounds: FrameSpan): FrameSpan[] {
  const pauses = pausesIn(speech, bounds)
  const isPause = (frame: number): boolean => pauses.some(({ start, end }) => start <= frame && frame <= end)

  return gaps(phrases, bounds).filter((gap) => {
    const missed = totalLength(within(speech, gap))
    return missed > CLEARLY_MISSED || (missed > 0 && gap.end === bounds.end && isPause(gap.start))
  })
}

function pausesIn(speech: FrameSpan[], bounds: FrameSpan): FrameSpan[] {
  return gaps(speech, bounds).filter(
    (gap) => lengthOf(gap) >= SHORTEST_PAUSE || gap.start === bounds.start || gap.end === bounds.end,
  )
}

/** The nearest frame of a pause, if one is close by, or else the frame itself. */
function snap(frame: number, pauses: FrameSpan[]): number {
  const [nearest = frame] = pauses
    .map(({ start, end }) => Math.min(Math.max(frame, start), end))
    .filter((candidate) => Math.abs(candidate - frame) <= TIMESTAMP_ERROR)
    .sort((a, b) => Math.abs(a - frame) - Math.abs(b - frame))

  return nearest
}
