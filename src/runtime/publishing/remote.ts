// Where the branch lives: on a remote, or in this repository when it has none.
import { setTimeout as sleep } from 'node:timers/promises'
import { DragomanError, type Forge, UsageError } from '../contracts/index.js'
import { type Contact, contactFor } from './contact.js'
import { asGitFailure, type GitFailure } from './git.js'
import { fetchedRef, lastSeenTip } from './known-branch.js'
import { parseRefs, type Repository } from './repository.js'

export interface BranchHost {
  /** The tips of these branches, with their commits at hand. A branch that does not exist is left out. */
  fetch(branches: readonly string[]): Promise<Map<string, string>>
  /** Gets more of a shallow clone's history. False when there is no more. */
  deepen(): Promise<boolean>
  /** The branches that a detached HEAD could stand for: those at the commit, the default one first, or else that one. */
  branchesFor(commit: string): Promise<string[]>
  /** Moves the branch only if it is still at `expected`. Returns why not. */
  push(branch: string, commit: string, expected: string | undefined): Promise<string | undefined>
}

const HEADS = 'refs/heads/'
const FETCH_TRIES = 5
const DEEPENING = ['--deepen=16', '--deepen=128', '--deepen=1024', '--unshallow']
const FETCH = ['--progress', '--no-tags', '--no-write-fetch-head', '--recurse-submodules=no', '--refmap=']

export class Remote implements BranchHost {
  readonly #repository: Repository
  readonly #name: string
  readonly #contact: Contact
  #tips: string[] = []
  #deepened = 0

  constructor(repository: Repository, name: string, url: string, forge: Forge | undefined) {
    this.#repository = repository
    this.#name = name
    this.#contact = contactFor(repository.git, name, url, forge)
  }

  async fetch(branches: readonly string[]): Promise<Map<string, string>> {
    for (let tries = 1; ; tries++) {
      const listed = parseRefs(await this.#list([], branches.map(fullName)))
      const tips = tipsAmong(listed, branches)
      this.#tips = [...tips.values()]

      // A tip may be replaced before it is fetched, and another run may hold one of git's locks.
      const failure = await this.#download(tips)
      if (!failure) return tips
      if (tries === FETCH_TRIES) throw this.#unreachable(failure)
      await sleep(100 * tries)
    }
  }

  async deepen(): Promise<boolean> {
    const step = DEEPENING[this.#deepened++]
    if (!step || this.#tips.length === 0) return false
    if ((await this.#repository.git.run((git) => git.revparse('--is-shallow-repository'))) !== 'true') return false

    const failure = await this.#tryToFetch([step], this.#tips)
    // A further step makes up for one that met another run's lock.
    if (failure && !/shallow/.test(failure.reason)) throw this.#unreachable(failure)
    return true
  }

  async branchesFor(commit: string): Promise<string[]> {
    const listing = await this.#list(['--symref'], ['HEAD', `${HEADS}*`])
    return preferDefault(parseRefs(listing), commit, /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1])
  }

  async push(branch: string, commit: string, expected: string | undefined): Promise<string | undefined> {
    const lease = `--force-with-lease=${fullName(branch)}:${expected ?? ''}`
    const options = ['--progress', '--no-verify', '--no-follow-tags', '--recurse-submodules=no', lease]

    const refusal = await refusalOf(
      this.#contact((git, remote) => git.push(remote, `${commit}:${fullName(branch)}`, options)),
    )

    // Git keeps no record of a push from a single-branch clone, or of one with a token. Only `status` needs this one.
    if (refusal === undefined)
      await this.#repository.git.text(['update-ref', fetchedRef(this.#name, branch), commit]).catch(asGitFailure)
    return refusal
  }

  #list(options: string[], patterns: string[]): Promise<string> {
    return this.#contact((git, remote) => git.listRemote([...options, remote, ...patterns])).catch((error) => {
      throw this.#unreachable(asGitFailure(error))
    })
  }

  #tryToFetch(options: string[], refspecs: string[]): Promise<GitFailure | undefined> {
    const fetching = this.#contact((git, remote) => git.fetch([...FETCH, ...options, remote, ...refspecs]))
    return fetching.then(() => undefined, asGitFailure)
  }

