// One pass of the network over one excerpt, and the judgement of what came out.
import { type Decoded, decodeGreedily, summarise } from './decoding.js'
import type { Excerpt } from './excerpt.js'
import type { Network } from './network/network.js'
import { FRAMES_PER_SECOND } from './network/spectrogram.js'
import type { Vocabulary } from './vocabulary.js'

export interface Model {
  network: Network
  vocabulary: Vocabulary
  /** The large sizes invent text at the end of anything but a full window. */
  takesShortWindows: boolean
}

export interface ReadingOptions {
  /** Undefined takes the detected one. */
  language: string | undefined
  prompt: number[]
  /** The length of the encoder's input. */
  window: number
  forbidLoops: boolean
}

export interface Hypothesis extends Decoded {
  language: string
  /** The probability of the likeliest language. Sound that is not speech resembles none in particular. */
  languageCertainty: number
  noSpeechProbability: number
}

export const FULL_WINDOW = 30 * FRAMES_PER_SECOND

/** Whisper learnt from full windows. With less silence after the speech than this, it repeats itself. */
const PADDING = 3 * FRAMES_PER_SECOND
const SHORTEST_WINDOW = 12 * FRAMES_PER_SECOND

/** These thresholds are those of OpenAI's own decoder. */
const DOUBTFUL_LOG_PROBABILITY = -1
const LIKELY_SILENT = 0.6

const POSSIBLY_SILENT = 0.25
const NO_CLEAR_LANGUAGE = 0.5

/** What Whisper makes of a cough or a knock is a word or two. */
const STRAY_TOKENS = 3

/** Ten tokens a second: more than speech in a Latin script yields. */
const RUSHED_TOKENS_PER_FRAME = 10 / FRAMES_PER_SECOND

/** The encoder's work grows faster than its input, so it gets no more than the excerpt needs. */
export function shortWindow({ frames }: Excerpt): number {
  return Math.min(FULL_WINDOW, Math.max(SHORTEST_WINDOW, frames + PADDING))
}

export async function read(
  { network, vocabulary }: Model,
  excerpt: Excerpt,
  options: ReadingOptions,
): Promise<Hypothesis> {
  const { startOfTranscript, startOfPrompt, transcribe, languages } = vocabulary
  const { prompt, forbidLoops } = options
  const beginDecoding = await network.encode(excerpt.features(options.window))

  const impression = firstImpression((await beginDecoding()([startOfTranscript])).logits, vocabulary)
  const language = options.language ?? impression.language
  const languageToken = languages.get(language)

  const prefix = [
    ...(prompt.length > 0 ? [startOfPrompt, ...prompt] : []),
    startOfTranscript,
    ...(languageToken ? [languageToken, transcribe] : []),
  ]
  const decoded = await decodeGreedily(beginDecoding(), vocabulary, { prefix, frames: excerpt.frames, forbidLoops })

  return { ...decoded, ...impression, language }
}

export function isDoubtful(reading: Hypothesis): boolean {
  return reading.meanLogProbability < DOUBTFUL_LOG_PROBABILITY
}

/** Whether the last phrase has far too many words for the last second, which is how a short window goes wrong. */
export function endsInRush({ phrases }: Hypothesis, excerpt: Excerpt): boolean {
  const last = phrases.at(-1)
  if (!last || phrases.length === 1) return false

  const framesLeft = excerpt.frames - last.start
  return framesLeft < FRAMES_PER_SECOND && last.tokens.length > framesLeft * RUSHED_TOKENS_PER_FRAME
}

export function hasClearLanguage(reading: Hypothesis): boolean {
  return reading.languageCertainty >= NO_CLEAR_LANGUAGE
}

/** No single sign is enough: hard speech is doubtful too, and related languages share their probability. */
export function isNotSpeech(reading: Hypothesis): boolean {
  const { noSpeechProbability, phrases } = reading

  if (noSpeechProbability > LIKELY_SILENT && isDoubtful(reading)) return true

  const isStray = phrases.flatMap(({ tokens }) => tokens).length <= STRAY_TOKENS
  return noSpeechProbability > POSSIBLY_SILENT && !hasClearLanguage(reading) && (isStray || reading.looped)
}

function firstImpression(logits: Float32Array, { languages, noSpeech }: Vocabulary): Omit<Hypothesis, keyof Decoded> {
  const noSpeechProbability = Math.exp((logits[noSpeech] ?? 0) - summarise(logits).logSum)
  if (languages.size === 0) return { language: 'en', languageCertainty: 1, noSpeechProbability }

  const { best, greatest, logSum } = summarise(Float32Array.from(languages.values(), (token) => logits[token] ?? 0))
  return {
    language: [...languages.keys()][best] ?? 'en',
    languageCertainty: Math.exp(greatest - logSum),
    noSpeechProbability,
  }
}
