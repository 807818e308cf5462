// From turns to subtitle cues, in the spoken language, in a translation, or in both.
import { breakLines, cutCues, type DraftCue } from '../../contracts/cue-cutting.js'
import { type CueLimits, DEFAULT_CUE_LIMITS } from '../../contracts/cue-limits.js'
import { LARGEST_SHIFT_MS, spreadOver, type TimedPiece, timeCues } from '../../contracts/cue-timing.js'
import { BREAK_COST, breakCost, measurePieces, type TextPiece } from '../../contracts/text-breaks.js'
import { divide } from '../../contracts/text-division.js'
import { widthOf } from '../../contracts/text-width.js'
import { needsNoSpace } from '../../contracts/writing-systems.js'
import { sum } from '../../core/collections.js'
import { alignPieces, type Speech } from './alignment.js'
import { continuesSentence, runsOf, type SentencePart } from './sentences.js'
import { oneLine, splitWords } from './split-words.js'

/** What the output formats need of a turn. One without times follows the turn before it, for as long as it takes to read. */
export interface TimedTurn extends SentencePart, Pick<Speech, 'words'> {
  /** The same turn in a second language. */
  translation?: string | null
}

export interface Cue {
  startMs: number
  endMs: number
  lines: string[]
  speaker?: string
}

export interface CueOptions {
  limits?: CueLimits
  translationLanguage?: string
  /** A translation takes the place of its source, and does not stand under it. */
  translationOnly?: boolean
  /** Each new speaker's name begins their first cue. */
  namesSpeakers?: boolean
}

const READING_MS_A_COLUMN = 60
const SHORTEST_UNTIMED_MS = 1000

type PlacedTurn = TimedTurn & Speech

/** One turn's text in one language. */
interface Wording {
  turn: PlacedTurn
  language: string | null | undefined
  pieces: TimedPiece[]
}

export function layOutCues(turns: readonly TimedTurn[], options: CueOptions = {}): Cue[] {
  const { limits = DEFAULT_CUE_LIMITS } = options
  const runs = runsOf(placeTurns(turns), (turn, next) => turn.speaker === next.speaker)

  const drafts = runs.flatMap((run, index) => {
    const speaker = oneLine(run[0]?.speaker ?? '') || undefined
    const untilMs = Math.max(run.at(-1)?.endMs ?? 0, runs[index + 1]?.[0]?.startMs ?? Infinity)
    const label = speaker && options.namesSpeakers ? `${speaker}:` : ''

    return cutRun(run, label, untilMs, { ...options, limits }).map((cue) => ({ ...cue, speaker }))
  })

  // When people speak at once, their cues take turns.
  drafts.sort((cue, other) => cue.startMs - other.startMs)
  for (const [index, cue] of drafts.entries()) {
    const previous = drafts[index - 1]
    const freeAt = previous ? Math.min(previous.endMs, previous.startMs + limits.longestMs) : 0
    cue.startMs = Math.max(cue.startMs, previous?.startMs ?? 0, freeAt)
  }

  const shiftMs = LARGEST_SHIFT_MS[options.translationOnly ? 'translated' : 'spoken']
  return timeCues(drafts, limits, shiftMs).map(({ startMs, endMs, lines, speaker }) => ({
    startMs,
    endMs,
    lines,
    speaker,
  }))
}

/** Gives every turn times. Nobody begins before their own last turn has ended. */
function placeTurns(turns: readonly TimedTurn[]): PlacedTurn[] {
  const placed: PlacedTurn[] = []

  for (const turn of turns.filter(({ text }) => oneLine(text) !== '')) {
    const last = placed.at(-1)
    const mayInterrupt = typeof turn.startMs === 'number' && turn.speaker !== last?.speaker
    const startMs = Math.max(turn.startMs ?? 0, (mayInterrupt ? last?.startMs : last?.endMs) ?? 0)
    const endMs = turn.endMs ?? startMs + Math.max(SHORTEST_UNTIMED_MS, widthOf(turn.text) * READING_MS_A_COLUMN)

    placed.push({ ...turn, startMs, endMs: Math.max(startMs, endMs) })
  }
  return placed
}

