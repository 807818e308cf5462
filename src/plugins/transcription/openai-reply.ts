// Reads the segments, words and speakers of a reply from `/audio/transcriptions`.
import { ProviderError, SAMPLE_RATE, type Segment, type SegmentWord } from '../../runtime/contracts/index.js'
import { listAt, numberAt, textAt, valueAt } from '../http/index.js'
import { placeOnSpeech } from './word-times.js'

/** Whisper's own rule for a segment that is probably silence. */
const NO_SPEECH = { probability: 0.6, logProbability: -1 }

export function segmentsOf(json: unknown, samples: Int16Array, providerName: string): Segment[] {
  const words = wordsOf(json)
  const text = textAt(json, 'text')
  const listed = ['speaker_segments', 'segments']
    .map((name) => listAt(json, name))
    .find((list) => list.length > 0 && list.every((segment) => textAt(segment, 'text') !== undefined))

  if (listed) {
    const segments = listed.map((segment) => segmentOf(segment, samples.length / SAMPLE_RATE))
    return withWords(segments, words).filter((_, index) => !isSilence(listed[index]))
  }
  if (text === undefined) {
    throw new ProviderError('PROVIDER_CONFIG', `${providerName} answered without a transcript.`, {
      hint: 'Check that the server speaks the OpenAI API, and that the model transcribes.',
    })
  }

  const [first, last] = [words[0], words.at(-1)]
  return first && last ? [{ start: first.start, end: last.end, text, words }] : placeOnSpeech(text, samples)
}

function segmentOf(json: unknown, chunkSeconds: number): Segment {
  return {
    start: numberAt(json, 'start') ?? 0,
    end: numberAt(json, 'end') ?? chunkSeconds,
    text: textAt(json, 'text') ?? '',
    words: wordsOf(json),
    speaker: textAt(json, 'speaker') ?? textAt(json, 'speaker_id'),
  }
}

function wordsOf(json: unknown): SegmentWord[] {
  return listAt(json, 'words').flatMap((word) => {
    const [text, start, end] = [textAt(word, 'word'), numberAt(word, 'start'), numberAt(word, 'end')]
    if (text === undefined || start === undefined || end === undefined) return []

    return { text, start, end, confidence: numberAt(word, 'probability') }
  })
}

/** OpenAI and Groq list the words apart from the segments. Servers built on Whisper's own code put them inside. */
function withWords(segments: Segment[], words: readonly SegmentWord[]): Segment[] {
  if (segments.some((segment) => segment.words?.length)) return segments

  for (const word of words) {
    const middle = (word.start + word.end) / 2
    const owner = segments.findLast(({ start }) => start < middle) ?? segments[0]
    owner?.words?.push(word)
  }
  return segments
}

function isSilence(segment: unknown): boolean {
  return (
    (numberAt(segment, 'no_speech_prob') ?? 0) > NO_SPEECH.probability &&
    Number(valueAt(segment, 'avg_logprob')) < NO_SPEECH.logProbability
  )
}
