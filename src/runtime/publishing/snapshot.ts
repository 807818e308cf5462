import { getOrCreate } from '../collections.js'
import { DragomanError, LIMITS } from '../contracts/index.js'
import { projectPath, resolveInside } from '../files/inside.js'
import { readBlobs } from '../translation/deleted-locks.js'
import type { Job } from '../translation/job.js'
import { type Entry, FILE_MODE, type Repository } from './repository.js'

export type Locator = (path: string) => string

/** Turns a path in the project into one in the repository, past any links. */
export function locatorFor(root: string, { facts }: Repository): Locator {
  const known = new Map<string, string>()
  return (path) => getOrCreate(known, path, () => facts.prefix + projectPath(root, resolveInside(root, path)))
}

/** Every file that the jobs read or write. */
export function filesOf(jobs: readonly Job[]): string[] {
  return [...new Set(jobs.flatMap(({ source, output, lock }) => [source, output, lock]))]
}

/** The project's files in one tree, for reading without waiting. */
export class Snapshot {
  readonly #repository: Repository
  readonly #locate: Locator
  readonly #entries: Map<string, Entry>
  readonly #contents: Map<string, Buffer>

  private constructor(
    repository: Repository,
    locate: Locator,
    entries: Map<string, Entry>,
    contents: Map<string, Buffer>,
  ) {
    this.#repository = repository
    this.#locate = locate
    this.#entries = entries
    this.#contents = contents
  }

  /** `expected` are loaded in one go; any other file costs a process. */
  static async of(
    repository: Repository,
    locate: Locator,
    tree: string,
    expected: readonly string[],
  ): Promise<Snapshot> {
    const entries = await repository.list(tree)
    const ids = new Set(expected.flatMap((path) => entries.get(locate(path))?.id ?? []))

    return new Snapshot(repository, locate, entries, await repository.read([...ids]))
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
