// From one chunk's samples to the text that is saved for it.

import type { ChunkRequest, ChunkTranscript, Segment, SegmentWord } from '../../../contracts/index.js'
import { findPause } from '../../audio/cutter.js'
import { millisecondsOf } from '../../transcripts/recordings.js'
import { oneLine } from '../../transcripts/split-words.js'
import type { TimedText, TimedWord } from '../../transcripts/tables.js'
import { shifted } from '../../transcripts/words.js'
import { hasLoop, withoutLoops } from './repetition.js'

/** Part of every job's identity. It changes when the audio format, or the way from segments to text, does. */
export const TEXT_RULE = 's16le 16000 mono; segments trimmed and joined by a space; loops decoded again; 1'

export type Infer = (request: ChunkRequest) => Promise<ChunkTranscript>

export interface DecodedChunk {
  segments: TimedText[]
  language?: string
  /** No decoding was free of loops, so the repeats were dropped. */
  droppedRepeats?: boolean
}

export function textOf(segments: readonly TimedText[]): string {
  return segments.map(({ text }) => text).join(' ')
}

/** A result with a repetition loop is decoded again without any context, and then in two halves. */
export async function decodeChunk(infer: Infer, request: ChunkRequest): Promise<DecodedChunk> {
  const { samples, language, detectsLanguage } = request
  const decode = async (part: ChunkRequest, fromSample = 0): Promise<DecodedChunk> => {
    const lengthMs = millisecondsOf(part.samples.length)
    // An engine may hand its samples over to another thread.
    const transcript = await infer({ language, detectsLanguage, ...part, samples: part.samples.slice() })
    return { language: transcript.language, segments: tidy(transcript.segments, millisecondsOf(fromSample), lengthMs) }
  }

  const first = await decode(request)
  if (!hasLoop(first.segments)) return first

  const again = await decode({ samples, afterLoop: true })
  if (!hasLoop(again.segments)) return again

  const cut = findPause(samples, samples.length / 3, Math.ceil((samples.length * 2) / 3))
  const halves = [
    await decode({ samples: samples.subarray(0, cut), afterLoop: true }),
    ...(cut < samples.length ? [await decode({ samples: samples.subarray(cut), afterLoop: true }, cut)] : []),
  ]

  return {
    language: again.language,
    segments: halves.flatMap(({ segments }) => withoutLoops(segments)),
    droppedRepeats: halves.some(({ segments }) => hasLoop(segments)),
  }
}

/** Whatever times an engine gives, these lie within the audio. Only another speaker may begin before one has ended. */
function tidy(segments: readonly Segment[], offsetMs: number, lengthMs: number): TimedText[] {
  const tidied: TimedText[] = []

  for (const segment of segments) {
    const [text, speaker] = [oneLine(segment.text), oneLine(segment.speaker ?? '') || undefined]
    if (text === '') continue

    const last = tidied.at(-1)
    const advance = forwardOnly((last?.speaker === speaker ? last?.endMs : last?.startMs) ?? 0, lengthMs)
    const startMs = advance(segment.start)
    const words = tidyWords(segment.words ?? [], advance)

    tidied.push({
      startMs,
      endMs: advance(segment.end),
      text,
      ...(speaker && { speaker }),
      ...(segment.language && { language: segment.language }),
      ...(words.length > 0 && { words }),
    })
  }
  return tidied.map((segment) => shifted(segment, offsetMs))
}

function tidyWords(words: readonly SegmentWord[], advance: (seconds: number) => number): TimedWord[] {
  return words
    .map((word) => ({ ...word, text: oneLine(word.text) }))
    .filter(({ text }) => text !== '')
    .map(({ text, start, end, confidence = Number.NaN }) => ({
      text,
      startMs: advance(start),
      endMs: advance(end),
      ...(confidence >= 0 && confidence <= 1 && { confidence: Number(confidence.toFixed(3)) }),
    }))
}

/** Turns seconds into milliseconds that never go back, and stay between two limits. */
function forwardOnly(earliestMs: number, latestMs: number): (seconds: number) => number {
  let reachedMs = earliestMs

  return (seconds) => {
    reachedMs = Math.min(latestMs, Math.max(reachedMs, Math.round(seconds * 1000) || 0))
    return reachedMs
  }
}
