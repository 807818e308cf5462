// Engines and chunks cut speech wherever they like, so a sentence may span several turns.
import { BREAK_COST, endsSentence, joinPieces, measurePieces, type TextPiece } from '../../contracts/text-breaks.js'
import { divide } from '../../contracts/text-division.js'
import { joinLines } from '../../contracts/writing-systems.js'
import { groupBy, sum } from '../../core/collections.js'
import { splitWords } from './split-words.js'

export interface SentencePart {
  text: string
  startMs?: number | null
  endMs?: number | null
  speaker?: string | null
  language?: string | null
  recordingId?: string | null
}

export const MOST_TURNS_IN_SENTENCE = 12
const LONGEST_PAUSE_MS = 2000
/** A small letter shows that the speaker only hesitated. */
const LONGEST_HESITATION_MS = 30_000
/** Such as "[music]", which is no part of a sentence. */
const REMARK = /^[[(♪♫].*[\])♪♫]$/su

export function continuesSentence(turn: SentencePart, next: SentencePart): boolean {
  const isAlike = (['speaker', 'language', 'recordingId'] as const).every((key) => turn[key] === next[key])
  if (!isAlike || endsSentence(turn.text, next.text) || REMARK.test(turn.text) || REMARK.test(next.text)) return false

  const goesOn = /^\p{Ll}/u.test(next.text)
  const pauseMs = (next.startMs ?? Number.NaN) - (turn.endMs ?? Number.NaN)
  return Number.isNaN(pauseMs) ? goesOn : pauseMs <= (goesOn ? LONGEST_HESITATION_MS : LONGEST_PAUSE_MS)
}

/**
 * Gathers consecutive turns up to the end of a sentence. Speech that goes on for too long without one is cut by the
 * turns' positions, so that the cuts do not depend on how many turns were read.
 */
export function gatherTurns<Turn extends SentencePart & { position: number }>(turns: readonly Turn[]): Turn[][] {
  return runsOf(turns, continuesSentence).flatMap((run) => {
    const last = run.at(-1) as Turn
    // People type whole messages without a capital or a full stop.
    const isTyped = typeof last.endMs !== 'number'
    if (isTyped && (!endsSentence(last.text) || /^\p{Ll}/u.test(run[0]?.text ?? ''))) return run.map((turn) => [turn])
    if (run.length <= MOST_TURNS_IN_SENTENCE) return [run]

    return [...groupBy(run, ({ position }) => Math.ceil(position / MOST_TURNS_IN_SENTENCE)).values()]
  })
}

export function runsOf<Item>(items: readonly Item[], belongTogether: (item: Item, next: Item) => boolean): Item[][] {
  const runs: Item[][] = []

  for (const [index, item] of items.entries()) {
    if (index === 0 || !belongTogether(items[index - 1] as Item, item)) runs.push([])
    runs.at(-1)?.push(item)
  }
  return runs
}

/** Shares a translation out over the turns that it was made from. With too few words, the last shares are empty. */
export function shareOverTurns(translation: string, language: string, sources: readonly string[]): string[] {
  if (sources.length === 1) return [translation]

  const spoken = sources.flatMap((text, turn) => splitWords(text).map((word) => ({ word, turn })))
  const words = spoken.map(({ word }) => word)
  const original = measurePieces(words, null).map((piece, index) => ({ ...piece, turn: spoken[index]?.turn ?? 0 }))
  const translated = measurePieces(splitWords(translation), language)

  // Where both have as many sentences, each is shared out by itself, and no word strays into another's turn.
  const [from, to] = [sentencesIn(original), sentencesIn(translated)]
  const pairs = from.length === to.length ? from.map((own, index) => ({ own, other: to[index] ?? [] })) : undefined
  const shares = sources.map((): TextPiece[] => [])

  for (const { own, other } of pairs ?? [{ own: original, other: translated }]) {
    const byTurn = [...groupBy(own, ({ turn }) => turn)]
    const weights = byTurn.map(([, pieces]) => sum(pieces, ({ width }) => width))
    const parts = divide(other, weights)

    for (const [index, [turn]] of byTurn.entries()) shares[turn] = shares[turn]?.concat(parts[index] ?? []) ?? []
  }
  return shares.map(joinPieces)
}

export function textOfTurns(texts: readonly string[]): string {
  return joinLines(texts.filter((text) => text !== ''))
}

function sentencesIn<Piece extends TextPiece>(pieces: readonly Piece[]): Piece[][] {
  return runsOf(pieces, ({ cost }) => cost !== BREAK_COST.sentence)
}
