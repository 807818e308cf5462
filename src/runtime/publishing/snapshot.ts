import { DragomanError, LIMITS } from '../contracts/index.js'
import { readBlobs } from '../project/locks/deleted-locks.js'
import type { Target } from '../project/targets/target.js'
import type { Locator } from './locator.js'
import { FILE_MODE, type Repository, type TreeEntry } from './repository.js'

/** Every file that the targets read or write. */
export function filesOf(targets: readonly Target[]): string[] {
  return [...new Set(targets.flatMap(({ source, output, lock }) => [source, output, lock]))]
}

/** The project's files in one tree, for reading without waiting. */
export class Snapshot {
  readonly #repository: Repository
  readonly #locate: Locator
  readonly #entries: Map<string, TreeEntry>
  readonly #contents = new Map<string, Buffer>()
  readonly #expected = new Set<string>()

  private constructor(repository: Repository, locate: Locator, entries: Map<string, TreeEntry>) {
    this.#repository = repository
    this.#locate = locate
    this.#entries = entries
  }

  static async of(repository: Repository, locate: Locator, tree: string): Promise<Snapshot> {
    return new Snapshot(repository, locate, await repository.list(tree))
  }

  /** Loads these files in one go. Reading any other costs a process. */
  async expect(paths: Iterable<string>, loaded?: ReadonlyMap<string, Buffer>): Promise<this> {
    const wanted = new Set<string>()

    for (const path of paths) {
      this.#expected.add(path)
      const id = this.#entries.get(this.#locate(path))?.id
      if (id === undefined || this.#contents.has(id)) continue

      const known = loaded?.get(id)
      if (known) this.#contents.set(id, known)
      else wanted.add(id)
    }
    for (const [id, bytes] of await this.#repository.read([...wanted])) this.#contents.set(id, bytes)
    return this
  }

  /** Another tree, with the same files loaded. Only those that differ are read. */
  async at(tree: string): Promise<Snapshot> {
    return (await Snapshot.of(this.#repository, this.#locate, tree)).expect(this.#expected, this.#contents)
  }

  list(folder: string): string[] {
    const located = `${this.#locate(folder)}/`
    return [...this.#entries.keys()].flatMap((path) =>
      path.startsWith(located) ? `${folder}/${path.slice(located.length)}` : [],
    )
  }

  has(path: string): boolean {
    return this.#entries.has(this.#locate(path))
  }

  read(path: string): Buffer | undefined {
    const id = this.#entries.get(this.#locate(path))?.id
    if (id === undefined) return undefined

    const { directory, env } = this.#repository.git
    const bytes = this.#contents.get(id) ?? readBlobs(directory, env, [id]).get(id)
    if (!bytes) {
      throw new DragomanError('GIT_FAILED', 'Git lacks the content of this file.', { hint: 'Fetch it, and run again.' })
    }

    if (bytes.length > LIMITS.fileBytes) {
      throw new DragomanError('FILE_TOO_LARGE', `The committed file is larger than ${LIMITS.fileBytes / 2 ** 20} MB.`, {
        hint: 'Split it, or leave it out with `exclude`.',
      })
    }
    return bytes
  }

  /** The mode to write a file with. Throws if git has a link, a submodule or another file in its way. */
  modeFor(path: string): string {
    const located = this.#locate(path)
    const mode = this.#entries.get(located)?.mode ?? FILE_MODE
    const folders = [...located.matchAll(/\//g)].map(({ index }) => located.slice(0, index))
    const obstacle = mode.startsWith('100') ? folders.find((folder) => this.#entries.has(folder)) : located
    if (obstacle === undefined) return mode

    throw new DragomanError('PATH_IN_THE_WAY', `On the branch, ${obstacle} is a link, a submodule or a file.`, {
      file: path,
      hint: 'Choose another output path, or translate without --publish.',
    })
  }
}
