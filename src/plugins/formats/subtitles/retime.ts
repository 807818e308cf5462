// Sentences that are cut anew in one write are timed together, so that a long one can borrow from its neighbours.
// The cues that stay as they are bound them.
import type { DraftCue } from '../../../runtime/contracts/cue-cutting.js'
import { LARGEST_SHIFT_MS, type TimeSpan } from '../../../runtime/contracts/cue-timing.js'
import type { Change } from '../../../runtime/contracts/index.js'
import { type Alignment, type BlockMatch, isRebuilt, type SlotMatch } from '../keyless/align.js'
import { isLeftAlone, outputOrder, textFor } from '../keyless/write.js'
import type { CueStyle } from './fit.js'
import type { SubtitleSlot } from './prepare.js'
import { draftCues, haveSameTimes, recut, timeWithin } from './recut.js'
import { cuesOf } from './sentences.js'
import type { SpokenCue } from './spoken-cue.js'

const SHIFT_MS = LARGEST_SHIFT_MS.translated

interface DraftSentence {
  slot: SubtitleSlot
  style: CueStyle
  drafts: DraftCue[]
  /** The times of its source. */
  spoken: TimeSpan
  untilMs: number
}

type TimedSentence = [source: SubtitleSlot, cues: DraftCue[]]

/** The cues of each sentence that is cut anew, by its slot in the source. */
export function newCues(
  alignment: Alignment<SubtitleSlot>,
  changes: ReadonlyMap<string, Change>,
): Map<SubtitleSlot, DraftCue[]> {
  const runs: TimedSentence[][] = []
  let run: DraftSentence[] = []
  let freeAt = 0

  for (const entry of outputOrder(alignment)) {
    const sentence = 'markupChanged' in entry ? draftSentence(entry, changes) : undefined
    if (sentence) {
      run.push(sentence)
      continue
    }

    const kept = 'markupChanged' in entry ? keptCues(entry) : cuesOf(entry.block)
    const [first, last] = [kept[0], kept.at(-1)]
    if (!first || !last) continue

    runs.push(timeTogether(run, { startMs: freeAt, endMs: first.from }))
    run = []
    freeAt = last.to
  }

  runs.push(timeTogether(run, { startMs: freeAt, endMs: Infinity }))
  return new Map(runs.flat())
}

/** A translation with cues of its own follows its source to new times, and makes way for a neighbour that moves. */
export function needsRecutting({ slot, place, displaced }: SlotMatch<SubtitleSlot>): boolean {
  if (!slot.writing?.retimed || !place || displaced) return false

  const { style, sinceMs, untilMs, retimed } = slot.writing
  const isInTheWay = ({ from, to }: SpokenCue): boolean =>
    (retimed.previous && from < sinceMs) || (retimed.next && to > untilMs)
  if (!retimed.itself && !place.cues.some(isInTheWay)) return false

  const cut = recut(place.text, slot, untilMs, style)
  return cut !== undefined && !haveSameTimes(cut, place.cues)
}

function draftSentence(
  block: BlockMatch<SubtitleSlot>,
  changes: ReadonlyMap<string, Change>,
): DraftSentence | undefined {
  const [match] = block.slots
  if (!match?.slot.writing?.isRecut) return undefined

  const text = textFor(match, changes)
  if (!text || isLeftAlone(block, match, text, needsRecutting)) return undefined

  const { slot } = match
  const { style, untilMs } = match.slot.writing
  const drafts = draftCues(text, slot, untilMs, style)
  const spoken = { startMs: slot.cues[0]?.from ?? 0, endMs: slot.cues.at(-1)?.to ?? 0 }

  return drafts && { slot, style, drafts, spoken, untilMs }
}

function keptCues(block: BlockMatch<SubtitleSlot>): SpokenCue[] {
  const [match] = block.slots
  return (isRebuilt(block) ? match?.slot : match?.place)?.cues ?? []
}

/** Where that would take a sentence too far from its speech, each half is timed by itself. */
function timeTogether(run: readonly DraftSentence[], free: TimeSpan): TimedSentence[] {
  const [first, last] = [run[0], run.at(-1)]
  if (!first || !last) return []

  // A neighbour that a person has moved far into this speech is no bound.
  const bounds = {
    startMs: free.startMs <= first.spoken.startMs + SHIFT_MS ? free.startMs : first.spoken.startMs,
    endMs: free.endMs >= last.spoken.endMs - SHIFT_MS ? free.endMs : last.untilMs,
  }
  const timed = timeNearSpeech(run, bounds)
  if (timed) return timed

  if (run.length === 1) {
    const cues = timeWithin(first.drafts, { startMs: first.spoken.startMs, endMs: first.untilMs }, first.style)
    return cues ? [[first.slot, cues]] : []
  }

  const half = Math.floor(run.length / 2)
  const middleMs = (run[half] as DraftSentence).spoken.startMs
  return [
    ...timeTogether(run.slice(0, half), { ...bounds, endMs: middleMs }),
    ...timeTogether(run.slice(half), { ...bounds, startMs: middleMs }),
  ]
}

/** Undefined unless each sentence begins near its source, which is also how the two are matched later. */
function timeNearSpeech(run: readonly DraftSentence[], bounds: TimeSpan): TimedSentence[] | undefined {
  const drafts = run.flatMap((sentence) => sentence.drafts)
  const cues = timeWithin(drafts, bounds, (run[0] as DraftSentence).style)
  if (!cues) return undefined

  const timed: TimedSentence[] = []
  let from = 0

  for (const { slot, drafts, spoken } of run) {
    const own = cues.slice(from, from + drafts.length)
    if (Math.abs((own[0]?.startMs ?? Infinity) - spoken.startMs) > SHIFT_MS) return undefined

    timed.push([slot, own])
    from += own.length
  }
  return timed
}
