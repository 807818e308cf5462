// A worker's own clones. Each run has one to itself, since validation commands need a working tree.
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { DragomanError } from '../../contracts/index.js'
import { readIfPresent, writeAtomically } from '../../core/files/atomic.js'
import { renameWithRetries } from '../../core/files/rename.js'
import { livenessOf, thisProcess } from '../../core/process/owner.js'
import type { Workspace } from '../../core/workspace.js'
import { contactFor } from '../../publishing/contact.js'
import { detectForge } from '../../publishing/forges.js'
import { asGitFailure, Git } from '../../publishing/git.js'
import { UNPUSHED_REFS } from '../../publishing/unpushed.js'
import { cacheDirectory } from '../../translator/models/model-store.js'

const OWNER_FILE = 'owner.json'

/** Makes a folder for this process's clones, and deletes those that dead workers have left. */
export function makeClonesFolder(workspace: Workspace): string {
  const parent = join(cacheDirectory(workspace), 'clones')
  mkdirSync(parent, { recursive: true, mode: 0o700 })

  for (const name of readdirSync(parent)) {
    const owner = readIfPresent(join(parent, name, OWNER_FILE))
    if (owner && livenessOf(JSON.parse(owner.toString())) === 'dead') removeFolder(join(parent, name))
  }

  const folder = mkdtempSync(join(parent, 'worker-'))
  writeAtomically(join(folder, OWNER_FILE), JSON.stringify(thisProcess()))
  return folder
}

export function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
}

/** Runs a git command that reads a repository. */
export async function contact(
  workspace: Workspace,
  directory: string,
  url: string,
  [command, subject]: [command: string[], subject: string],
): Promise<void> {
  const git = new Git(directory, await workspace.secrets(), workspace.signal)
  const reach = contactFor(git, url, url, await detectForge(workspace, [url]))
  const result = await reach((client, remote) => client.raw([...command, '--', remote, subject])).catch(asGitFailure)
  if (typeof result === 'string') return

  throw new DragomanError('REMOTE_UNREACHABLE', `A worker cannot read the repository:\n${result.reason}`, {
    hint: "Check the address, and make `git fetch` work for the worker without a prompt. A run's commit must stay on the remote.",
  })
}

export class Clone {
  readonly stateDirectory: string
  readonly #workspace: Workspace
  readonly #url: string
  readonly #home: string
  #tree: string | undefined
  #source = ''

  constructor(workspace: Workspace, folder: string, url: string) {
    this.#workspace = workspace
    this.#url = url
    this.#home = mkdtempSync(join(folder, 'clone-'))
    this.stateDirectory = join(this.#home, 'state')
  }

  /** Returns the top of a working tree at the commit, with nothing left of earlier runs but what git ignores. */
  async checkOut(commit: string, remote: string): Promise<string> {
    // Node keeps a module for good, so a project's plugins need another path at each commit.
    const tree = join(this.#home, commit)
    const isNew = this.#tree === undefined
    if (this.#tree) renameWithRetries(this.#tree, tree)
    else mkdirSync(tree, { recursive: true })

    const git = new Git(tree, await this.#workspace.secrets(), this.#workspace.signal)
    if (isNew) await git.run((client) => client.init([`--object-format=${commit.length > 40 ? 'sha256' : 'sha1'}`]))
    this.#tree = tree

    if (this.#source !== `${remote} ${commit}`) {
      const refspec = `+${commit}:refs/dragoman/run`
      await git.run((client) => client.addConfig(`remote.${remote}.url`, this.#url))
      await contact(this.#workspace, tree, this.#url, [['fetch', '--progress', '--no-tags'], refspec])
      this.#source = `${remote} ${commit}`
    }

    await git.run((client) => client.checkout(['--force', '--detach', commit]))
    if (!isNew) await this.#forgetEarlierRun(git)
    return tree
  }

  /** A run that was taken over may have left a commit, which the next one would publish for it. */
  async #forgetEarlierRun(git: Git): Promise<void> {
    const deletions = git.query(['for-each-ref', '--format=delete %(refname)', UNPUSHED_REFS])
    if (deletions) await git.text(['update-ref', '--stdin'], { input: `${deletions}\n` })

    await git.text(['clean', '--quiet', '-ffd'])
    removeFolder(this.stateDirectory)
  }
}
