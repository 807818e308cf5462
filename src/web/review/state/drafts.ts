import type { Problem } from '../../../runtime/contracts/index.js'
import { readDraft, readDrafts, writeDraft } from '../../parts/index.js'
import { Signal } from '../../service/signal.js'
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

/** What has been typed. It stays until the service has saved it or the reviewer discards it. */
export class UnitDrafts {
  readonly all: Signal<ReadonlyMap<string, UnitDraft>>
  readonly #prefix: string

  constructor(storageName: string) {
    this.#prefix = `${storageName} unit `
    const stored = readDrafts<UnitDraft>(this.#prefix)
    this.all = new Signal<ReadonlyMap<string, UnitDraft>>(new Map(stored.map((draft) => [idOf(draft.unit), draft])))

    // A draft that came from another tab goes when that tab saves or discards it.
    addEventListener('storage', () => {
      const kept = [...this.all.value].filter(([id]) => readDraft(this.#prefix + id) !== undefined)
      if (kept.length < this.all.value.size) this.all.value = new Map(kept)
    })
  }

  of(place: UnitPlace): UnitDraft | undefined {
    return this.all.value.get(idOf(place))
  }

  set(draft: UnitDraft): void {
    this.all.value = new Map(this.all.value).set(idOf(draft.unit), draft)
    writeDraft(this.#prefix + idOf(draft.unit), draft)
  }

  delete(place: UnitPlace): void {
    if (!this.of(place)) return

    this.all.value = new Map([...this.all.value].filter(([id]) => id !== idOf(place)))
    writeDraft(this.#prefix + idOf(place), undefined)
  }
}
