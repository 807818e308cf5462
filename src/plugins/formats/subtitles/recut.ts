// Cuts the translation of a sentence into cues of its own.
import { cutCues, type DraftCue } from '../../../runtime/contracts/cue-cutting.js'
import { LARGEST_SHIFT_MS, spreadOver, type TimeSpan, timeCues } from '../../../runtime/contracts/cue-timing.js'
import { widthOf } from '../../../runtime/contracts/text-width.js'
import { formatTimestamp } from '../../../runtime/contracts/timestamps.js'
import { joinTurns, spellLines, tagsIn } from './cue-text.js'
import { type CueStyle, piecesOf } from './fit.js'
import { isCounter, settingsOf } from './parse.js'
import type { SentenceSlot } from './sentences.js'
import type { SpokenCue } from './spoken-cue.js'

/** The cues of a sentence that borrows no time from its neighbours. */
export function recut(text: string, source: SentenceSlot, untilMs: number, style: CueStyle): DraftCue[] | undefined {
  const drafts = draftCues(text, source, untilMs, style)
  return drafts && timeWithin(drafts, { startMs: source.cues[0]?.from ?? 0, endMs: untilMs }, style)
}

/**
 * `untilMs` is when the source's next cue begins. Undefined for a sentence whose cues someone has shaped by hand, as
 * with tags or a second speaker.
 */
export function draftCues(
  text: string,
  source: SentenceSlot,
  untilMs: number,
  style: CueStyle,
): DraftCue[] | undefined {
  const { cues, isSign, verbatim } = source
  const [first, last] = [cues[0], cues.at(-1)]
  if (!first || !last || isSign || verbatim || untilMs < last.to || last.to <= first.from) return undefined

  const line = joinTurns(text.split(/[\r\n\u2028\u2029]/))
  const shapeOf = (cue: SpokenCue): string => [...cue.frame, settingsOf(cue)].join()
  const isAlike = cues.every((cue) => !cue.rolls && shapeOf(cue) === shapeOf(first))
  if (!isAlike || line.includes('\n') || tagsIn(line, style.syntax).length > 0) return undefined

  const { limits } = style
  const spans = cues.map(({ from, to, text }) => ({ startMs: from, endMs: Math.max(from, to), width: widthOf(text) }))
  return cutCues(spreadOver(piecesOf(line, style), spans, limits), limits, untilMs)
}

/** Undefined if the bounds leave a cue no time at all. */
export function timeWithin(
  drafts: readonly DraftCue[],
  bounds: TimeSpan,
  { limits }: CueStyle,
): DraftCue[] | undefined {
  const timed = timeCues(drafts, limits, LARGEST_SHIFT_MS.translated, bounds)
  return timed.every(({ startMs, endMs }) => startMs < endMs) ? timed : undefined
}

export function haveSameTimes(cut: readonly DraftCue[] | undefined, cues: readonly SpokenCue[]): boolean {
  return (
    cut?.length === cues.length && cues.every(({ from, to }, at) => from === cut[at]?.startMs && to === cut[at].endMs)
  )
}

/** The cues as the file has them, each dressed like `model`. A name that is no counter stays on the first. */
export function spellCues(cut: readonly DraftCue[], model: SpokenCue, file: string, { syntax }: CueStyle): string {
  const label = model.label && file.slice(model.label.start, model.label.end)
  const [before, after] = model.frame

  const spelled = cut.map(({ startMs, endMs, lines }, at) => {
    const times = [startMs, endMs].map((ms) => formatTimestamp(ms, syntax === 'srt' ? ',' : '.')).join(' --> ')
    const name = label !== undefined && (at === 0 || isCounter(label)) ? `${label}\n` : ''
    return `${name}${`${times} ${settingsOf(model)}`.trim()}\n${before}${spellLines(lines, syntax)}${after}`
  })
  return spelled.join('\n\n')
}
