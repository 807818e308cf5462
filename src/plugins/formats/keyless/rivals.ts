// A paragraph that a person adds where a new one belongs may be its translation, or a note of their own.
import type { SourceBlock, TargetBlock } from './recognise.js'
import { isFreshPiece } from './splits.js'

/** The new paragraphs of both files that stand in one gap and have not been paired. */
export function findRivals(
  sources: readonly SourceBlock[],
  targets: readonly TargetBlock[],
): Set<SourceBlock | TargetBlock> {
  const rivals = new Set<SourceBlock | TargetBlock>()

  for (const anchor of [undefined, ...sources.filter(({ target }) => target)]) {
    const added = runFrom(targets, (anchor?.target?.index ?? -1) + 1, ({ source }) => !source).filter(isFreshPiece)
    if (added.length === 0) continue

    const unpaired = runFrom(sources, (anchor?.index ?? -1) + 1, ({ target }) => !target)
    const missing = unpaired.filter(({ block, locked }) => block.splittable && !locked)
    if (missing.length > 0) for (const block of [...missing, ...added]) rivals.add(block)
  }
  return rivals
}

function runFrom<Item>(items: readonly Item[], start: number, holds: (item: Item) => boolean): Item[] {
  let end = start
  while (end < items.length && holds(items[end] as Item)) end++
  return items.slice(start, end)
}
