// A paragraph that a person adds where a new one belongs may be its translation, or a note of their own.
import { type SourceBlock, type TargetBlock, unpairedBeside } from './recognise.js'
import { isFreshPiece } from './splits.js'

/** The new paragraphs of both files that stand in one gap and have not been paired. */
export function findRivals(
  sources: readonly SourceBlock[],
  targets: readonly TargetBlock[],
): Set<SourceBlock | TargetBlock> {
  const rivals = new Set<SourceBlock | TargetBlock>()

  for (const anchor of [undefined, ...sources.filter(({ target }) => target)]) {
    const added = unpairedBeside(targets, anchor?.target?.index ?? -1).filter(isFreshPiece)
    if (added.length === 0) continue

    const unpaired = unpairedBeside(sources, anchor?.index ?? -1)
    const missing = unpaired.filter(({ block, locked }) => block.splittable && !locked)
    if (missing.length > 0) for (const block of [...missing, ...added]) rivals.add(block)
  }
  return rivals
}
