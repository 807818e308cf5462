// Turns a chunk into timed text: finds its speech, reads it, and reads again whatever looped or was left out.
// Nothing here is random, so the same audio always gives the same text.
import { type ChunkRequest, type ChunkTranscript, SAMPLE_RATE } from '../../../runtime/contracts/index.js'
import { Excerpt } from './excerpt.js'
import { FRAMES_PER_SECOND, type Spectrogram } from './network/spectrogram.js'
import {
  endsInRush,
  FULL_WINDOW,
  type Hypothesis,
  hasClearLanguage,
  isDoubtful,
  isNotSpeech,
  type Model,
  read,
  shortWindow,
} from './reading.js'
import { extent, type FrameSpan, gaps, lengthOf, totalLength, within } from './spans.js'
import { detectSpeech, quietestFrame } from './speech-detection.js'
import { fitToSpeech, missedStretches } from './timing.js'
import { knownLanguage, type Vocabulary } from './vocabulary.js'
import { type HeardWord, placeWords } from './words.js'

interface TimedText extends FrameSpan {
  text: string
  tokenCount: number
  words: HeardWord[]
}

/** Speech on either side of such a pause is read apart, so that no segment stays on screen across it. */
const LONG_PAUSE = 3 * FRAMES_PER_SECOND

/** An excerpt this short that loops is not halved again. */
const SHORTEST_TO_HALVE = 5 * FRAMES_PER_SECOND

/** A job keeps the first language that it is told, so a guess from a word or two is not reported. */
const CERTAIN_LANGUAGE = 0.8
const AMPLE_SPEECH = 5 * FRAMES_PER_SECOND

/** Missed speech this short may be only the last words of the phrase before, which was timed too early. */
const A_FEW_WORDS = 1.5 * FRAMES_PER_SECOND

/** Speech yields three or four tokens a second. A phrase of some length with far fewer may lack a part. */
const FEWEST_TOKENS_PER_FRAME = 2 / FRAMES_PER_SECOND
const SHORTEST_TO_DOUBT = 3 * FRAMES_PER_SECOND
const MUCH_MORE_TEXT = 1.5

const MOST_PROMPT_TOKENS = 100

export async function recognise(model: Model, request: ChunkRequest): Promise<ChunkTranscript> {
  const language = request.language === undefined ? undefined : knownLanguage(model.vocabulary, request.language)
  if (request.samples.length < SAMPLE_RATE / FRAMES_PER_SECOND) return { segments: [] }

  const spectrogram = await model.network.spectrogram(request.samples)
  // After a loop, the same window would only give the same loop again.
  const windowFor = model.takesShortWindows && !request.afterLoop ? shortWindow : () => FULL_WINDOW
  const recogniser = new Recogniser(model, spectrogram, language, windowFor)
  const texts = await recogniser.all(promptFor(request.vocabulary ?? [], model.vocabulary))

  const seconds = (frame: number): number => frame / FRAMES_PER_SECOND
  return {
    segments: texts.map(({ start, end, text, words }) => ({
      start: seconds(start),
      end: seconds(end),
      text,
      words: words.map((word) => ({
        ...word,
        text: word.text.trim(),
        start: seconds(word.start),
        end: seconds(word.end),
      })),
    })),
    language: texts.length > 0 ? (request.language ?? recogniser.language) : undefined,
  }
}

class Recogniser {
  readonly #speech: FrameSpan[]

  constructor(
    private readonly model: Model,
    private readonly spectrogram: Spectrogram,
    public language: string | undefined,
    private readonly windowFor: (excerpt: Excerpt) => number,
  ) {
    this.#speech = detectSpeech(spectrogram)
  }

