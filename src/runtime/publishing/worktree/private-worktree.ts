// With --publish, a project's commands run in a worktree of their own, where nothing is uncommitted and nobody edits.
// It has the code of the user's HEAD, and the catalogs of the branch: whoever can push to the branch runs no code here.
import { randomUUID } from 'node:crypto'
import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, posix, resolve } from 'node:path'
import pLimit from 'p-limit'
import { readIfPresent } from '../../core/files/atomic.js'
import { resolveInside } from '../../core/files/inside.js'
import type { Target } from '../../project/targets/target.js'
import { type CommandFolder, type OpenFolder, sharedWhileInUse } from '../../project/validation/command-folder.js'
import type { Git } from '../git.js'
import type { Locator } from '../locator.js'
import type { Repository } from '../repository.js'
import { filesOf, Snapshot } from '../snapshot.js'
import { Links } from './links.js'

export interface OpenWorktree extends OpenFolder {
  /** Runs at the top of the worktree. */
  git: Git
}

interface Contents {
  /** Tells whether another run has used the slot since. */
  id: string
  git: Git
  links: Links
  /** The project's files that have been written over HEAD's, with what was written. */
  written: Map<string, Buffer | undefined>
  branch?: BranchFiles
}

interface BranchFiles {
  tree: string
  targets: readonly Target[]
}

/** Nothing is checked out before a command needs it. */
export class PrivateWorktree implements CommandFolder {
  readonly #repository: Repository
  readonly #locate: Locator
  readonly #withSlot = sharedWhileInUse(() => this.#take())
  readonly #inTurn = pLimit(1)
  readonly #saved = new Map<string, Buffer | undefined>()
  #branch: BranchFiles | undefined
  #contents: Contents | undefined
  #slots: string | undefined
  #slotNumber: number | undefined

  constructor(repository: Repository, locate: Locator) {
    this.#repository = repository
    this.#locate = locate
  }

  /** From now on, commands see the targets' files as this tree has them. */
  follow(tree: string, targets: readonly Target[] = this.#branch?.targets ?? []): void {
    this.#branch = { tree, targets }
    this.#saved.clear()
  }

  /** Later commands see this file too. */
  save(path: string, bytes: Buffer | undefined): void {
    this.#saved.set(path, bytes)
  }

  use<Result>(signal: AbortSignal, work: (folder: OpenWorktree) => Promise<Result>): Promise<Result> {
    return this.#withSlot(signal, async ({ contents }) => {
      await this.#inTurn(() => this.#update(contents))

      return work({
        git: contents.git,
        root: resolve(contents.git.directory, this.#repository.facts.prefix),
        place: ({ path, bytes }) => {
          const file = this.#fileAt(contents, path)
          const previous = readIfPresent(file)
          replace(file, bytes)

          return { read: () => readIfPresent(file) ?? bytes, takeOut: () => replace(file, previous) }
        },
      })
    })
  }

  async #take(): Promise<{ contents: Contents; release(): void }> {
    const { git, facts } = this.#repository
    const [{ removeAbandonedSlots, takeSlot }, { checkOut }] = await Promise.all([
      import('./slots.js'),
      import('./check-out.js'),
    ])
    // In git's folder, it is out of sight of the user's test runners and watchers, and goes when the clone goes.
    this.#slots ??= join(await git.run((client) => client.revparse('--absolute-git-dir')), 'dragoman', 'worktrees')

    const slot = takeSlot(this.#slots, this.#slotNumber)
    this.#slotNumber = slot.number

    try {
      if (!this.#contents || slot.lastUse !== this.#contents.id) {
        removeAbandonedSlots(this.#slots)
        const links = new Links()
        // Some tools take the project's name from its folder.
        const top = join(slot.folder, 'files', basename(git.directory))
        const own = await checkOut(git, facts.head, { top, gitFolders: slot.folder, links })
        this.#contents = { id: randomUUID(), git: own, links, written: new Map() }
      }
    } catch (error) {
      slot.release(undefined)
      throw error
    }

    const contents = this.#contents
    return { contents, release: () => slot.release(contents.id) }
  }

  async #update(contents: Contents): Promise<void> {
    const branch = this.#branch
    if (branch && contents.branch !== branch) await this.#writeBranch(contents, branch)

    for (const [path, bytes] of this.#saved) {
      if (!contents.written.has(path) || contents.written.get(path) !== bytes) this.#write(contents, path, bytes)
    }
  }

  async #writeBranch(contents: Contents, branch: BranchFiles): Promise<void> {
    const repository = this.#repository
    const [snapshot, changed] = await Promise.all([
      Snapshot.of(repository, this.#locate, branch.tree),
      repository.diff(repository.facts.head, branch.tree),
    ])

    // A sparse checkout lacks some of HEAD's files, and one that git ignores may be the user's own.
    const differs = (path: string): boolean => {
      const file = join(contents.git.directory, this.#locate(path))
      contents.links.detachAbove(file)
      const exists = lstatSync(file, { throwIfNoEntry: false }) !== undefined

      return contents.written.has(path) || changed.has(this.#locate(path)) || exists !== snapshot.has(path)
    }
    const paths = filesOf(branch.targets).filter(differs)

    await snapshot.expect(paths)
    for (const path of paths) this.#write(contents, path, snapshot.read(path))
    contents.branch = branch
  }

  #write(contents: Contents, path: string, bytes: Buffer | undefined): void {
    replace(this.#fileAt(contents, path), bytes)
    contents.written.set(path, bytes)
  }

  /** Throws if a link would lead a write out of the worktree. */
  #fileAt({ git, links }: Contents, path: string): string {
    const located = this.#locate(path)
    links.detachAbove(join(git.directory, located))

    return join(resolveInside(git.directory, posix.dirname(located)), posix.basename(located))
  }
}

/** Removes first, so that it never writes through a link. */
function replace(file: string, bytes: Buffer | undefined): void {
  rmSync(file, { force: true })
  if (!bytes) return

  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, bytes)
}
