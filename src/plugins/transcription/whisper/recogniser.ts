// Turns a chunk into timed text: finds its speech, reads each language in it, and reads again whatever looped or was
// left out. Nothing here is random, so the same audio always gives the same text.
import type { ChunkRequest, ChunkTranscript } from '../../../runtime/contracts/index.js'
import { Excerpt } from './excerpt.js'
import { isSettled, languageChanges, languageFor, rivalOf } from './language.js'
import { FRAMES_PER_SECOND, type Spectrogram } from './network/spectrogram.js'
import { A_FEW_WORDS, type HeardPhrase, heardPhrases, isEcho, letters, segmentOf } from './phrases.js'
import {
  endsInRush,
  FULL_WINDOW,
  type Hypothesis,
  hasClearLanguage,
  isConvincing,
  isDoubtful,
  isNotSpeech,
  type Listening,
  listen,
  type Model,
  seemsSilent,
  shortWindow,
} from './reading.js'
import { extent, type FrameSpan, gaps, lengthOf, totalLength, within } from './spans.js'
import { type DetectedSpeech, detectSpeech, quietestFrame } from './speech-detection.js'
import { missedStretches } from './timing.js'
import { knownLanguage, type Vocabulary } from './vocabulary.js'

interface Chunk extends DetectedSpeech {
  spectrogram: Spectrogram
  /** The language that the user chose. */
  fixedLanguage: string | undefined
  windowFor(excerpt: Excerpt): number
}

/** How a stretch is to be read. */
interface Approach {
  prompt: number[]
  /** Whisper has passed over this sound once, perhaps because it holds no words. */
  isSecondReading: boolean
}

/** Speech on either side of such a pause is read apart, so that no segment stays on screen across it. */
const LONG_PAUSE = 3 * FRAMES_PER_SECOND

const A_SENTENCE = 3 * FRAMES_PER_SECOND

/** An excerpt this short that loops is not halved again. */
const SHORTEST_TO_HALVE = 5 * FRAMES_PER_SECOND

/** Speech yields three or four tokens a second. A sentence with far fewer may lack a part. */
const FEWEST_TOKENS_PER_FRAME = 2 / FRAMES_PER_SECOND
const MUCH_MORE_TEXT = 1.5

const MOST_PROMPT_TOKENS = 100

export async function recognise(model: Model, request: ChunkRequest): Promise<ChunkTranscript> {
  const language = request.language === undefined ? undefined : knownLanguage(model.vocabulary, request.language)
  const fixedLanguage = request.detectsLanguage ? undefined : language

  const detected = await detectSpeech(model.detector, request.samples)
  if (detected.speech.length === 0) return { segments: [] }

  const spectrogram = await model.network.spectrogram(request.samples)
  // After a loop, the same window would only give the same loop again.
  const windowFor = model.takesShortWindows && !request.afterLoop ? shortWindow : () => FULL_WINDOW
  const recogniser = new Recogniser(model, { ...detected, spectrogram, fixedLanguage, windowFor }, language)
  const phrases = await recogniser.all(promptFor(request.vocabulary ?? [], model.vocabulary))

  return {
    segments: phrases.map((phrase) => ({ ...segmentOf(phrase), ...(!fixedLanguage && { language: phrase.language }) })),
    language: phrases.length > 0 ? (request.language ?? recogniser.language) : undefined,
  }
}

class Recogniser {
  /** The recording's language, and the others that this chunk has held so far. */
  readonly #languages = new Set<string>()

  constructor(
    private readonly model: Model,
    private readonly chunk: Chunk,
    /** The recording's language, once it is settled. */
    public language: string | undefined,
  ) {
    if (language) this.#languages.add(language)
  }

  all(prompt: number[]): Promise<HeardPhrase[]> {
    const { speech, spectrogram } = this.chunk
    const cuts = gaps(speech, extent(speech))
      .filter((pause) => lengthOf(pause) >= LONG_PAUSE)
      .map(({ start, end }) => ({ start: start + LONG_PAUSE / 2, end: end - LONG_PAUSE / 2 }))

    return this.#apart({ start: 0, end: spectrogram.frames }, cuts, { prompt, isSecondReading: false })
  }