  async all(prompt: number[]): Promise<TimedText[]> {
    const whole = { start: 0, end: this.spectrogram.frames }
    const cuts = gaps(this.#speech, extent(this.#speech))
      .filter((pause) => lengthOf(pause) >= LONG_PAUSE)
      .map(({ start, end }) => ({ start: start + LONG_PAUSE / 2, end: end - LONG_PAUSE / 2 }))

    // The stretch with most speech goes first, to settle the language for the rest.
    const stretches = gaps(cuts, whole).sort((a, b) => this.#speechLength(b) - this.#speechLength(a))
    const texts: TimedText[] = []
    for (const stretch of stretches) texts.push(...(await this.#stretch(stretch, prompt)))

    return texts.sort((a, b) => a.start - b.start)
  }

  async #stretch(bounds: FrameSpan, prompt: number[]): Promise<TimedText[]> {
    const speech = within(this.#speech, bounds)
    if (speech.length === 0) return []

    const excerpt = new Excerpt(this.spectrogram, speech, bounds)
    if (excerpt.frames > FULL_WINDOW) return this.#halves(bounds, prompt)

    const options = { language: this.language, prompt, window: this.windowFor(excerpt), forbidLoops: false }
    let reading = await read(this.model, excerpt, options)
    if (isNotSpeech(reading)) return []
    if (reading.languageCertainty >= CERTAIN_LANGUAGE) this.language ??= reading.language

    // Halving ends a loop, and also keeps a sentence that really was said many times.
    if (reading.looped && excerpt.frames > SHORTEST_TO_HALVE) return this.#halves(bounds, [])
    if (reading.looped && !hasClearLanguage(reading)) return []

    const wasPlain = prompt.length === 0 && options.window === FULL_WINDOW
    if (reading.looped || (!wasPlain && (isDoubtful(reading) || endsInRush(reading, excerpt)))) {
      reading = await read(this.model, excerpt, { ...options, prompt: [], window: FULL_WINDOW, forbidLoops: true })
      if (isNotSpeech(reading)) return []
    }

    const texts = fitToSpeech(this.#texts(reading, excerpt), speech, bounds)
    if (texts.length === 0) return []

    if (totalLength(speech) >= AMPLE_SPEECH) this.language ??= reading.language
    return this.#withMissedSpeech(texts, bounds, prompt)
  }

  async #halves(bounds: FrameSpan, prompt: number[]): Promise<TimedText[]> {
    const { start, end } = extent(within(this.#speech, bounds))
    const quarter = Math.floor((end - start) / 4)
    const cut = quietestFrame(this.spectrogram, { start: start + quarter, end: end - quarter })

    return [
      ...(await this.#stretch({ start: bounds.start, end: cut }, prompt)),
      ...(await this.#stretch({ start: cut, end: bounds.end }, prompt)),
    ]
  }

  /** Whisper often stops before the last phrase of a window, expecting to meet it again in the next. */
  async #withMissedSpeech(texts: TimedText[], bounds: FrameSpan, prompt: number[]): Promise<TimedText[]> {
    const all: TimedText[] = []
    for (const text of texts) all.push(...(await this.#inFull(text)))

    for (const gap of missedStretches(texts, within(this.#speech, bounds), bounds)) {
      const found = await this.#stretch(gap, prompt)
      const before = texts.filter(({ end }) => end <= gap.start)
      const isEcho = this.#speechLength(gap) < A_FEW_WORDS && letters(before).endsWith(letters(found))

      if (!isEcho) all.push(...found)
    }

    return all.sort((a, b) => a.start - b.start)
  }

  /** Whisper may skip words inside a phrase, above all when they repeat the words before. */
  async #inFull(text: TimedText): Promise<TimedText[]> {
    const spoken = this.#speechLength(text)
    if (spoken < SHORTEST_TO_DOUBT || text.tokenCount >= spoken * FEWEST_TOKENS_PER_FRAME) return [text]

    const parts = await this.#halves(text, [])
    return letters(parts).length >= letters([text]).length * MUCH_MORE_TEXT ? parts : [text]
  }

  #texts({ phrases }: Hypothesis, excerpt: Excerpt): TimedText[] {
    return phrases
      .map(({ start, end, tokens, words }) => ({
        start: excerpt.source(start),
        end: excerpt.source(end),
        tokenCount: tokens.length,
        words: placeWords(words, (frame) => excerpt.source(frame), this.#speech),
        text: this.model.vocabulary.decode(tokens).replaceAll('\uFFFD', '').trim(),
      }))
      .filter((phrase) => letters([phrase]) !== '')
  }

  #speechLength(bounds: FrameSpan): number {
    return totalLength(within(this.#speech, bounds))
  }
}

function letters(texts: TimedText[]): string {
  return texts.map(({ text }) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')).join('')
}

/** The terms that fit, as if they had just been said, which makes Whisper spell them the same way. */
function promptFor(terms: readonly string[], vocabulary: Vocabulary): number[] {
  const tokens: number[] = []

  for (const term of terms.filter((term) => term.trim() !== '')) {
    const spelling = vocabulary.encode(` ${term.trim()},`)
    if (tokens.length + spelling.length > MOST_PROMPT_TOKENS) break
    tokens.push(...spelling)
  }

  return tokens.length > 0 ? [...tokens.slice(0, -1), ...vocabulary.encode('.')] : []
}
