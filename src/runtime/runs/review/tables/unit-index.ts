// The tables of a project's targets. Each is checked against its files whenever it is asked for, and made again if
// they have changed.
import type { Problem } from '../../../contracts/index.js'
import { getOrCreate } from '../../../core/collections.js'
import { explain } from '../../../core/problems.js'
import { archivePath } from '../../../project/locks/archive.js'
import { EarlierTexts } from '../../../project/planning/earlier-texts.js'
import { settingsOf } from '../../../project/planning/findings-cache.js'
import type { Inspection } from '../../../project/planning/inspect.js'
import { doubtAbout, inspectAll } from '../../../project/planning/plan.js'
import type { Prepared } from '../../../project/prepare.js'
import { loadSyntax } from '../../../project/syntax/faults.js'
import { familyOf, type Target } from '../../../project/targets/target.js'
import { type FileHashes, hashContent } from './file-hashes.js'
import { UnitTable } from './unit-table.js'

/** What was found in a target's files, with their hashes. */
interface IndexEntry {
  target: Target
  found: UnitTable | Problem
  source: string
  output: string
  lock: string
  archive?: string
  linksToOthers?: boolean
}

/** What outlasts one operation. The working tree and the branch each have their own. */
export class IndexStore {
  /** By the name that a source's locales share, and then by lockfile. */
  readonly entries = new Map<string, Map<string, IndexEntry>>()
  /** By lockfile: the entries that are being made. */
  readonly inHand = new Map<string, Promise<unknown>>()
  /** A reviewer stays in one file for a while, so that one is kept parsed. */
  recent: { entry: IndexEntry; inspection: Inspection; hasOldStates?: boolean } | undefined
  /** The targets that the entries were last compared with. */
  targets: readonly Target[] = []

  /** `hashes` spare reading the files of a working tree. */
  constructor(readonly hashes?: FileHashes) {}
}

export class UnitIndex {
  readonly #store: IndexStore
  readonly #prepared: Prepared
  readonly #signal: AbortSignal
  readonly #sourceHashes = new Map<string, string>()

  /** It serves one operation. */
  constructor(store: IndexStore, prepared: Prepared, signal: AbortSignal) {
    this.#store = store
    this.#prepared = prepared
    this.#signal = signal

    if (store.targets === prepared.targets) return
    store.targets = prepared.targets

    const families = new Set(prepared.targets.map(familyOf))
    for (const family of store.entries.keys()) if (!families.has(family)) store.entries.delete(family)
  }

  /** A problem where the target's files cannot be read, or cannot be matched. */
  async tableOf(target: Target): Promise<UnitTable | Problem> {
    return (await this.#entryOf(target)).found
  }

  /** Its syntax is loaded. With `anyStates`, the decisions may be from before an approval. */
  async inspect(target: Target, { anyStates = false } = {}): Promise<Inspection | Problem> {
    const entry = await this.#entryOf(target)
    if (!(entry.found instanceof UnitTable)) return entry.found

    const { recent } = this.#store
    const isUsable = recent?.entry === entry && recent.inspection.target === target
    if (isUsable && (anyStates || !recent.hasOldStates)) return recent.inspection

    const inspection = await this.#read(target)
    if ('units' in inspection) this.#store.recent = { entry, inspection }
    return inspection
  }

  /** Records a change that has been saved to the lockfile, and made in the table. */
  noteApproval(target: Target, table: UnitTable, lockText: string): void {
    const entry = this.#siblingsOf(target).get(target.lock)
    const { recent } = this.#store

    if (entry?.found === table) entry.lock = hashContent(lockText)
    if (recent && recent.entry === entry) recent.hasOldStates = true
  }

  /** After an output has been saved, which may be the source of itself or of other locales. Returns its new table. */
  async noteSave(target: Target): Promise<UnitTable | Problem> {
    this.#sourceHashes.delete(target.output)

    for (const { target: other } of [...this.#siblingsOf(target).values()])
      if (other.source === target.output && other.lock !== target.lock) await this.tableOf(other)
    return this.tableOf(target)
  }

  async #entryOf(target: Target): Promise<IndexEntry> {
    const { inHand } = this.#store
    // Two calls that went through a project side by side would otherwise both parse every file.
    while (inHand.has(target.lock)) await inHand.get(target.lock)

    const siblings = this.#siblingsOf(target)
    const known = siblings.get(target.lock)
    // These come first, so that a file which changes while it is read counts as changed.
    const source = getOrCreate(this.#sourceHashes, target.source, () => this.#hashOf(target.source))
    const output = target.output === target.source ? source : this.#hashOf(target.output)
    const lock = this.#hashOf(target.lock)

    if (known?.source === source && known.output === output && known.lock === lock && this.#stillFits(known, target)) {
      known.target = target
      return known
    }

    const making = this.#makeEntry(target, { source, output, lock })
    const forget = (): boolean => inHand.delete(target.lock)

    inHand.set(target.lock, making.then(forget, forget))
    return making
  }

  async #makeEntry(target: Target, hashes: Pick<IndexEntry, 'source' | 'output' | 'lock'>): Promise<IndexEntry> {
    const siblings = this.#siblingsOf(target)
    const archive = this.#hashOf(archivePath(target))
    const inspection = await this.#read(target)
    const entry: IndexEntry = { target, ...hashes, found: inspection as Problem }

    if ('units' in inspection) {
      const others = [...siblings.values()].flatMap(({ found }) => (found instanceof UnitTable ? found : []))
      const table = new UnitTable(inspection, new EarlierTexts(this.#prepared.destination), others)

      entry.found = table
      entry.archive = table.readsArchive ? archive : undefined
      entry.linksToOthers = inspection.linksToOthers
      this.#store.recent = { entry, inspection }
    }
    siblings.set(target.lock, entry)
    return entry
  }

  #stillFits({ target: before, archive, linksToOthers }: IndexEntry, target: Target): boolean {
    if (archive !== undefined && archive !== this.#hashOf(archivePath(target))) return false
    if (before === target) return true

    const hasSameLinks = !linksToOthers || before.neighbours.identity === target.neighbours.identity
    return hasSameLinks && settingsOf(before) === settingsOf(target)
  }

  async #read(target: Target): Promise<Inspection | Problem> {
    const problems: Problem[] = []
    const [inspection] = await inspectAll({ ...this.#prepared, signal: this.#signal }, [target], problems)

    if (!inspection) return problems[0] as Problem
    if (inspection.reading.doubt) return doubtAbout(inspection)

    await loadSyntax(inspection)
    return inspection
  }

  #siblingsOf(target: Target): Map<string, IndexEntry> {
    return getOrCreate(this.#store.entries, familyOf(target), () => new Map())
  }

  #hashOf(path: string): string {
    const { destination } = this.#prepared

    try {
      return this.#store.hashes?.of(path, destination.read) ?? hashContent(destination.read(path))
    } catch (error) {
      // The inspection meets the same error, and names the file.
      return explain(error)?.code ?? 'unreadable'
    }
  }
}
