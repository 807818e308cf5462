import { Signal } from '../service/signal.js'
import { readDraft, readDrafts, writeDraft } from './drafts.js'

/** What has been typed in the rows of a list. It stays until the service has saved it or the person discards it. */
export class DraftStore<Place, Draft> {
  readonly all: Signal<ReadonlyMap<string, Draft>>

  constructor(
    private readonly prefix: string,
    private readonly idOf: (place: Place) => string,
    private readonly placeOf: (draft: Draft) => Place,
  ) {
    const stored = readDrafts<Draft>(prefix)
    this.all = new Signal<ReadonlyMap<string, Draft>>(new Map(stored.map((draft) => [idOf(placeOf(draft)), draft])))

    // A draft that came from another tab goes when that tab saves or discards it.
    addEventListener('storage', () => {
      const kept = [...this.all.value].filter(([id]) => readDraft(prefix + id) !== undefined)
      if (kept.length < this.all.value.size) this.all.value = new Map(kept)
    })
  }

  of(place: Place): Draft | undefined {
    return this.all.value.get(this.idOf(place))
  }

  set(draft: Draft): void {
    const id = this.idOf(this.placeOf(draft))

    this.all.value = new Map(this.all.value).set(id, draft)
    writeDraft(this.prefix + id, draft)
  }

  delete(place: Place): void {
    const id = this.idOf(place)
    if (!this.all.value.has(id)) return

    this.all.value = new Map([...this.all.value].filter(([other]) => other !== id))
    writeDraft(this.prefix + id, undefined)
  }
}
