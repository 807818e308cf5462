// A chunk whose channels are speakers: each is transcribed by itself, and their turns are put in order of time.
import { diffArrays } from 'diff'
import { type ChunkRequest, framePowers, SAMPLE_RATE } from '../../../contracts/index.js'
import { joinLines } from '../../../contracts/writing-systems.js'
import { sum } from '../../../core/collections.js'
import { withoutCrosstalk } from '../../audio/crosstalk.js'
import { runsOf } from '../../transcripts/sentences.js'
import type { TimedText } from '../../transcripts/tables.js'
import { type DecodedChunk, decodeChunk, type Infer } from './decode.js'
import { wordsOf } from './repetition.js'

/** A speaker who pauses this long while another talks has ended their turn. */
const YIELDING_MS = 700
/** Two people do say "thank you" at once. A longer phrase that is also 6 dB fainter is an echo. */
const ECHO = { fewestWords: 3, shareOfWords: 0.7, shareOfPower: 0.25 }

/** The request's samples are interleaved. A chunk of one channel has no speakers but those that the engine names. */
export async function decodeChannels(infer: Infer, request: ChunkRequest, channels: number): Promise<DecodedChunk> {
  if (channels === 1) return decodeChunk(infer, request)

  const turns: TimedText[] = []
  const voices = new Map(
    withoutCrosstalk(request.samples, channels).map((samples, channel) => [`Speaker ${channel + 1}`, samples]),
  )
  let { language } = request
  let droppedRepeats = false

  for (const [speaker, samples] of voices) {
    if (samples.every((sample) => sample === 0)) continue

    const decoded = await decodeChunk(infer, { ...request, samples, language })
    turns.push(...decoded.segments.map((segment) => ({ ...segment, speaker })))
    if (decoded.segments.length > 0) language ??= decoded.language
    droppedRepeats ||= Boolean(decoded.droppedRepeats)
  }

  const parts = turns.flatMap((turn) => splitAtReplies(turn, turns))
  const segments = parts.filter((turn) => !isEcho(turn, parts, voices))
  return { segments: segments.sort((turn, other) => turn.startMs - other.startMs), language, droppedRepeats }
}

/** An echo that a loudspeaker has distorted can pass for a voice, until its words are known. */
function isEcho(turn: TimedText, all: readonly TimedText[], voices: ReadonlyMap<string, Int16Array>): boolean {
  const keysOf = (turns: readonly TimedText[]): string[] => wordsOf(turns).map(({ key }) => key)
  const own = keysOf([turn])
  if (own.length < ECHO.fewestWords) return false

  const meanwhile = all.filter(({ startMs, endMs }) => startMs < turn.endMs && endMs > turn.startMs)
  const energyOf = (speaker = ''): number =>
    sum(
      framePowers(voices.get(speaker) ?? new Int16Array(), SAMPLE_RATE / 1000).subarray(turn.startMs, turn.endMs),
      Number,
    )

  return [...voices.keys()].some((speaker) => {
    const changes = diffArrays(own, keysOf(meanwhile.filter((other) => other.speaker === speaker)))
    const shared = sum(changes, ({ added, removed, count }) => (added || removed ? 0 : count))

    return shared >= ECHO.shareOfWords * own.length && energyOf(turn.speaker) < ECHO.shareOfPower * energyOf(speaker)
  })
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
