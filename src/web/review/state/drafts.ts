import type { Problem } from '../../../runtime/contracts/index.js'
import { DraftStore } from '../../parts/index.js'
import { editableForms, idOf, isSameText, type UnitPlace, type UnitView } from '../units.js'

export interface UnitDraft {
  /** A translation, or a note for the model. */
  kind: 'edit' | 'redo'
  /** As it was read. Saving is refused if it has moved on since. */
  unit: UnitView
  texts: string[]
  isSent?: boolean
  refusal?: Problem
}

export function isUntouched({ kind, unit, texts, refusal }: UnitDraft): boolean {
  return !refusal && isSameText(texts, kind === 'edit' ? editableForms(unit) : [''])
}

export class UnitDrafts extends DraftStore<UnitPlace, UnitDraft> {
  constructor(storageName: string) {
    super(`${storageName} unit `, idOf, ({ unit }) => unit)
  }
}
