// A paragraph that a person added beside their own translation may be a piece of that, or a remark on it. It stays when
// the translation goes, so someone has to look at it.
import type { Locked } from '../../../runtime/contracts/index.js'
import type { Alignment } from './align.js'
import { type SourceBlock, type TargetBlock, textOf } from './recognise.js'

/** The blocks to flag. An added paragraph is no unit, so the unchanged one before it, or else the first, stands for it. */
export function findLeftovers({ targets, dropped }: Alignment, locked: Locked): Set<SourceBlock> {
  const isAdded = (target: TargetBlock): boolean =>
    !target.source && !dropped.has(target) && Boolean(target.block.splittable)
  const isLeaving = (target: TargetBlock | undefined): boolean => {
    if (!target?.block.splittable || !target.slots[0]?.wording.gone) return false

    return (
      (dropped.has(target) || target.source?.locked === false) && Boolean(locked.isByPerson?.([textOf(target.block)]))
    )
  }

  const flagged = new Set<SourceBlock>()
  let unchanged = targets.find(isUnchanged)?.source

  for (const [at, target] of targets.entries()) {
    if (isUnchanged(target)) unchanged = target.source
    if (unchanged && isAdded(target) && [targets[at - 1], targets[at + 1]].some(isLeaving)) flagged.add(unchanged)
  }
  return flagged
}

function isUnchanged({ source, block }: TargetBlock): boolean {
  return Boolean(source?.locked) && !block.keyed && !block.slots[0]?.verbatim
}
