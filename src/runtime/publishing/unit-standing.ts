// What a unit's translation counts for in a merge.

import { hashTranslation, type LockEntry } from '../project/locks/lockfile.js'
import type { InspectedUnit } from '../project/planning/inspect.js'

/** Equal for equal translations. A guess that the format carried over from another unit is none. */
export function textOf(inspected: InspectedUnit | undefined): string | undefined {
  const { forms = [], draft, omitted } = inspected?.unit.translation ?? {}
  if (!inspected) return undefined
  if (omitted) return 'omitted'
  return draft === 'guessed' || !forms.some(Boolean) ? '' : `${hashTranslation(forms)} ${Boolean(draft)}`
}

export function authorOf(inspected: InspectedUnit | undefined): LockEntry['author']['kind'] | undefined {
  return textOf(inspected) ? (inspected?.decision.entries[0]?.author.kind ?? 'person') : undefined
}

export function isPseudo(inspected: InspectedUnit | undefined): boolean {
  return authorOf(inspected) === 'pseudo'
}

export function isPersonsText(inspected: InspectedUnit | undefined): boolean {
  return authorOf(inspected) === 'person' && !inspected?.unit.translation?.omitted
}

/** A person's text is worth more than a model's, and a current one more than a stale one. */
export function rankOf(inspected: InspectedUnit | undefined): number {
  const author = authorOf(inspected)
  const isCurrent = inspected?.decision.state === 'translated'

  if (author === 'person') return isCurrent ? 5 : 3
  if (author === 'model') return isCurrent ? 4 : 2
  return inspected ? 1 : 0
}
