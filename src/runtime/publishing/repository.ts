// Reads and writes git objects directly, so that the user's HEAD, index and working tree play no part.
import { posix } from 'node:path'
import { UsageError } from '../contracts/index.js'
import { isInGit } from '../core/files/listing.js'
import type { Reporter } from '../core/reporter.js'
import type { Workspace } from '../core/workspace.js'
import { splitBlobs } from '../project/locks/deleted-locks.js'
import { asGitFailure, deadlineAfter, Git, GitFailure } from './git.js'

export interface TreeEntry {
  mode: string
  id: string
}

export interface Difference {
  before: TreeEntry | undefined
  after: TreeEntry | undefined
}

/** By path from the top of the repository. Undefined deletes a file. */
export type Edits = Map<string, TreeEntry | { mode: string; bytes: Buffer } | undefined>

export const FILE_MODE = '100644'
const SIGNING_SILENCE_MS = 30_000
const MOST_PATHS = 64
const SCRATCH_REF = 'refs/dragoman/scratch'
const OWN_IDENTITY = { 'user.name': 'Dragoman', 'user.email': 'dragoman@localhost' }

interface Facts {
  /** The project's folder in the repository: empty, or ending in a slash. */
  prefix: string
  head: string
  /** Undefined on a detached HEAD. */
  currentBranch: string | undefined
  isShallow: boolean
  config: ReadonlyMap<string, string>
}

export class Repository {
  readonly git: Git
  readonly facts: Facts
  readonly #reporter: Reporter
  /** The trees of the commits that this run has made. */
  readonly #trees = new Map<string, string>()
  #signs: boolean

  private constructor(git: Git, facts: Facts, reporter: Reporter) {
    this.git = git
    this.facts = facts
    this.#reporter = reporter
    this.#signs = isOn(facts.config.get('commit.gpgsign'))
  }

  static async open(workspace: Workspace): Promise<Repository> {
    const { root, reporter } = workspace
    const unfit = (message: string): UsageError =>
      new UsageError('PUBLISH_NEEDS_GIT', message, { hint: 'Commit the project to git, or leave out --publish.' })
    if (!isInGit(root)) throw unfit('The project is not in a git repository.')

    const secrets = await workspace.secrets()
    const deadline = deadlineAfter(workspace.signal)
    const inProject = new Git(root, secrets, deadline)
    const [place, head, config] = await Promise.all([
      inProject.run((git) => git.revparse(['--show-toplevel', '--show-prefix', '--is-shallow-repository'])),
      inProject.run((git) => git.revparse(['HEAD', '--symbolic-full-name', 'HEAD'])).catch(asGitFailure),
      readConfig(inProject),
    ])
    if (head instanceof GitFailure) throw unfit('The repository has no commit yet.')

    const [top = '', prefix = '', shallow] = place.split('\n')
    const [commit = '', ref = ''] = head.split('\n')
    const facts = {
      prefix,
      head: commit,
      currentBranch: /^refs\/heads\/(.+)/.exec(ref)?.[1],
      isShallow: shallow === 'true',
      config,
    }
    return new Repository(inProject.at(top), facts, reporter)
  }

  async treeOf(commit: string): Promise<string> {
    return this.#trees.get(commit) ?? this.git.run((git) => git.revparse(`${commit}^{tree}`))
  }

  async has(commit: string): Promise<boolean> {
    return (await this.git.run((git) => git.catFile(['-t', commit])).catch(asGitFailure)) === 'commit\n'
  }

  /** Undefined when the history at hand shows none. */
  async mergeBase(one: string, other: string): Promise<string | undefined> {
    if (one === other) return one

    return this.git.text(['merge-base', one, other]).catch((error) => {
      if (asGitFailure(error).exitCode !== 1) throw error
      return undefined
    })
  }

  /** False where the history of these commits is cut off before it joins that of `start`. */
  async hasAllSince(start: string, commits: readonly string[]): Promise<boolean> {
    if (!this.facts.isShallow) return true
    return (await this.git.text(['rev-list', '--max-parents=0', ...commits, `^${start}`])) === ''
  }

  /** The refs that match, by full name. */
  refs(...patterns: string[]): Map<string, string> {
    return parseRefs(this.git.query(['for-each-ref', '--format=%(objectname)%09%(refname)', ...patterns]))
  }

  /** Sets refs, and deletes those given as undefined, all or none. */
  async updateRefs(refs: ReadonlyMap<string, string | undefined>): Promise<void> {
    const commands = [...refs].map(([ref, commit]) => (commit ? `update ${ref} ${commit}\n` : `delete ${ref}\n`))
    await this.git.text(['update-ref', '--stdin'], {
      input: `start\n${commands.join('')}commit\n`,
      config: ['core.filesRefLockTimeout=2000', 'core.packedRefsTimeout=2000'],
    })
  }

  /** The project's files in a tree. */
  async list(tree: string): Promise<Map<string, TreeEntry>> {
    const { prefix } = this.facts
    const lines = await this.git.fields(['ls-tree', '-r', '-z', tree, ...(prefix ? ['--', prefix] : [])])

    return new Map(
      lines.map((line) => {
        const tab = line.indexOf('\t')
        const [mode = '', , id = ''] = line.slice(0, tab).split(' ')
        return [line.slice(tab + 1), { mode, id }]
      }),
    )
  }

  async diff(before: string, after: string): Promise<Map<string, Difference>> {
    if (before === after) return new Map()
    return new Map(parseRawDiff(await this.git.text(['diff-tree', '-r', '-z', '--no-renames', before, after])))
  }

