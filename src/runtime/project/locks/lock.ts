import type { Format, Locked } from '../../contracts/index.js'
import { addTo, finderBy } from '../../core/collections.js'
import { digest } from '../../core/digest.js'
import { hashTranslation, isLive, type LockEntry } from './lockfile.js'

export function latestAgeOf(entries: readonly LockEntry[]): number {
  return entries.reduce((latest, { former = 0, pending }) => Math.max(latest, pending ? 0 : former), 0)
}

/** A lockfile's lines, by unit and by translation. */
export class Lock implements Locked {
  readonly entries: readonly LockEntry[]
  /** The highest `former` number, of these lines and of those that an excerpt leaves out. */
  readonly latestAge: number
  readonly #normalise: Format['normalise']
  readonly #byId = new Map<string, LockEntry[]>()
  readonly #withTranslation: (hash: string) => readonly LockEntry[]

  constructor(entries: readonly LockEntry[], normalise?: Format['normalise'], ageOfRest = 0) {
    this.entries = entries
    this.latestAge = Math.max(ageOfRest, latestAgeOf(entries))
    this.#normalise = normalise
    this.#withTranslation = finderBy(entries, ({ translation }) => translation)
    for (const entry of entries) addTo(this.#byId, entry.id, entry)
  }

  idOf(key: string): string {
    return digest(key)
  }

  /** The hash to record. It is the same for every spelling that a formatter may give the text. */
  hashOf(forms: readonly string[]): string {
    return hashTranslation(this.#normalise ? forms.map(this.#normalise) : forms)
  }

  entriesOf(id: string): readonly LockEntry[] {
    return this.#byId.get(id) ?? []
  }

  /** The very lists that `entriesOf` gives. */
  entriesByUnit(): Iterable<readonly LockEntry[]> {
    return this.#byId.values()
  }

  /** Those of these lines that record this text. */
  matching(entries: readonly LockEntry[], forms: readonly string[]): LockEntry[] {
    const hashes = entries.length > 0 ? this.hashesOf(forms) : []
    return entries.filter(({ translation }) => hashes.includes(translation))
  }

  /** Every unit's lines that record this text. */
  translatedAs(forms: readonly string[]): LockEntry[] {
    if (this.entries.length === 0) return []

    return this.hashesOf(forms).flatMap(this.#withTranslation)
  }

  has(id: string): boolean {
    return this.entriesOf(id).some(isLive)
  }

  had(id: string): boolean {
    return this.entriesOf(id).some(({ pending }) => !pending)
  }

  /** A text belongs to the units that hold it now, and only failing those to the units that once did. */
  idsTranslatedAs(forms: readonly string[]): readonly string[] {
    const entries = this.translatedAs(forms)
    const current = entries.filter(({ former }) => former === undefined)

    return [...new Set((current.length > 0 ? current : entries).map(({ id }) => id))]
  }

  isByPerson(forms: readonly string[]): boolean {
    return this.translatedAs(forms).some(({ author }) => author.kind === 'person')
  }

  /** The hashes that a line may have for this text. Those of version 1 are of the text as it was spelt. */
  hashesOf(forms: readonly string[]): string[] {
    const normal = this.#normalise && forms.map(this.#normalise)
    const isRespelt = normal?.some((text, index) => text !== forms[index])

    return normal && isRespelt ? [hashTranslation(normal), hashTranslation(forms)] : [hashTranslation(forms)]
  }
}