  /** Reads the parts between the cuts. The one with most speech goes first, to settle the language for the rest. */
  async #apart(bounds: FrameSpan, cuts: FrameSpan[], approach: Approach): Promise<HeardPhrase[]> {
    const parts = gaps(cuts, bounds).sort((a, b) => this.#speechLength(b) - this.#speechLength(a))
    const phrases: HeardPhrase[] = []
    for (const part of parts) phrases.push(...(await this.#stretch(part, approach)))

    return phrases.sort((a, b) => a.start - b.start)
  }

  #halves(bounds: FrameSpan, approach: Approach): Promise<HeardPhrase[]> {
    const { start, end } = extent(within(this.chunk.speech, bounds))
    const quarter = Math.floor((end - start) / 4)
    const cut = quietestFrame(this.chunk.spectrogram, { start: start + quarter, end: end - quarter })

    return this.#apart(bounds, [{ start: cut, end: cut }], approach)
  }

  async #stretch(bounds: FrameSpan, approach: Approach): Promise<HeardPhrase[]> {
    const { spectrogram, fixedLanguage, windowFor } = this.chunk
    const speech = within(this.chunk.speech, bounds)
    if (speech.length === 0) return []

    const excerpt = new Excerpt(spectrogram, speech, bounds)
    if (excerpt.frames > FULL_WINDOW) return this.#halves(bounds, approach)

    const window = windowFor(excerpt)
    const listening = await listen(this.model, excerpt, window)
    const changes = fixedLanguage ? [] : await languageChanges(speech, listening.languages, listening.languagesIn)
    if (changes.length > 0) return this.#apart(bounds, changes, approach)

    const spoken = totalLength(speech)
    let reading = await this.#inBestLanguage(listening, spoken, approach.prompt)
    const { language } = reading
    if (isNotSpeech(reading)) return []

    // Halving ends a loop, and also keeps a sentence that really was said many times.
    if (reading.looped && excerpt.frames > SHORTEST_TO_HALVE) return this.#halves(bounds, { ...approach, prompt: [] })
    if (reading.looped && !hasClearLanguage(reading)) return []

    // A word or two is doubtful in any window, so it is not worth the encoder's time.
    const isUnsure = isDoubtful(reading) && spoken > A_FEW_WORDS
    const wantsFullWindow = window < FULL_WINDOW && (reading.looped || isUnsure || endsInRush(reading, excerpt))
    const mayBeMisled = approach.prompt.length > 0 && (isDoubtful(reading) || endsInRush(reading, excerpt))

    if (reading.looped || wantsFullWindow || mayBeMisled) {
      const plain = wantsFullWindow ? await listen(this.model, excerpt, FULL_WINDOW) : listening
      reading = await plain.read({ language, prompt: [], forbidLoops: true })
    }
    if (!this.#isCredible(reading, bounds, approach)) return []

    const phrases = heardPhrases(reading.phrases, excerpt, this.chunk, language)
    if (phrases.length === 0) return []

    this.#languages.add(language)
    if (isSettled(reading.languages, spoken)) this.language ??= language
    return this.#withMissedSpeech(phrases, bounds, approach.prompt)
  }

  /** Where the odds leave doubt, the text decides: speech that is read in the wrong language comes out unsure. */
  async #inBestLanguage(listening: Listening, spoken: number, prompt: number[]): Promise<Hypothesis> {
    const readIn = (language: string): Promise<Hypothesis> => listening.read({ language, prompt, forbidLoops: false })
    if (this.chunk.fixedLanguage) return readIn(this.chunk.fixedLanguage)

    const reading = await readIn(languageFor(listening.languages, spoken, this.#languages))
    const rival = rivalOf(reading.language, listening.languages, spoken)
    if (!rival || isConvincing(reading)) return reading

    const other = await readIn(rival)
    return isConvincing(other) && !other.looped ? other : reading
  }

  /** Where Whisper or the detector has had doubts about the sound, the text must speak for itself. */
  #isCredible(reading: Hypothesis, bounds: FrameSpan, { isSecondReading }: Approach): boolean {
    if (isNotSpeech(reading)) return false

    const certain = totalLength(within(this.chunk.certain, bounds))
    if (certain === 0) return isConvincing(reading) && hasClearLanguage(reading)

    // Seconds of sure speech hold words, however hard they are to make out. A moment of it may be a cough.
    if (certain >= A_SENTENCE) return !isSecondReading || !isDoubtful(reading)
    if (isSecondReading) return isConvincing(reading)
    return hasClearLanguage(reading) || !(seemsSilent(reading) || isDoubtful(reading))
  }

  /** Whisper often passes over a second voice, or stops before the last phrase, expecting it in the next window. */
  async #withMissedSpeech(phrases: HeardPhrase[], bounds: FrameSpan, prompt: number[]): Promise<HeardPhrase[]> {
    const all: HeardPhrase[] = []
    for (const phrase of phrases) all.push(...(await this.#inFull(phrase)))

    for (const gap of missedStretches(phrases, within(this.chunk.certain, bounds), bounds)) {
      const found = await this.#stretch(gap, { prompt, isSecondReading: true })
      if (!isEcho(found, phrases, gap, this.#speechLength(gap))) all.push(...found)
    }

    return all.sort((a, b) => a.start - b.start)
  }

  /** Whisper may skip words inside a phrase, above all when they repeat the words before. */
  async #inFull(phrase: HeardPhrase): Promise<HeardPhrase[]> {
    const spoken = this.#speechLength(phrase)
    const tokens = phrase.tokenCount
    if (spoken < A_SENTENCE || tokens >= spoken * FEWEST_TOKENS_PER_FRAME) return [phrase]

    const parts = await this.#halves(phrase, { prompt: [], isSecondReading: true })
    return letters(parts).length >= letters([phrase]).length * MUCH_MORE_TEXT ? parts : [phrase]
  }

  #speechLength(bounds: FrameSpan): number {
    return totalLength(within(this.chunk.speech, bounds))
  }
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
