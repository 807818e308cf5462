// Finds the person's text that a unit had before a model or a new source took its place.
import { getOrCreate } from '../../core/collections.js'
import type { Destination } from '../delivery/destination.js'
import { type Archived, archivePath, archivesOf, parseArchive } from '../locks/archive.js'
import { isPersons, type LockEntry } from '../locks/lockfile.js'
import { sourceTextsOf } from '../locks/source-text.js'
import type { Examination, InspectedUnit } from './inspect.js'

export interface EarlierText {
  source: string[] | undefined
  forms: readonly string[]
}

/** The line of the unit's last text, if that was made from another source than the present one. */
export function sourceBefore({ lineage }: Examination, inspected: InspectedUnit): LockEntry | undefined {
  const [last] = lineage
    .knownOf(inspected)
    .filter(({ former }) => former !== undefined)
    .sort((a, b) => (b.former ?? 0) - (a.former ?? 0))

  return last?.input === inspected.identity.input ? undefined : last
}

export class EarlierTexts {
  readonly #destination: Pick<Destination, 'read' | 'list'>
  readonly #archives = new Map<string, Archived[]>()
  readonly #byHash = new WeakMap<Examination, Map<string, readonly string[]>>()

  constructor(destination: Pick<Destination, 'read' | 'list'>) {
    this.#destination = destination
  }

  of(examination: Examination, inspected: InspectedUnit): EarlierText | undefined {
    const { origin } = inspected.decision
    const line = examination.lineage
      .knownOf(inspected)
      .filter((entry) => entry.former !== undefined && isPersons(entry) && entry.translation !== origin?.translation)
      .sort((a, b) => (b.former ?? 0) - (a.former ?? 0))
      .find(({ translation }) => this.#textsOf(examination).has(translation))

    return line && { source: sourceTextsOf(line.source), forms: this.#textsOf(examination).get(line.translation) ?? [] }
  }

  /** A renamed source leaves its archive behind, so all of the locale's are searched, and the target's own counts most. */
  #textsOf(examination: Examination): Map<string, readonly string[]> {
    return getOrCreate(this.#byHash, examination, () => {
      const { target, lock, reading } = examination
      const archived = [...archivesOf(this.#destination, target.locale), archivePath(target)].flatMap((path) =>
        getOrCreate(this.#archives, path, () => parseArchive(this.#destination.read(path))),
      )
      const texts = [...archived.map(({ translation }) => translation), ...reading.orphans.map(({ forms }) => forms)]

      return new Map(texts.flatMap((forms) => lock.hashesOf(forms).map((hash) => [hash, forms])))
    })
  }
}