  async #download(tips: ReadonlyMap<string, string>): Promise<GitFailure | undefined> {
    const { git, facts } = this.#repository
    const wanted = [...tips].filter(([, commit]) => commit !== facts.head)

    for (const [branch, commit] of wanted) {
      if (git.query(['for-each-ref', '--count=1', `--points-at=${commit}`])) continue

      // Without a depth, a shallow clone would get the whole history. With one, it would lose what it has.
      const isNew = facts.isShallow && !(await this.#repository.has(commit))
      const refspec = `+${commit}:${fetchedRef(this.#name, branch)}`
      const failure = await this.#tryToFetch(isNew ? ['--depth=1'] : [], [refspec])
      if (failure) return failure
      if (isNew) this.#deepened = 0
    }
    return undefined
  }

  #unreachable({ reason }: GitFailure): DragomanError {
    return new DragomanError('REMOTE_UNREACHABLE', `The remote "${this.#name}" cannot be read:\n${reason}`, {
      hint: `Make \`git fetch ${this.#name}\` work without a prompt, and run again.`,
    })
  }
}

/** A remote as it was last fetched from or pushed to. It contacts nothing. */
export class RemoteAsLastSeen implements BranchHost {
  readonly #repository: Repository
  readonly #name: string

  constructor(repository: Repository, name: string) {
    this.#repository = repository
    this.#name = name
  }

  async fetch(branches: readonly string[]): Promise<Map<string, string>> {
    const tips = new Map<string, string>()

    for (const branch of branches) {
      const tip = lastSeenTip(this.#repository.git, this.#name, branch)
      if (tip) tips.set(branch, tip)
    }
    return tips
  }

  async deepen(): Promise<boolean> {
    return false
  }

  async branchesFor(commit: string): Promise<string[]> {
    return preferDefault(this.#repository.refs(HEADS), commit, undefined)
  }

  async push(): Promise<string> {
    return 'The remote was opened for reading only.'
  }
}

export class LocalHost implements BranchHost {
  readonly #repository: Repository

  constructor(repository: Repository) {
    this.#repository = repository
  }

  async fetch(branches: readonly string[]): Promise<Map<string, string>> {
    return tipsAmong(this.#repository.refs(...branches.map(fullName)), branches)
  }

  async deepen(): Promise<boolean> {
    return false
  }

  async branchesFor(commit: string): Promise<string[]> {
    return preferDefault(this.#repository.refs(HEADS), commit, undefined)
  }

  async push(branch: string, commit: string, expected: string | undefined): Promise<string | undefined> {
    await this.assertFree(branch)
    return refusalOf(this.#repository.git.text(['update-ref', fullName(branch), commit, expected ?? '']))
  }

  /** Moving a branch that is checked out would move someone's HEAD. */
  async assertFree(branch: string): Promise<void> {
    const worktrees = await this.#repository.git.text(['worktree', 'list', '--porcelain'])
    if (!worktrees.split('\n').includes(`branch ${fullName(branch)}`)) return

    throw new UsageError('BRANCH_CHECKED_OUT', `The translation branch ${branch} is checked out.`, {
      hint: 'Switch that working tree to another branch, or leave out --publish.',
    })
  }
}

function refusalOf(pushing: Promise<unknown>): Promise<string | undefined> {
  return pushing.then(() => undefined).catch((error) => asGitFailure(error).reason)
}

function fullName(branch: string): string {
  return HEADS + branch
}

function tipsAmong(refs: ReadonlyMap<string, string>, branches: readonly string[]): Map<string, string> {
  const existing = branches.filter((branch) => refs.has(fullName(branch)))
  return new Map(existing.map((branch) => [branch, refs.get(fullName(branch)) as string]))
}

function preferDefault(refs: ReadonlyMap<string, string>, commit: string, fallback: string | undefined): string[] {
  const here = [...refs].filter(([name, id]) => id === commit && name.startsWith(HEADS))
  const names = here.map(([name]) => name.slice(HEADS.length))

  return fallback && (names.length === 0 || names.includes(fallback)) ? [fallback] : names
}
