// One pass of the network over one excerpt, and the judgement of what came out.
import { type Decoded, decodeGreedily, summarise } from './decoding.js'
import type { Excerpt } from './excerpt.js'
import { type LanguageOdds, likeliest } from './language.js'
import type { Network } from './network/network.js'
import { FRAMES_PER_SECOND } from './network/spectrogram.js'
import type { SpeechDetector } from './silero.js'
import type { FrameSpan } from './spans.js'
import type { Vocabulary } from './vocabulary.js'

export interface Model {
  detector: SpeechDetector
  network: Network
  vocabulary: Vocabulary
  /** The large sizes invent text at the end of anything but a full window. */
  takesShortWindows: boolean
}

export interface ReadingOptions {
  language: string
  prompt: number[]
  forbidLoops: boolean
}

/** What the decoder makes of audio before it writes a word. */
export interface Impression {
  languages: LanguageOdds
  noSpeechProbability: number
}

export type Hypothesis = Decoded & Impression & { language: string }

/** An excerpt that the encoder has heard. That is the costly part, so all questions about it share one pass. */
export interface Listening extends Impression {
  /** The odds for one passage, given in frames of the spectrogram. */
  languagesIn(passage: FrameSpan): Promise<LanguageOdds>
  read(options: ReadingOptions): Promise<Hypothesis>
}

export const FULL_WINDOW = 30 * FRAMES_PER_SECOND

/** Whisper learnt from full windows. With less silence after the speech than this, it repeats itself. */
const PADDING = 3 * FRAMES_PER_SECOND
const SHORTEST_WINDOW = 12 * FRAMES_PER_SECOND

/** These thresholds are those of OpenAI's own decoder. */
const DOUBTFUL_LOG_PROBABILITY = -1
const LIKELY_SILENT = 0.6

const CONVINCING_LOG_PROBABILITY = -0.8
const UNLIKELY_SILENT = 0.5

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

/** `window` is the length of the encoder's input. */
export async function listen({ network, vocabulary }: Model, excerpt: Excerpt, window: number): Promise<Listening> {
  const { startOfTranscript, startOfPrompt, transcribe, languages } = vocabulary
  const beginDecoding = await network.encode(excerpt.features(window))

  const impressionOf = async (frames?: FrameSpan[]): Promise<Impression> =>
    firstImpression((await beginDecoding(frames)([startOfTranscript])).logits, vocabulary)
  const impression = await impressionOf()

  return {
    ...impression,

    async languagesIn(passage) {
      // Without the silence that it is used to finding after speech, the decoder's answer is arbitrary.
      const padding = { start: excerpt.frames, end: window }
      return (await impressionOf([excerpt.framesOf(passage), padding])).languages
    },

    async read({ language, prompt, forbidLoops }) {
      const languageToken = languages.get(language)
      const prefix = [
        ...(prompt.length > 0 ? [startOfPrompt, ...prompt] : []),
        startOfTranscript,
        ...(languageToken ? [languageToken, transcribe] : []),
      ]
      const options = { prefix, frames: excerpt.frames, forbidLoops }

      return { ...impression, language, ...(await decodeGreedily(beginDecoding(), vocabulary, options)) }
    },
  }
}

export function isDoubtful(reading: Hypothesis): boolean {
  return reading.meanLogProbability < DOUBTFUL_LOG_PROBABILITY
}

export function seemsSilent(reading: Hypothesis): boolean {
  return reading.noSpeechProbability > LIKELY_SILENT
}

/** Stricter than being neither doubtful nor silent: either sign alone, and a weaker one, speaks against the text. */
export function isConvincing({ meanLogProbability, noSpeechProbability }: Hypothesis): boolean {
  return meanLogProbability >= CONVINCING_LOG_PROBABILITY && noSpeechProbability < UNLIKELY_SILENT
}

/** Whether the last phrase has far too many words for the last second, which is how a short window goes wrong. */
export function endsInRush({ phrases }: Hypothesis, excerpt: Excerpt): boolean {
  const last = phrases.at(-1)
  if (!last || phrases.length === 1) return false

  const framesLeft = excerpt.frames - last.start
  return framesLeft < FRAMES_PER_SECOND && last.tokens.length > framesLeft * RUSHED_TOKENS_PER_FRAME
}

export function hasClearLanguage(reading: Hypothesis): boolean {
  return likeliest(reading.languages).probability >= NO_CLEAR_LANGUAGE
}

/** No single sign is enough: hard speech is doubtful too, and related languages share their probability. */
export function isNotSpeech(reading: Hypothesis): boolean {
  const { noSpeechProbability, phrases } = reading

  if (seemsSilent(reading) && isDoubtful(reading)) return true

  const isStray = phrases.flatMap(({ tokens }) => tokens).length <= STRAY_TOKENS
  return noSpeechProbability > POSSIBLY_SILENT && !hasClearLanguage(reading) && (isStray || reading.looped)
}

function firstImpression(logits: Float32Array, { languages, noSpeech }: Vocabulary): Impression {
  const noSpeechProbability = Math.exp((logits[noSpeech] ?? 0) - summarise(logits).logSum)
  if (languages.size === 0) return { languages: new Map([['en', 1]]), noSpeechProbability }

  const { logSum } = summarise(Float32Array.from(languages.values(), (token) => logits[token] ?? 0))
  const odds = [...languages].map(([code, token]): [string, number] => [code, Math.exp((logits[token] ?? 0) - logSum)])

  return { languages: new Map(odds), noSpeechProbability }
}
