// Gives each word of a text its time. The text need not be what the engine heard: it may be corrected or polished.
import { diffArrays } from 'diff'
import { DEFAULT_CUE_LIMITS } from '../../contracts/cue-limits.js'
import { type SpokenSpan, spreadOver, type TimedPiece } from '../../contracts/cue-timing.js'
import { measurePieces, type TextPiece } from '../../contracts/text-breaks.js'
import { widthOf } from '../../contracts/text-width.js'
import { UNSPACED_LETTER } from '../../contracts/writing-systems.js'
import { sum } from '../../core/collections.js'
import { splitWords } from './split-words.js'
import type { TimedWord } from './tables.js'

export interface Speech {
  startMs: number
  endMs: number
  words?: readonly TimedWord[] | null
}

type AlignedPiece = TimedPiece & Pick<TimedWord, 'confidence'>

/** A word without its punctuation, or one letter of a script without spaces, which engines divide as they like. */
interface Token {
  key: string
  /** The index of the word that it is part of. */
  owner: number
}

type HeardToken = Token & SpokenSpan & Pick<TimedWord, 'confidence'>

const TOKEN = new RegExp(
  String.raw`${UNSPACED_LETTER.source}|(?:(?!${UNSPACED_LETTER.source})[\p{L}\p{M}\p{N}])+`,
  'gu',
)
/** Two texts that differ by more have nothing to match, and comparing them would take long. */
const MOST_EDITS = 1000

/** Words that the engine heard keep their times. The others share the time of what they replace. */
export function alignPieces(pieces: readonly TextPiece[], speech: Speech, limits = DEFAULT_CUE_LIMITS): AlignedPiece[] {
  const heard = heardTokens(speech.words ?? [])
  const matches = heard.length > 0 ? matchTokens(heard, pieces) : new Map<number, never>()
  const aligned: AlignedPiece[] = []
  let nextToken = 0

  function spreadUpTo(end: number, untilToken: number): void {
    const unmatched = pieces.slice(aligned.length, end)
    if (unmatched.length === 0) return

    const startMs = aligned.at(-1)?.endMs ?? speech.startMs
    const endMs = Math.max(startMs, heard[untilToken]?.startMs ?? speech.endMs)
    const replaced = heard.slice(nextToken, untilToken)
    const spans = replaced.length > 0 ? replaced : [{ startMs, endMs, width: sum(unmatched, ({ width }) => width) }]

    for (const piece of spreadOver(unmatched, spans, limits)) aligned.push(piece)
  }

  for (const [index, { first, last }] of matches) {
    spreadUpTo(index, first)

    const [{ startMs, confidence }, { endMs }] = [heard[first] as HeardToken, heard[last] as HeardToken]
    const { text, width, cost } = pieces[index] as TextPiece
    aligned.push({ text, width, cost, startMs, endMs, confidence })
    nextToken = last + 1
  }
  spreadUpTo(pieces.length, heard.length)
  return aligned
}

/** The speech with the words of its text as it is now. Without words from the engine, it gets none. */
export function withCurrentWords<Own extends Pick<Speech, 'words'> & { text: string }>(speech: Own): Own {
  const { text, words } = speech
  const [first, last] = [words?.[0], words?.at(-1)]
  const letters = (of: string): string => of.replace(/\s/g, '')
  if (!words || !first || !last || letters(words.map((word) => word.text).join('')) === letters(text)) return speech

  const aligned = alignPieces(measurePieces(splitWords(text), null), { ...first, endMs: last.endMs, words })
  return {
    ...speech,
    words: aligned.map(({ text, startMs, endMs, confidence }) => ({ text: text.trim(), startMs, endMs, confidence })),
  }
}

function tokensOf(text: string, owner: number): Token[] {
  return (text.normalize().toLowerCase().match(TOKEN) ?? []).map((key) => ({ key, owner }))
}

function heardTokens(words: readonly TimedWord[]): HeardToken[] {
  return words.flatMap(({ text, startMs, endMs, confidence }, owner) => {
    const tokens = tokensOf(text, owner)
    const timeAt = (index: number): number => Math.round(startMs + ((endMs - startMs) * index) / tokens.length)

    return tokens.map((token, index) => {
      return { ...token, startMs: timeAt(index), endMs: timeAt(index + 1), width: widthOf(token.key), confidence }
    })
  })
}

/** For each piece that was heard, in order, the first and the last of its tokens among `heard`. */
function matchTokens(
  heard: readonly Token[],
  pieces: readonly TextPiece[],
): Map<number, { first: number; last: number }> {
  const written = pieces.flatMap(({ text }, owner) => tokensOf(text, owner))
  const keysOf = (tokens: readonly Token[]): string[] => tokens.map(({ key }) => key)
  const changes = diffArrays(keysOf(heard), keysOf(written), { maxEditLength: MOST_EDITS }) ?? []
  const matches = new Map<number, { first: number; last: number }>()
  let [inHeard, inWritten] = [0, 0]

  for (const { added, removed, count } of changes) {
    for (let offset = 0; offset < count && !added && !removed; offset++) {
      const { owner } = written[inWritten + offset] as Token
      matches.set(owner, { first: matches.get(owner)?.first ?? inHeard + offset, last: inHeard + offset })
    }
    if (!added) inHeard += count
    if (!removed) inWritten += count
  }
  return matches
}
