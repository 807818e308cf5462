// Which language a stretch of speech is read in, and where within it the language changes.
import { FRAMES_PER_SECOND } from './network/spectrogram.js'
import { extent, type FrameSpan, lengthOf } from './spans.js'

/** The probability of each language that the model knows. */
export type LanguageOdds = ReadonlyMap<string, number>

/** From less speech than this, Whisper often names a wrong language, and with some confidence. */
const ENOUGH_TO_TELL = 1.5 * FRAMES_PER_SECOND
const TWO_WORDS = 0.8 * FRAMES_PER_SECOND
const AMPLE_SPEECH = 5 * FRAMES_PER_SECOND

const BEYOND_DOUBT = 0.95
const CERTAIN = 0.8
const PROBABLE = 0.5

/** An accent or a related language leaves the expected one more than this share of the likeliest one's odds. */
const RULED_OUT = 0.05

/** Two seconds of another language may take only a few thousandths from the odds of a whole stretch. */
const UNMIXED = 0.999
const MUCH_MIXED = 0.95

/** People take a breath before they change language. */
const BREATH = 0.2 * FRAMES_PER_SECOND

export function likeliest(odds: LanguageOdds): { language: string; probability: number } {
  const [language, probability] = [...odds].reduce((best, entry) => (entry[1] > best[1] ? entry : best))
  return { language, probability }
}

/** The likeliest of the expected languages, unless `spoken` frames of speech are clearly in another. */
export function languageFor(odds: LanguageOdds, spoken: number, expected: ReadonlySet<string>): string {
  const best = likeliest(odds)
  if (expected.size === 0) return best.language

  const usual = likeliest(new Map([...odds].filter(([language]) => expected.has(language))))
  const isRuledOut = usual.probability < best.probability * RULED_OUT
  const isClear =
    spoken >= ENOUGH_TO_TELL ? best.probability >= PROBABLE : spoken >= TWO_WORDS && best.probability >= BEYOND_DOUBT
  return isRuledOut && isClear ? best.language : usual.language
}

/** A language that the speech is probably in, though not clearly enough to have been chosen. */
export function rivalOf(chosen: string, odds: LanguageOdds, spoken: number): string | undefined {
  const { language, probability } = likeliest(odds)
  return language !== chosen && probability >= PROBABLE && spoken >= ENOUGH_TO_TELL ? language : undefined
}

/** Whether the likeliest language may be expected of later chunks. A guess from a word or two may not. */
export function isSettled(odds: LanguageOdds, spoken: number): boolean {
  return spoken >= AMPLE_SPEECH || (spoken >= ENOUGH_TO_TELL && likeliest(odds).probability >= CERTAIN)
}

/** The speech in parts that are long enough to tell their language. A shorter one joins its nearer neighbour. */
export function passagesOf(speech: FrameSpan[]): FrameSpan[] {
  const passages = speech.map(({ start, end }) => ({ start, end }))

  for (;;) {
    const pairs = passages.slice(1).map((second, index) => {
      const first = passages[index] as FrameSpan
      return { index, first, second, pause: second.start - first.end }
    })
    const [closest] = pairs
      .filter(
        ({ first, second, pause }) => pause < BREATH || Math.min(lengthOf(first), lengthOf(second)) < ENOUGH_TO_TELL,
      )
      .sort((a, b) => a.pause - b.pause)
    if (!closest) return passages

    passages.splice(closest.index, 2, extent([closest.first, closest.second]))
  }
}

/**
 * The middles of the pauses at which speech seems to change to or from the language that it has as a whole. A passage's odds are
 * coloured by its surroundings, so each part is then to be judged alone.
 */
export async function languageChanges(
  speech: FrameSpan[],
  whole: LanguageOdds,
  oddsIn: (passage: FrameSpan) => Promise<LanguageOdds>,
): Promise<FrameSpan[]> {
  const passages = passagesOf(speech)
  const main = likeliest(whole)
  if (passages.length < 2 || main.probability >= UNMIXED) return []

  const changes: FrameSpan[] = []
  let before: { end: number; differs: boolean } | undefined

  for (const passage of passages) {
    const odds = await oddsIn(passage)
    const own = likeliest(odds).probability
    const differs = (odds.get(main.language) ?? 0) < own / 2 && (main.probability < MUCH_MIXED || own >= PROBABLE)

    if (before && before.differs !== differs) {
      const middle = Math.floor((before.end + passage.start) / 2)
      changes.push({ start: middle, end: middle })
    }
    before = { end: passage.end, differs }
  }
  return changes
}
