// A run that publishes lends the working tree to the `extract` commands. A journal holds what the tree was like, and
// keeps other runs out meanwhile.
import { hash, randomUUID } from 'node:crypto'
import { existsSync, linkSync, lstatSync, readdirSync, rmdirSync, rmSync, statSync, utimesSync } from 'node:fs'
import { basename, dirname, join, posix } from 'node:path'
import { DragomanError, LIMITS } from '../../contracts/index.js'
import { digest } from '../../core/digest.js'
import { readIfPresent, replaceOrRemove, writeAtomically } from '../../core/files/atomic.js'
import { resolveInside } from '../../core/files/inside.js'
import { queryGit } from '../../core/files/listing.js'
import { livenessOf, type Owner, thisProcess } from '../../core/process/owner.js'
import { ensureStateDirectory } from '../../core/store/state-directory.js'
import type { Workspace } from '../../core/workspace.js'

export type Place = Pick<Workspace, 'root' | 'stateDirectory' | 'reporter' | 'env'>

interface Journal {
  owner: Owner
  /** Looked after even where git ignores them. */
  catalogs?: string[]
  /** The size and time of every file that git does not ignore. Left out until the tree has been looked at. */
  stamps?: Record<string, string>
  /** In base64, the files that git could not give back exactly. */
  contents?: Record<string, string>
}

export interface Loan {
  place(path: string, bytes: Buffer | undefined): void
  /** Returns the paths that `action` wrote. */
  watch(action: () => Promise<void>): Promise<Set<string>>
  /** Names files whose changes have been taken care of, and need no copy. */
  expect(paths: Iterable<string>): void
  giveBack(): void
}

/** Lockfiles, and whatever a CI job keeps beside them. */
const OWN_FILE = /(^|\/)\.dragoman\//
const POLL_MS = 50
const HEARTBEAT_MS = 250
/** A file written later than this after a dead run's last heartbeat is taken for a person's edit. */
const SLACK_MS = 1000

/** `survey` runs once the tree is this run's alone. */
export async function borrowTree(
  workspace: Workspace,
  signal: AbortSignal,
  survey: () => Promise<{ uncommitted: string[]; catalogs: string[] }>,
): Promise<Loan> {
  const file = journalOf(workspace)
  do await untilTreeIsFree(workspace, signal)
  while (!createJournal(workspace))

  const journal: Journal = { owner: thisProcess() }
  try {
    const { uncommitted, catalogs } = await survey()
    journal.catalogs = catalogs
    journal.stamps = stampsOf(workspace, journal)
    journal.contents = contentsOf(workspace, [...uncommitted, ...catalogs])
    writeAtomically(file, JSON.stringify(journal))
  } catch (error) {
    rmSync(file, { force: true })
    throw error
  }

  const heartbeat = setInterval(() => utimesSync(file, new Date(), new Date()), HEARTBEAT_MS).unref()
  const expected = new Set<string>()

  return {
    place(path, bytes) {
      expected.add(path)
      replaceOrRemove(resolveInside(workspace.root, path), bytes)
    },
    async watch(action) {
      const before = stampsOf(workspace, journal)
      await action()
      return new Set(changedPaths(before, stampsOf(workspace, journal)))
    },
    expect(paths) {
      for (const path of paths) expected.add(path)
    },
    giveBack() {
      clearInterval(heartbeat)
      restore(workspace, journal, expected, Number.POSITIVE_INFINITY)
    },
  }
}

/** Waits while another live run has lent the tree out. */
export async function untilTreeIsFree(workspace: Workspace, signal: AbortSignal): Promise<void> {
  for (undoAbandonedExtraction(workspace); existsSync(journalOf(workspace)); undoAbandonedExtraction(workspace))
    await workspace.clock.sleep(POLL_MS, signal)
}

export function undoAbandonedExtraction(place: Place): void {
  const lastBeat = existsSync(journalOf(place))
    ? statSync(journalOf(place), { throwIfNoEntry: false })?.mtimeMs
    : undefined
  const text = lastBeat === undefined ? undefined : readIfPresent(journalOf(place))?.toString()
  if (lastBeat === undefined || text === undefined) return

  const journal = JSON.parse(text) as Journal
  if (livenessOf(journal.owner) === 'alive') return

  restore(place, journal, new Set(), lastBeat + SLACK_MS)
}

