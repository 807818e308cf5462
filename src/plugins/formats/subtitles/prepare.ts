// Adapts a source and its target to each other, and to what the lockfile knows of them.
import { DEFAULT_CUE_LIMITS } from '../../../runtime/contracts/cue-limits.js'
import type { Locked, Pair } from '../../../runtime/contracts/index.js'
import { isLocked, markupMemo } from '../keyless/memos.js'
import { contentKey, type Page } from '../keyless/page.js'
import type { CueStyle } from './fit.js'
import { parseCues, type SubtitleKind } from './parse.js'
import { haveSameTimes, recut } from './recut.js'
import { regroup } from './regroup.js'
import { cuesOf, gatherSentences, type SentenceSlot, type SubtitleSentence } from './sentences.js'
import { areRolling, findSigns, isSpokenCue, readCues, readRollingCues, type SpokenCue } from './spoken-cue.js'

export interface SubtitleSlot extends SentenceSlot {
  /** For a slot of the source, once it has been prepared for a target. */
  writing?: {
    style: CueStyle
    /** When the previous cue ends. */
    sinceMs: number
    /** When the next cue begins. */
    untilMs: number
    isRecut: boolean
    /** For a translated sentence: whose times are not those that it was translated with. */
    retimed?: { previous: boolean; itself: boolean; next: boolean }
  }
}

export type SubtitlePage = Page<SubtitleSlot>

export function parseSentences(text: string, syntax: SubtitleKind): SubtitleSentence[] {
  const items = parseCues(text, syntax)
  const cues =
    syntax === 'vtt' && areRolling(items, text) ? readRollingCues(items, text) : readCues(items, text, syntax)

  return gatherSentences(cues, text, syntax, findSigns(cues.filter(isSpokenCue), syntax))
}

export function prepare(pair: Pair<SubtitlePage>, syntax: SubtitleKind): Pick<Pair<SubtitlePage>, 'source' | 'target'> {
  const { locked, locale, subtitles } = pair
  const style = { syntax, locale, limits: subtitles?.limits ?? DEFAULT_CUE_LIMITS }
  const blocks = asLocked(pair.source, locked, syntax)
  const source = { ...pair.source, blocks: withWriting(blocks, style, subtitles?.isRecut() ?? false, locked) }
  if (!pair.target) return { source, target: undefined }

  const isCutFrom = ({ slots: [slot] }: SubtitlePage['blocks'][number], text: string, cues: SpokenCue[]): boolean =>
    slot?.writing !== undefined && haveSameTimes(recut(text, slot, slot.writing.untilMs, style), cues)
  const mayBeShifted = ({ slots: [slot] }: SubtitlePage['blocks'][number]): boolean =>
    slot?.writing?.isRecut === true && !slot.writing.retimed?.itself
  const target = readLike(pair.target, rolls(blocks), syntax)

  return { source, target: { ...target, blocks: regroup(target, source, { locked, syntax, isCutFrom, mayBeShifted }) } }
}

function rolls(blocks: readonly SubtitleSentence[]): boolean {
  return blocks.some((block) => cuesOf(block)[0]?.rolls)
}

/** A translation of rolling captions has no times of words to be known by. */
function readLike(page: SubtitlePage, isRolling: boolean, syntax: SubtitleKind): SubtitlePage {
  if (rolls(page.blocks) === isRolling) return page

  const { text } = page
  const items = parseCues(text, syntax)
  return {
    ...page,
    blocks: gatherSentences(isRolling ? readRollingCues(items, text) : readCues(items, text, syntax), text, syntax),
  }
}

/** The first release read signs and rolling captions like any other cues. What it translated stays a unit. */
function asLocked({ text, blocks }: SubtitlePage, locked: Locked, syntax: SubtitleKind): SubtitleSentence[] {
  const signs = new Set(blocks.flatMap((block) => (block.slots[0]?.isSign ? block.start : [])))
  if (signs.size === 0 && !rolls(blocks)) return blocks

  const cues = readCues(parseCues(text, syntax), text, syntax)
  const plain = gatherSentences(cues, text, syntax)
  const present = new Set(blocks.flatMap(({ slots }) => slots.map(contentKey)))
  const isFormer = (key: string): boolean => !present.has(key) && locked.has(locked.idOf(key))
  const former = plain.filter(({ slots }) => slots.map(contentKey).some(isFormer))

  if (former.length === 0) return blocks
  if (rolls(blocks)) return plain

  for (const { start } of former.flatMap(cuesOf)) signs.delete(start)
  return gatherSentences(cues, text, syntax, new Set(cues.filter(isSpokenCue).filter(({ start }) => signs.has(start))))
}

function withWriting(
  blocks: readonly SubtitleSentence[],
  style: CueStyle,
  isRecut: boolean,
  locked: Locked,
): SubtitlePage['blocks'] {
  const hasNewTimes = ({ slots, markup }: SubtitleSentence): boolean =>
    isRecut && slots.some((slot) => !isLocked(locked, markupMemo(locked.idOf(contentKey(slot)), markup)))
  const spoken = blocks.filter((block) => cuesOf(block).length > 0)
  const moved = spoken.map(hasNewTimes)

  const writings = new Map(
    spoken.map((block, at) => {
      const [previous, next] = [spoken[at - 1], spoken[at + 1]]
      const retimed = { previous: moved[at - 1] ?? false, itself: moved[at] ?? false, next: moved[at + 1] ?? false }
      const isKnown = isRecut && block.slots.some((slot) => locked.has(locked.idOf(contentKey(slot))))
      const writing: SubtitleSlot['writing'] = {
        style,
        sinceMs: (previous && cuesOf(previous).at(-1)?.to) ?? 0,
        untilMs: (next && cuesOf(next)[0]?.from) ?? Infinity,
        isRecut,
        retimed: isKnown ? retimed : undefined,
      }
      return [block, writing]
    }),
  )

  return blocks.map((block) => {
    const writing = writings.get(block)
    return writing ? { ...block, slots: block.slots.map((slot) => ({ ...slot, writing })) } : block
  })
}
