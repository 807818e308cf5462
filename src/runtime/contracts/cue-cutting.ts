// Cuts timed text into cues and lines. Each possible cue has a cost, and the cheapest cut of the whole text is taken.
import { type CueLimits, readingMs } from './cue-limits.js'
import type { SpokenSpan, TimedPiece } from './cue-timing.js'
import { BREAK_COST, joinPieces, lineWidths, type TextPiece } from './text-breaks.js'

/** With the times of its speech. */
export interface DraftCue extends SpokenSpan {
  lines: string[]
}

/** On the scale of `BREAK_COST`. */
const COST = {
  cue: 6,
  /** A poor break is this many times worse between cues than between lines. */
  breakBetweenCues: 3,
  /** For a sentence that ends inside a cue. */
  sentenceInside: 10,
  secondOfPause: 12,
  tooShort: 40,
  secondTooFast: 10,
  /** For a full line. It grows with the square of the width, which makes lines and cues even. */
  fullLine: 5,
  /** Decides between layouts of the same text only. */
  line: 50,
}
/** Gaps up to this long are no pauses. */
const BREATH_MS = 300

/** A way to set the pieces up to `end` in lines. */
interface Layout {
  end: number
  cost: number
  lines: number
  /** Of the lines before the last. */
  before?: Layout
}

/** `untilMs` is when whatever follows these pieces begins. */
export function cutCues(pieces: readonly TimedPiece[], limits: CueLimits, untilMs = Infinity): DraftCue[] {
  const passages = passagesOf(pieces, limits, untilMs)
  return passages.flatMap((passage, index) => cutPassage(passage, limits, passages[index + 1]?.[0]?.startMs ?? untilMs))
}

/** Two sentences never share a cue if each has time enough, so they can be cut apart, which is much faster. */
function passagesOf(pieces: readonly TimedPiece[], limits: CueLimits, untilMs: number): TimedPiece[][] {
  const widthOf = lineWidths(pieces)
  const passages: TimedPiece[][] = []
  let [from, followsHaste] = [0, false]

  for (let end = 1; end <= pieces.length; end++) {
    if (end < pieces.length && pieces[end - 1]?.cost !== BREAK_COST.sentence) continue

    const roomMs = (pieces[end]?.startMs ?? untilMs) - (pieces[from] as TimedPiece).startMs
    const isHasty = haste(widthOf(from, end), roomMs, limits) > 0
    if (from === 0 || !(isHasty || followsHaste)) passages.push([])

    for (; from < end; from++) passages.at(-1)?.push(pieces[from] as TimedPiece)
    followsHaste = isHasty
  }
  return passages
}

function cutPassage(pieces: readonly TimedPiece[], limits: CueLimits, untilMs: number): DraftCue[] {
  const widthOf = lineWidths(pieces)
  const [{ startMs }, { endMs }] = [pieces[0] as TimedPiece, pieces.at(-1) as TimedPiece]
  const width = widthOf(0, pieces.length)
  const isOneBreath = pieces.every(
    (piece, index) => index === 0 || costOfJoining(pieces[index - 1] as TimedPiece, piece) === 0,
  )

  if (isOneBreath && width <= limits.lineWidth && endMs - startMs <= limits.longestMs) {
    return [{ startMs, endMs, width, lines: [joinPieces(pieces)] }]
  }
  return cheapestCut(pieces, limits, untilMs)
}

function cheapestCut(pieces: readonly TimedPiece[], limits: CueLimits, untilMs: number): DraftCue[] {
  const widthOf = lineWidths(pieces)
  const best: { cost: number; from: number; layout?: Layout }[] = [{ cost: 0, from: 0 }]

  for (const [from, { startMs }] of pieces.entries()) {
    let costSoFar = (best[from]?.cost ?? 0) + COST.cue

    for (const layout of layoutsFrom(from, pieces, widthOf, limits)) {
      const { end } = layout
      const [last, next] = [pieces[end - 1] as TimedPiece, pieces[end]]
      if (end > from + 1 && last.endMs - startMs > limits.longestMs) break

      const roomMs = (next?.startMs ?? untilMs) - startMs
      const cost =
        costSoFar + layout.cost + COST.breakBetweenCues * last.cost + haste(widthOf(from, end), roomMs, limits)
      if (cost < (best[end]?.cost ?? Infinity)) best[end] = { cost, from, layout }

      if (next) costSoFar += costOfJoining(last, next)
    }
  }

  const cues: DraftCue[] = []
  for (let end = pieces.length; end > 0; ) {
    const { from, layout } = best[end] as (typeof best)[number]
    const [{ startMs }, { endMs }] = [pieces[from] as TimedPiece, pieces[end - 1] as TimedPiece]

    cues.push({ startMs, endMs, width: widthOf(from, end), lines: linesOf(layout, from, pieces) })
    end = from
  }
  return cues.reverse()
}

/** The text of one cue in the fewest lines. Undefined if it does not fit. */
export function breakLines(pieces: readonly TextPiece[], limits: CueLimits): string[] | undefined {
  if (pieces.length === 0) return []

  const whole = layoutsFrom(0, pieces, lineWidths(pieces), limits)[pieces.length - 1]
  return whole && linesOf(whole, 0, pieces)
}

function haste(width: number, roomMs: number, limits: CueLimits): number {
  const lackingMs = Math.max(0, readingMs(width, limits) - roomMs)
  return (COST.secondTooFast * lackingMs) / 1000 + (roomMs < limits.shortestMs ? COST.tooShort : 0)
}

function costOfJoining(piece: TimedPiece, next: TimedPiece): number {
  const pauseMs = Math.max(0, next.startMs - piece.endMs - BREATH_MS)
  return (COST.secondOfPause * pauseMs) / 1000 + (piece.cost === BREAK_COST.sentence ? COST.sentenceInside : 0)
}

/** The best layout of one piece, of two, and so on for as many as fit in a cue that begins at `from`. */
function layoutsFrom(
  from: number,
  pieces: readonly TextPiece[],
  widthOf: (from: number, end: number) => number,
  { lines, lineWidth }: CueLimits,
): Layout[] {
  const chosen: Layout[] = []
  let shorter: (Layout | undefined)[] = [undefined]

  for (let count = 1; count <= lines; count++) {
    const row: Layout[] = []

    for (const before of shorter) {
      const start = before?.end ?? from
      const costBefore = before ? before.cost + (pieces[start - 1] as TextPiece).cost : 0

      for (let end = start + 1; end <= pieces.length; end++) {
        const width = widthOf(start, end)
        if (width > lineWidth && end > start + 1) break

        const cost = costBefore + COST.fullLine * (width / lineWidth) ** 2
        if (cost < (row[end - from - count]?.cost ?? Infinity))
          row[end - from - count] = { end, cost, lines: count, before }
      }
    }

    for (const layout of row) {
      const rival = chosen[layout.end - from - 1]
      if (!rival || layout.cost + COST.line * (count - rival.lines) < rival.cost) chosen[layout.end - from - 1] = layout
    }
    shorter = row
  }
  return chosen
}

function linesOf(layout: Layout | undefined, from: number, pieces: readonly TextPiece[]): string[] {
  if (!layout) return []

  const { before, end } = layout
  return [...linesOf(before, from, pieces), joinPieces(pieces.slice(before?.end ?? from, end))]
}
