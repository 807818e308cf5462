// Fits a translation into cues whose times stay as they are.
import { breakLines } from '../../../runtime/contracts/cue-cutting.js'
import type { CueLimits } from '../../../runtime/contracts/cue-limits.js'
import { BREAK_COST, joinPieces, measurePieces, type TextPiece } from '../../../runtime/contracts/text-breaks.js'
import { divide } from '../../../runtime/contracts/text-division.js'
import { widthOf } from '../../../runtime/contracts/text-width.js'
import { breakPoints, wrap } from '../keyless/wrap.js'
import { hideTags, joinTurns, startsTurn, tagsIn, withoutTags } from './cue-text.js'
import type { SubtitleKind } from './parse.js'

/** How one target's cues are written. */
export interface CueStyle {
  syntax: SubtitleKind
  locale: string
  limits: CueLimits
}

/** Lines that are wider by this much are better than one more line. */
const TOLERATED_COLUMNS = 8

/** The text cut wherever a line may break: outside tags, and not where it would seem to start a new speaker. */
export function piecesOf(text: string, { syntax, locale }: CueStyle): TextPiece[] {
  const points = breakPoints(hideTags(text, syntax)).filter((at) => !startsTurn(text.slice(at, at + 40).trimStart()))
  const turnEnds = [...text.matchAll(/\n/g)].map(({ index }) => index)
  const starts = [
    0,
    ...[...points, ...turnEnds].sort((a, b) => a - b).map((at) => (/\s/.test(text[at] ?? '') ? at + 1 : at)),
  ]

  const texts = starts.map((start, at) => text.slice(start, starts[at + 1]))
  const shown = texts.map((own) => withoutTags(own, syntax))

  return measurePieces(shown, locale).map(({ width, cost }, at) => {
    const own = texts[at] as string
    return { text: own, width, cost: own.endsWith('\n') ? BREAK_COST.sentence : cost }
  })
}

/** Several speakers have a line each. */
export function linesFor(text: string, style: CueStyle): string[] {
  const { syntax, limits } = style
  const turns = joinTurns(text.split(/[\r\n\u2028\u2029]/)).split('\n')
  const [turn = ''] = turns
  const width = widthOf(withoutTags(turn, syntax))
  if (turns.length > 1 || width <= limits.lineWidth) return turns

  const pieces = piecesOf(turn, style)
  const fitted =
    breakLines(pieces, limits) ?? breakLines(pieces, { ...limits, lineWidth: limits.lineWidth + TOLERATED_COLUMNS })
  if (fitted) return fitted

  const wrapped = wrap(turn, limits.lineWidth)
  if (tagsIn(turn, syntax).length === 0 && !wrapped.slice(1).some(startsTurn)) return wrapped

  const evenly = Array.from({ length: Math.min(pieces.length, Math.ceil(width / limits.lineWidth)) }, () => 1)
  return divide(pieces, evenly).map(joinPieces)
}

/** Shares a sentence out over the cues that held these texts. No cue is left empty. */
export function shareOut(text: string, originals: readonly string[], style: CueStyle): string[] {
  if (originals.length === 1) return [text]

  const bySpeaker = shareBySpeaker(text, originals, style)
  if (bySpeaker) return bySpeaker

  const pieces = piecesOf(text, style)
  if (pieces.length >= originals.length) return divide(pieces, originals.map(widthOf)).map(joinPieces)

  // With fewer words than cues, a word stays on the screen for several.
  return originals.map((_, at) => pieces[Math.floor((at * pieces.length) / originals.length)]?.text.trim() ?? text)
}

/** Each speaker's words stay in that speaker's cues. Undefined unless the text has a line for each. */
function shareBySpeaker(text: string, originals: readonly string[], style: CueStyle): string[] | undefined {
  const speakers: { cue: number; width: number }[][] = []

  for (const [cue, original] of originals.entries()) {
    for (const line of original.split('\n')) {
      if (speakers.length === 0 || startsTurn(line)) speakers.push([])
      speakers.at(-1)?.push({ cue, width: widthOf(line) })
    }
  }

  const turns = text.split('\n')
  const lines = originals.map((): string[] => [])
  if (turns.length < 2 || turns.length !== speakers.length) return undefined

  for (const [at, places] of speakers.entries()) {
    const widths = places.map(({ width }) => width)
    const parts = divide(piecesOf(turns[at] ?? '', style), widths).map(joinPieces)
    if (parts.includes('')) return undefined

    for (const [part, { cue }] of places.entries()) lines[cue]?.push(parts[part] ?? '')
  }
  return lines.map((own) => own.join('\n'))
}