  /** The former path of each of the project's files that git takes for renamed. */
  async renames(before: string, after: string): Promise<Map<string, string>> {
    const options = ['-r', '-z', '--find-renames', '--diff-filter=R', '--name-status']
    const listing = await this.git.text(['diff-tree', ...options, before, after, '--', this.facts.prefix || '.'])

    return new Map([...listing.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].map(([, from = '', to = '']) => [to, from]))
  }

  /** The ids that each of the paths has had in a range of commits, newest first. */
  async versions(range: string, paths: readonly string[]): Promise<[path: string, id: string][]> {
    const options = ['-z', '-m', '--raw', '--format=', '--no-abbrev', '--no-renames', '--full-history', '--topo-order']
    const log = await this.git.text(['log', ...options, '--stdin'], {
      input: [range, '--', ...fewFolders(paths), ''].join('\n'),
    })
    const wanted = new Set(paths)

    return parseRawDiff(log).flatMap(([path, { after }]) => (after && wanted.has(path) ? [[path, after.id]] : []))
  }

  /** Contents by name, which is an id or `commit:path`. Those that git lacks are left out. */
  async read(names: readonly string[]): Promise<Map<string, Buffer>> {
    if (names.length === 0) return new Map()

    const input = `${names.join('\n')}\n`
    return splitBlobs(await this.git.run((git) => git.binaryCatFile(['--batch', '--buffer']), { input }), names)
  }

  /** Files of a working tree as git would store them, with the repository's line ends. */
  async readAsStored(worktree: Git, paths: readonly string[]): Promise<Buffer[]> {
    if (paths.length === 0) return []

    const input = paths.map((path) => `${quotedPath(path)}\n`).join('')
    const ids = (await worktree.text(['hash-object', '-w', '--stdin-paths'], { input })).split('\n')
    const contents = await this.read(ids)
    return ids.map((id) => contents.get(id) as Buffer)
  }

  /** Makes a tree from another in one process, with no index. */
  async writeTree(tree: string, edits: Edits): Promise<string> {
    if (edits.size === 0) return tree

    const commands = [...edits].flatMap(([path, edit]): (string | Buffer)[] => {
      const name = quotedPath(path)
      if (!edit) return [`D ${name}\n`]
      if ('id' in edit) return [`M ${edit.mode} ${edit.id} ${name}\n`]
      return [`M ${edit.mode} inline ${name}\ndata ${edit.bytes.length}\n`, edit.bytes, '\n']
    })
    // fast-import makes trees only for a commit. The final reset keeps it from storing a ref to that commit.
    const stream = [
      `commit ${SCRATCH_REF}\ncommitter Dragoman <> 0 +0000\ndata 0\nM 040000 ${tree} ""\n`,
      ...commands,
      `ls ""\n\nreset ${SCRATCH_REF}\ndone\n`,
    ]
    const input = Buffer.concat(stream.map((part) => (typeof part === 'string' ? Buffer.from(part) : part)))

    return (await this.git.text(['fast-import', '--quiet', '--done'], { input })).split(/\s/)[2] as string
  }

  async commit(tree: string, parents: readonly string[], message: string): Promise<string> {
    const commit = await this.#commitTree(tree, parents, message)
    this.#trees.set(commit, tree)
    return commit
  }

  /** Signs where git is set to. A key that cannot be used unattended must not cost the run its work. */
  async #commitTree(tree: string, parents: readonly string[], message: string): Promise<string> {
    const args = ['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])]
    const config = Object.entries(OWN_IDENTITY)
      .filter(([key]) => !this.facts.config.get(key))
      .map(([key, value]) => `${key}=${value}`)

    if (this.#signs) {
      const options = { input: message, config, silenceMs: SIGNING_SILENCE_MS }
      const signed = await this.git.text([...args, '-S'], options).catch(asGitFailure)
      if (typeof signed === 'string') return signed

      this.#signs = false
      this.#reporter.warn(`Commits are not signed, because signing failed: ${signed.reason.replaceAll('\n', ' ')}`)
    }
    return this.git.text(args, { input: message, config })
  }
}

/** simple-git's `listConfig` drops a key that has no value, which git takes for true. */
export async function readConfig(git: Git): Promise<Map<string, string>> {
  const settings = (await git.fields(['config', '--list', '-z'])).map((setting) => setting.split('\n'))
  return new Map(settings.map(([key = '', value = 'true']) => [key, value]))
}

export function isOn(setting: string | undefined): boolean {
  return /^(true|yes|on|1)$/i.test(setting ?? '')
}

/** Git tries each file against each path that it is given, so many paths are replaced by the folders above them. */
function fewFolders(paths: readonly string[]): readonly string[] {
  // Paths are passed a line each, so one with a line break is replaced too.
  const fits = paths.length <= MOST_PATHS && !paths.some((path) => /[\r\n]/.test(path))
  return fits ? paths : fewFolders([...new Set(paths.map(posix.dirname))])
}

/** For the commands that read a path a line. */
function quotedPath(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`
}

/** Lines of an id, a tab and a ref's name. */
export function parseRefs(listing: string): Map<string, string> {
  return new Map([...listing.matchAll(/^([0-9a-f]+)\t(.+)$/gm)].map(([, id = '', name = '']) => [name, id]))
}

function parseRawDiff(output: string): [string, Difference][] {
  const entry = (mode = '', id = ''): TreeEntry | undefined => (Number(mode) === 0 ? undefined : { mode, id })

  return [...output.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)/g)].map(
    ([, oldMode, newMode, oldId, newId, path = '']) => [
      path,
      { before: entry(oldMode, oldId), after: entry(newMode, newId) },
    ],
  )
}