/** The cues of one speaker's consecutive turns. */
function cutRun(
  run: readonly PlacedTurn[],
  label: string,
  untilMs: number,
  { limits, translationLanguage, translationOnly }: CueOptions & { limits: CueLimits },
): DraftCue[] {
  const piecesOf = (text: string, language: Wording['language']): TextPiece[] =>
    measurePieces(splitWords(text, limits.lineWidth), language)

  const versions = run.map((turn) => {
    const { text, language, translation } = turn
    const source = { turn, language, pieces: alignPieces(piecesOf(text, language), turn, limits) }
    if (typeof translation !== 'string') return { first: source }

    const pieces = spreadOver(piecesOf(translation, translationLanguage), source.pieces, limits)
    const translated = { turn, language: translationLanguage, pieces }
    return translationOnly ? { first: translated } : { first: source, second: translated }
  })

  const opening = versions.find(({ first }) => first.pieces.length > 0)?.first
  const startMs = opening?.pieces[0]?.startMs ?? 0
  const name = piecesOf(label, null).map(withSpace)
  opening?.pieces.unshift(...name.map((piece) => ({ ...piece, cost: BREAK_COST.forbidden, startMs, endMs: startMs })))

  if (versions.every(({ second }) => !second)) {
    return cutCues(concatenate(versions.map(({ first }) => first)), limits, untilMs)
  }

  const sentences = runsOf(versions, ({ first }, next) => continuesSentence(first.turn, next.first.turn))
  return sentences.flatMap((sentence, index) => {
    const languages = [sentence.map(({ first }) => first), sentence.flatMap(({ second }) => second ?? [])]
    return cutTogether(languages.map(concatenate), limits, sentences[index + 1]?.[0]?.first.turn.startMs ?? untilMs)
  })
}

/** The language that needs the most cues is cut, and the other is shared out over those. */
function cutTogether(languages: readonly TimedPiece[][], limits: CueLimits, untilMs: number): DraftCue[] {
  const cuts = languages.map((pieces) => cutCues(pieces, limits, untilMs))
  const totalWidth = (cut: DraftCue[]): number => sum(cut, ({ width }) => width)
  const [leading = []] = cuts.toSorted((a, b) => b.length - a.length || totalWidth(b) - totalWidth(a))
  const widths = leading.map(({ width }) => width)

  const lines = languages.map((pieces, index) =>
    cuts[index] === leading
      ? leading.map((cue) => cue.lines)
      : divide(pieces, widths, limits).map((share) => breakLines(share, limits) ?? []),
  )
  return leading.map((cue, index) => ({ ...cue, lines: lines.flatMap((own) => own[index] ?? []) }))
}

/** The pieces of several turns as one text. */
function concatenate(wordings: readonly Wording[]): TimedPiece[] {
  const filled = wordings.filter(({ pieces }) => pieces.length > 0)

  return filled.flatMap(({ turn, language, pieces }, index) => {
    const next = filled[index + 1]
    const [last, following] = [pieces.at(-1), next?.pieces[0]?.text]
    if (!next || !last || !following) return pieces

    const cost = breakCost(last.text, following, language)
    const goesOn = continuesSentence(turn, next.turn)
    const seam = goesOn && needsNoSpace(last.text.at(-1), following[0]) ? last : withSpace(last)

    return [...pieces.slice(0, -1), { ...seam, cost: goesOn ? cost : BREAK_COST.sentence }]
  })
}

function withSpace<Piece extends Pick<TimedPiece, 'text' | 'width'>>(piece: Piece): Piece {
  return piece.text.endsWith(' ') ? piece : { ...piece, text: `${piece.text} `, width: piece.width + 1 }
}
