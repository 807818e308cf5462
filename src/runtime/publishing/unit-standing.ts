// What a unit's translation counts for in a merge.

import { isPersons, type LockEntry } from '../project/locks/lockfile.js'
import type { InspectedUnit } from '../project/planning/inspect.js'

export interface MergedUnit extends InspectedUnit {
  /** Of its translation, as lockfiles hash it. */
  textHash: string
}

/** Equal for equal translations, however a formatter has spelt them. A guess that a tool carried over is none. */
export function textOf(inspected: MergedUnit | undefined): string | undefined {
  if (!inspected) return undefined

  const { forms = [], draft, omitted } = inspected.unit.translation ?? {}
  if (omitted) return 'omitted'
  if (draft === 'guessed' || !forms.some(Boolean)) return ''

  return `${inspected.textHash} ${Boolean(draft)}`
}

/** A text that a person has approved counts as theirs. */
export function authorOf(inspected: MergedUnit | undefined): LockEntry['author']['kind'] | undefined {
  if (!textOf(inspected)) return undefined

  const origin = inspected?.decision.origin
  return !origin || isPersons(origin) ? 'person' : origin.author.kind
}

/** Pseudo-localised text, or the source's own where a translation belongs. */
export function isStandIn(inspected: MergedUnit | undefined): boolean {
  const author = authorOf(inspected)
  return author === 'pseudo' || (author === 'copy' && !inspected?.unit.verbatim)
}

export function isPersonsText(inspected: MergedUnit | undefined): boolean {
  return authorOf(inspected) === 'person' && !inspected?.unit.translation?.omitted
}

/** A person's text is worth more than a model's, and a current one more than a stale one. */
export function rankOf(inspected: MergedUnit | undefined): number {
  const author = authorOf(inspected)
  const isCurrent = inspected?.decision.state === 'translated'

  if (author === 'person') return isCurrent ? 5 : 3
  if (author === 'model') return isCurrent ? 4 : 2
  return inspected ? 1 : 0
}
