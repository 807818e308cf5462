// A paragraph that a person split is still one unit, whose translation is all its pieces.
import { completeness, profileOf } from './likeness.js'
import type { Block, Slot } from './page.js'
import { cachedProfile, type Recogniser, type TargetBlock, type TargetText } from './recognise.js'

const MOST_PIECES = 6
/** By how much a further piece must improve a pair's fit. Below that, it is an insertion. */
const CLEAR_GAIN = 0.1

/** What may join the pieces in the locked text: a blank line if the split was recorded, or else what it replaced. */
const JOINTS = ['\n\n', ' ', '\n', '']

function piecesText(pieces: readonly Block[], joint: string): string {
  return pieces.map(({ slots }) => slots[0]?.text).join(joint)
}

function joinInto<S extends Slot>(target: TargetBlock<S>, pieces: readonly Block<S>[], wording: TargetText): void {
  const [first, last] = [pieces[0] as Block<S>, pieces.at(-1) as Block<S>]
  const slot = { ...(first.slots[0] as S), end: last.slots[0]?.end ?? last.end, text: piecesText(pieces, '\n\n') }

  target.block = { ...first, end: last.end, slots: [slot] }
  target.slots = [{ slot, wording }]
  target.profile = undefined
}

/** A paragraph that a person has written since the last run. */
export function isFreshPiece(target: TargetBlock | undefined): target is TargetBlock {
  return target?.block.splittable === true && target.slots[0]?.wording.ids.size === 0 && !target.knownInsertion
}

/** The target's blocks, with neighbours joined where the lockfile has them as one translation. */
export function joinLockedSplits<S extends Slot>(blocks: readonly Block<S>[], known: Recogniser<S>): TargetBlock<S>[] {
  const targets = blocks.map((block, index) => known.targetBlock(block, index))
  if (!known.hasHistory) return targets

  const joined: TargetBlock<S>[] = []
  for (let at = 0; at < targets.length; at++) {
    const target = targets[at] as TargetBlock<S>

    for (let count = 2; count <= MOST_PIECES && blocks[at + count - 1]?.splittable && blocks[at]?.splittable; count++) {
      if (!targets.slice(at, at + count).some(isFreshPiece)) break

      const pieces = blocks.slice(at, at + count)
      const wording = JOINTS.map((joint) => known.wordingOf(piecesText(pieces, joint))).find(({ ids }) => ids.size > 0)
      if (wording === undefined) continue

      joinInto(target, pieces, wording)
      at += count - 1
      break
    }
    target.index = joined.length
    joined.push(target)
  }
  return joined
}

/** Adds to each freshly edited paragraph the unpaired neighbours that look like the rest of its translation. */
export function joinEditedSplits<S extends Slot>(targets: readonly TargetBlock<S>[]): TargetBlock<S>[] {
  const absorbed = new Set<TargetBlock<S>>()

  for (const target of targets) {
    const { source } = target
    if (source === undefined || !isFreshPiece(target)) continue

    let pieces = [target.block]
    for (const step of [1, -1]) {
      for (let at = target.index + step; pieces.length < MOST_PIECES; at += step) {
        const next = targets[at]
        if (!isFreshPiece(next) || next.source || absorbed.has(next)) break

        const longer = step > 0 ? [...pieces, next.block] : [next.block, ...pieces]
        const fit = (blocks: Block[]): number => completeness(cachedProfile(source), profileOf(piecesText(blocks, ' ')))
        if (fit(longer) < fit(pieces) + CLEAR_GAIN) break

        pieces = longer
        absorbed.add(next)
      }
    }
    if (pieces.length === 1) continue

    const { wording } = target.slots[0] as TargetBlock<S>['slots'][number]
    joinInto(target, pieces, wording)
  }

  const kept = targets.filter((target) => !absorbed.has(target))
  for (const [index, target] of kept.entries()) target.index = index
  return kept
}
