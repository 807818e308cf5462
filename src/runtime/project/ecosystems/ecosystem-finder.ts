// Which ecosystems a file belongs to. Only those are loaded.
import { posix } from 'node:path'
import type { Ecosystem, EcosystemClue, EcosystemEntry, Manifest } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import { withLocale } from '../../core/config/templates.js'
import type { ListedFiles } from './project-files.js'

export interface FoundEcosystem {
  name: string
  ecosystem: Ecosystem
  clue: EcosystemClue
  manifest: Manifest | undefined
}

type ManifestClue = NonNullable<EcosystemClue['manifest']>

export class EcosystemFinder {
  readonly #entries: readonly EcosystemEntry[]
  readonly #project: ListedFiles
  readonly #loaded = new Map<EcosystemEntry, Promise<Ecosystem>>()
  readonly #manifests = new Map<ManifestClue, Map<string, Manifest | null>>()

  constructor(entries: readonly EcosystemEntry[], project: ListedFiles) {
    this.#entries = entries
    this.#project = project
  }

  /** `template` is the output of the file's rule. The first one that has an answer to a question decides it. */
  async of(path: string, template: string, format: string): Promise<FoundEcosystem[]> {
    const output = withLocale(template, '{locale}')
    const manifestOf = ({ manifest }: EcosystemClue): Manifest | undefined =>
      manifest && this.#findManifest(posix.dirname(path), manifest)
    const holds = (clue: EcosystemClue): boolean =>
      clue.formats.includes(format) &&
      (!clue.path || clue.path.test(path) || clue.path.test(output)) &&
      (!clue.manifest || manifestOf(clue) !== undefined)

    const found: FoundEcosystem[] = []
    for (const entry of this.#entries) {
      const clue = entry.clues?.find(holds)
      if (!clue) continue

      const ecosystem = await getOrCreate(this.#loaded, entry, () => entry.load())
      found.push({ name: entry.name, ecosystem, clue, manifest: manifestOf(clue) })
    }
    return found
  }

  /** A package of a monorepo may rely on the manifest at its top. */
  #findManifest(folder: string, clue: ManifestClue): Manifest | undefined {
    const byFolder = getOrCreate(this.#manifests, clue, () => new Map<string, Manifest | null>())
    const look = (): Manifest | undefined =>
      clue.names
        .map((name) => posix.join(folder, name))
        .filter((path) => this.#project.has(path))
        .map((path) => ({ path, text: this.#project.textOf(path) }))
        .find(({ text }) => clue.holds?.test(text) ?? true)
    const lookAbove = (): Manifest | undefined =>
      folder === '.' ? undefined : this.#findManifest(posix.dirname(folder), clue)

    return getOrCreate(byFolder, folder, () => look() ?? lookAbove() ?? null) ?? undefined
  }
}

/** The first of a file's ecosystems that has this part of the contract. */
export function firstWith(found: readonly FoundEcosystem[], part: keyof Ecosystem): FoundEcosystem | undefined {
  return found.find(({ ecosystem }) => ecosystem[part] !== undefined)
}
