// A chunk whose channels are speakers: each is transcribed by itself, and their turns are put in order of time.
import type { ChunkRequest } from '../../../contracts/index.js'
import { joinLines } from '../../../contracts/writing-systems.js'
import { withoutCrosstalk } from '../../audio/crosstalk.js'
import { runsOf } from '../../transcripts/sentences.js'
import type { TimedText } from '../../transcripts/tables.js'
import { type DecodedChunk, decodeChunk, type Infer } from './decode.js'

/** A speaker who pauses this long while another talks has ended their turn. */
const YIELDING_MS = 700

/** The request's samples are interleaved. A chunk of one channel has no speakers but those that the engine names. */
export async function decodeChannels(infer: Infer, request: ChunkRequest, channels: number): Promise<DecodedChunk> {
  if (channels === 1) return decodeChunk(infer, request)

  const turns: TimedText[] = []
  let { language } = request
  let droppedRepeats = false

  for (const [channel, samples] of withoutCrosstalk(request.samples, channels).entries()) {
    if (samples.every((sample) => sample === 0)) continue

    const decoded = await decodeChunk(infer, { ...request, samples, language })
    turns.push(...decoded.segments.map((segment) => ({ ...segment, speaker: `Speaker ${channel + 1}` })))
    if (decoded.segments.length > 0) language ??= decoded.language
    droppedRepeats ||= Boolean(decoded.droppedRepeats)
  }

  const segments = turns.flatMap((turn) => splitAtReplies(turn, turns))
  return { segments: segments.sort((turn, other) => turn.startMs - other.startMs), language, droppedRepeats }
}

/** An engine that hears one side of a talk may join what was said before and after the other's reply. */
function splitAtReplies(turn: TimedText, all: readonly TimedText[]): TimedText[] {
  const { words = [] } = turn
  const textOf = (own: typeof words): string => joinLines(own.map(({ text }) => text))
  // Some engines' words lack the punctuation of the text, which must not be lost.
  if (textOf(words).replaceAll(' ', '') !== turn.text.replaceAll(' ', '')) return [turn]

  const others = all.filter(({ speaker }) => speaker !== turn.speaker)
  const parts = runsOf(
    words,
    (word, next) =>
      next.startMs - word.endMs < YIELDING_MS ||
      !others.some(({ startMs, endMs }) => startMs < next.startMs && endMs > word.endMs),
  )
  if (parts.length === 1) return [turn]

  return parts.map((own) => ({
    ...turn,
    startMs: own[0]?.startMs ?? turn.startMs,
    endMs: own.at(-1)?.endMs ?? turn.endMs,
    text: textOf(own),
    words: own,
  }))
}
