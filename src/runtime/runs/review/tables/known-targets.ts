// Finding the targets of a large project takes longer than a reviewer's key press may. So they are kept for as long as
// the project's folders hold the same names, and the files that the search read hold the same text.
import { type Dirent, readdirSync } from 'node:fs'
import { join, posix } from 'node:path'
import { settingsFilesOf } from '../../../core/config/project-config.js'
import { readIfPresent } from '../../../core/files/atomic.js'
import { NEVER_LISTED } from '../../../core/files/listing.js'
import { selectionSchema } from '../../../core/run/run.js'
import type { Workspace } from '../../../core/workspace.js'
import { startDiscovery } from '../../../project/prepare.js'
import { checkedOutTargets } from '../../../project/targets/not-checked-out.js'
import type { Target } from '../../../project/targets/target.js'
import { FileHashes } from './file-hashes.js'

export interface FoundTargets {
  targets: Target[]
  notCheckedOut: ReadonlySet<Target>
}

/** A file's time may lag the clock by a tick. */
const CLOCK_TICK_MS = 20

export class KnownTargets {
  readonly #root: string
  readonly #hashes: FileHashes
  #last: { found: FoundTargets; inputs: Map<string, string> } | undefined

  constructor(root: string) {
    this.#root = root
    this.#hashes = new FileHashes(root)
  }

  async find(workspace: Workspace): Promise<FoundTargets> {
    if (this.#last && this.#areUnchanged(this.#last.inputs)) return this.#last.found

    const startedAt = Date.now() - CLOCK_TICK_MS
    const { signal } = workspace
    const discovery = await startDiscovery(workspace, selectionSchema.parse({}), { readOnly: true, signal })
    const read = new Set<string>()
    const targets = await discovery.findTargets({ onRead: (path) => read.add(path) })
    const checkedOut = new Set(await checkedOutTargets(workspace, targets))
    const found = { targets, notCheckedOut: new Set(targets.filter((target) => !checkedOut.has(target))) }

    const { files } = discovery.config()
    const settingsFiles = settingsFilesOf(discovery.config())
    const ignoreFiles = files.filter((path) => posix.basename(path) === '.gitignore')
    const paths = [...this.#foldersOf([...files, ...settingsFiles]), ...settingsFiles, ...ignoreFiles, ...read]
    const inputs = new Map(paths.map((path) => [path, this.#hashOf(path)]))

    // The search may have missed what changed while it went on.
    const wasOvertaken = paths.some((path) => this.#hashes.hasChangedSince(path, startedAt))
    this.#last = wasOvertaken ? undefined : { found, inputs }
    return found
  }

  #areUnchanged(inputs: ReadonlyMap<string, string>): boolean {
    for (const [path, hash] of inputs) if (this.#hashOf(path) !== hash) return false
    return true
  }

  /** A folder's path ends in a slash, and its content is its names. Saving a file leaves those as they were. */
  #hashOf(path: string): string {
    if (!path.endsWith('/')) return this.#hashes.of(path, () => readIfPresent(join(this.#root, path)))

    return this.#hashes.of(path, () => JSON.stringify(this.#entriesOf(path).map(({ name }) => name)))
  }

  /** The folders in which a new file could be a source. One that holds only ignored files is not looked into. */
  #foldersOf(files: readonly string[]): string[] {
    const inUse = new Set<string>()
    for (const file of files)
      for (let folder = posix.dirname(file); !inUse.has(`${folder}/`); folder = posix.dirname(folder))
        inUse.add(`${folder}/`)

    const walk = (folder: string): string[] => {
      const entries = this.#entriesOf(folder)
      const below = entries.filter((entry) => entry.isDirectory())
      const isIgnored = !inUse.has(folder) && below.length < entries.length

      return [folder, ...(isIgnored ? [] : below.flatMap(({ name }) => walk(posix.join(folder, name, '/'))))]
    }
    return walk('./')
  }

  #entriesOf(folder: string): Dirent[] {
    try {
      const entries = readdirSync(join(this.#root, folder), { withFileTypes: true })
      return entries.filter(({ name }) => !NEVER_LISTED.has(name))
    } catch {
      // It has been removed, or may not be read. Git then lists nothing in it either.
      return []
    }
  }
}
