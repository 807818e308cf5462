// Greedy decoding under Whisper's grammar: a timestamp, text, a later timestamp, and so on until the end token.

import { alignTokens } from './alignment.js'
import { FRAMES_PER_POSITION, type TextDecoding } from './network/network.js'
import type { Vocabulary } from './vocabulary.js'
import { type HeardWord, wordsOf } from './words.js'

/** Text between two frames of the encoder's input. */
export interface Phrase {
  start: number
  end: number
  tokens: number[]
  /** Timed by the decoder's attention, which is more exact than the phrase's timestamps and may disagree with them. */
  words: HeardWord[]
}

/** A phrase as it is decoded, with the step that chose its first word. */
type Draft = Omit<Phrase, 'words'> & { firstStep: number }

interface Choice {
  token: number
  logProbability: number
  /** Among the tokens of its own kind. That a phrase might have ended instead casts no doubt on a word. */
  probability: number
}

type Step = Choice & { attention: Float32Array }

export interface Decoded {
  phrases: Phrase[]
  /** Decoding was given up, because it repeated itself or ran out of room. */
  looped: boolean
  meanLogProbability: number
}

export interface DecodingOptions {
  prefix: number[]
  /** The length of the audio, without padding. */
  frames: number
  /** Steers away from a loop instead of giving up at one. */
  forbidLoops: boolean
}

const FRAMES_PER_TIMESTAMP = 2
const LATEST_FIRST_TIMESTAMP = 50
const CONTEXT_TOKENS = 448

/** Beyond the fastest speech in the script that takes most tokens. */
const MOST_TOKENS_PER_FRAME = 0.3
const SPARE_TOKENS = 16

const LOOP_REPEATS = 3
const SHORTEST_LOOP = 12

/** A logit this far below the best adds nothing to a sum of probabilities. */
const NEGLIGIBLE = 14
const NEVER = Number.NEGATIVE_INFINITY

export async function decodeGreedily(
  advance: TextDecoding,
  vocabulary: Vocabulary,
  { prefix, frames, forbidLoops }: DecodingOptions,
): Promise<Decoded> {
  const { endOfText, firstTimestamp } = vocabulary
  const limit = Math.min(CONTEXT_TOKENS - prefix.length, SPARE_TOKENS + frames * MOST_TOKENS_PER_FRAME)
  const phrases: Draft[] = []
  const text: number[] = []
  const steps: Step[] = []
  let open: Draft | undefined

  const finish = (looped: boolean): Decoded => ({
    phrases: withWords(open?.tokens.length ? [...phrases, open] : phrases, steps, frames, vocabulary),
    looped,
    meanLogProbability: steps.reduce((total, step) => total + step.logProbability, 0) / steps.length,
  })

  for (let pending = prefix; steps.length < limit; ) {
    const { logits, attention } = await advance(pending)
    applyGrammar(logits, vocabulary, open, phrases.at(-1))

    let choice = choose(logits, firstTimestamp)
    while (choice.token < endOfText && endsInLoop([...text, choice.token])) {
      if (!forbidLoops) return finish(true)
      logits[choice.token] = NEVER
      choice = choose(logits, firstTimestamp)
    }

    const { token } = choice
    const frame = (token - firstTimestamp) * FRAMES_PER_TIMESTAMP
    steps.push({ ...choice, attention })
    pending = [token]

    // Whatever begins after the audio has ended is invented.
    if (token === endOfText || (!open && frame >= frames)) return finish(false)

    if (!open) {
      open = { start: frame, end: frames, tokens: [], firstStep: steps.length }
    } else if (token < endOfText) {
      open.tokens.push(token)
      text.push(token)
    } else {
      phrases.push({ ...open, end: frame })
      open = undefined
    }
  }

  return finish(true)
}

function withWords(drafts: Draft[], steps: Step[], frames: number, vocabulary: Vocabulary): Phrase[] {
  const positions = Math.floor(frames / FRAMES_PER_POSITION)
  const starts = alignTokens(
    steps.map(({ attention }) => attention),
    positions,
  )
  const frameOf = (step: number): number => (starts[step] ?? positions) * FRAMES_PER_POSITION
  const timed = steps.map((step, index) => ({ ...step, start: frameOf(index), end: frameOf(index + 1) }))

  return drafts.map(({ firstStep, ...phrase }) => ({
    ...phrase,
    words: wordsOf(timed.slice(firstStep, firstStep + phrase.tokens.length), vocabulary),
  }))
}

/** Whether the tokens end in one run said over and over. */
function endsInLoop(tokens: number[]): boolean {
  const last = tokens.length - 1

  for (let period = 1; period * LOOP_REPEATS <= tokens.length; period++) {
    let length = period
    while (length <= last && tokens[last - length] === tokens[last - length + period]) length++

    if (length >= Math.max(period * LOOP_REPEATS, SHORTEST_LOOP)) return true
  }

  return false
}

/** The logarithm of the sum of the exponentials of some logits, and the greatest with its index. */
export function summarise(
  logits: Float32Array,
  from = 0,
  to = logits.length,
): { best: number; greatest: number; logSum: number } {
  let best = from
  let greatest = NEVER
  let sum = 0

  for (let index = from; index < to; index++) {
    const logit = logits[index] ?? NEVER
    if (logit <= greatest - NEGLIGIBLE) continue

    if (logit > greatest) {
      sum = sum * Math.exp(greatest - logit) + 1
      greatest = logit
      best = index
    } else {
      sum += Math.exp(logit - greatest)
    }
  }

  return { best, greatest, logSum: greatest + Math.log(sum) }
}

function applyGrammar(logits: Float32Array, vocabulary: Vocabulary, open?: Draft, previous?: Draft): void {
  const { endOfText, firstTimestamp } = vocabulary
  const timestampAt = (frame: number): number => firstTimestamp + frame / FRAMES_PER_TIMESTAMP

  for (const token of vocabulary.suppressed) logits[token] = NEVER
  logits.fill(NEVER, endOfText + 1, firstTimestamp)

  if (open) {
    logits.fill(NEVER, firstTimestamp, open.tokens.length === 0 ? logits.length : timestampAt(open.start) + 1)
  } else if (previous) {
    logits.fill(NEVER, 0, endOfText).fill(NEVER, firstTimestamp, timestampAt(previous.end))
  } else {
    logits.fill(NEVER, 0, firstTimestamp).fill(NEVER, firstTimestamp + LATEST_FIRST_TIMESTAMP + 1)
  }
}

/** The probability of a timestamp is spread over many tokens, so their sum is compared with the best text token. */
function choose(logits: Float32Array, firstTimestamp: number): Choice {
  const text = summarise(logits, 0, firstTimestamp)
  const time = summarise(logits, firstTimestamp)

  if (time.logSum > text.greatest) {
    const logProbability = time.greatest - time.logSum
    return { token: time.best, logProbability, probability: Math.exp(logProbability) }
  }

  const { logSum } = summarise(Float32Array.of(text.logSum, time.logSum))
  return {
    token: text.best,
    logProbability: text.greatest - logSum,
    probability: Math.exp(text.greatest - text.logSum),
  }
}
