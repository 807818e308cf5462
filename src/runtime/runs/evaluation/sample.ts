// Chooses which of people's translations a model is tested on.
import type { Unit } from '../../contracts/index.js'
import { digest } from '../../core/digest.js'
import { equalsSource, wordCount } from '../../project/planning/copies.js'
import type { InspectedUnit } from '../../project/planning/inspect.js'

/** Whether a person wrote the translation, for the source as it is now, and nobody doubts it. */
export function isReference({ unit, decision }: InspectedUnit): boolean {
  const { translation } = unit
  if (!translation || translation.draft || translation.omitted || unit.verbatim) return false

  const isCurrent = decision.action === 'keep' && decision.state === 'translated' && !decision.flag
  const isPersons = decision.origin?.author.kind === 'person'

  return isCurrent && isPersons && wordCount(unit) > 0 && !equalsSource(unit, translation.forms)
}

/** Equal for units whose translations would give each other away. */
export function wordingOf({ forms }: Pick<Unit, 'forms'>): string {
  return (forms[0]?.text ?? '').trim().toLowerCase()
}

/**
 * Takes one unit for each of `size` wordings, in their order. A wording's chance depends only on itself and the seed,
 * so a sample changes little as the project grows, and a larger one includes a smaller one.
 */
export function drawSample<Item extends { unit: Unit }>(items: readonly Item[], size: number, seed: number): Item[] {
  const byRank = new Map<string, Item>()

  for (const item of items) {
    const rank = digest(`${seed} ${wordingOf(item.unit)}`)
    if (!byRank.has(rank)) byRank.set(rank, item)
  }

  const chosen = new Set([...byRank.keys()].sort().slice(0, size))
  return [...byRank].flatMap(([rank, item]) => (chosen.has(rank) ? [item] : []))
}