/** Returns where the copy is. */
export function keepCopy({ stateDirectory }: Place, path: string, bytes: Buffer): string {
  const copy = join(stateDirectory, 'rescued', hash('sha256', bytes).slice(0, 8), basename(path))
  writeAtomically(copy, bytes)
  return copy
}

function journalOf({ stateDirectory, root }: Place): string {
  return join(stateDirectory, 'undo', `${digest(root)}.extraction`)
}

/** False when another run was first. A link makes the file appear whole or not at all. */
function createJournal(place: Place): boolean {
  const draft = `${journalOf(place)}.${randomUUID()}`
  ensureStateDirectory(place.stateDirectory)
  writeAtomically(draft, JSON.stringify({ owner: thisProcess() }))

  try {
    linkSync(draft, journalOf(place))
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false
    throw error
  } finally {
    rmSync(draft)
  }
}

function git({ root, env }: Place, ...args: string[]): Buffer | undefined {
  const withoutKeys = Object.entries(env).filter(([name]) =>
    /^(PATH|HOME|XDG_|GIT_|SYSTEMROOT|USERPROFILE)/i.test(name),
  )
  return queryGit(root, Object.fromEntries(withoutKeys), args)
}

function stampsOf(place: Place, { catalogs = [] }: Journal): Record<string, string> {
  const listing = git(place, 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
  // Without the list, every file would seem new or gone.
  if (!listing)
    throw new DragomanError('GIT_FAILED', '`git ls-files` failed.', {
      hint: 'Make it work in the project, and run again.',
    })

  const stamps = [...listing.toString().split('\0'), ...catalogs].flatMap((path) => {
    const stats = lstatSync(join(place.root, path), { throwIfNoEntry: false })
    return stats?.isFile() && !OWN_FILE.test(path) ? [[path, `${stats.size} ${stats.mtimeMs} ${stats.ino}`]] : []
  })
  return Object.fromEntries(stamps)
}

function contentsOf({ root }: Place, paths: readonly string[]): Record<string, string> {
  const contents = paths.flatMap((path) => {
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false })
    const isKept = !OWN_FILE.test(path) && stats?.isFile() && stats.size <= LIMITS.fileBytes
    return isKept ? [[path, readIfPresent(join(root, path))?.toString('base64')]] : []
  })
  return Object.fromEntries(contents)
}

function changedPaths(before: Record<string, string>, after: Record<string, string>): string[] {
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path])
}

/** Puts back every file that changed until `until`. What it takes away unexpectedly, it keeps a copy of. */
function restore(place: Place, journal: Journal, expected: ReadonlySet<string>, until: number): void {
  const { stamps, contents = {} } = journal
  const warn = (path: string, what: string, bytes: Buffer): void =>
    place.reporter.warn(`${path} ${what} is kept as ${keepCopy(place, path, bytes)}.`)

  for (const path of stamps ? changedPaths(stamps, stampsOf(place, journal)) : []) {
    const file = join(place.root, path)
    const found = readIfPresent(file)
    const isNew = stamps?.[path] === undefined
    const saved = contents[path] === undefined ? undefined : Buffer.from(contents[path], 'base64')
    const previous = isNew ? undefined : (saved ?? git(place, 'cat-file', '--filters', `:./${path}`))
    if (found && previous?.equals(found)) continue

    // A file that is gone has no time of its own, but its folder has.
    const changedAt = statSync(found ? file : dirname(file), { throwIfNoEntry: false })?.mtimeMs ?? Date.now()
    if (changedAt > until || (!isNew && !previous)) {
      if (saved) warn(path, 'has changed since a run died during `extract`, and stays. Its earlier text', saved)
      continue
    }

    if (found && !expected.has(path)) warn(path, 'changed during `extract`, and has been put back. The new text', found)
    replaceOrRemove(file, previous)
    if (isNew) removeEmptyFolders(place.root, posix.dirname(path))
  }
  rmSync(journalOf(place), { force: true })
}

function removeEmptyFolders(root: string, folder: string): void {
  if (folder === '.' || readdirSync(join(root, folder)).length > 0) return

  rmdirSync(join(root, folder))
  removeEmptyFolders(root, posix.dirname(folder))
}
