import type { UnitState } from '../../runtime/project/planning/tally.js'
import type { UnitPlace, UnitText, UnitView } from '../../runtime/runs/review/schemas.js'

export type { UnitPlace, UnitView }

export const STATE_LABELS: Record<UnitState, string> = {
  flagged: 'Flagged',
  machine: 'Unread',
  stale: 'Outdated',
  missing: 'Missing',
  approved: 'Approved',
}

export const placeOf = ({ file, locale, key }: UnitPlace): UnitPlace => ({ file, locale, key })
export const idOf = ({ file, locale, key }: UnitPlace): string => JSON.stringify([file, locale, key])

export function formsOf(text: UnitText | undefined): string[] {
  return text === undefined ? [] : [text].flat()
}

/** One text for each form that an edit must give. */
export function editableForms(unit: UnitView, text = unit.translation): string[] {
  const forms = formsOf(text)
  return Array.from({ length: unit.plurals?.length ?? 1 }, (_, index) => forms[index] ?? '')
}

export function isSameText(one: UnitText | undefined, other: UnitText | undefined): boolean {
  return JSON.stringify(formsOf(one)) === JSON.stringify(formsOf(other))
}

/** Empty where the key says nothing new: a page's blocks go by a hash, and gettext's messages by their text. */
export function keyLabel({ key, source }: UnitView): string {
  // This character parts a message from its context.
  const parts = key.split('\u0004')
  return parts.filter((part) => !formsOf(source).includes(part) && !/:[0-9a-f]{16}\b/.test(part)).join(' · ')
}

/** What to call a unit in a sentence. */
export function nameOf(unit: UnitView): string {
  const characters = [...(formsOf(unit.source)[0] ?? unit.key)]
  return `“${characters.slice(0, 40).join('')}${characters.length > 40 ? '…' : ''}”`
}
