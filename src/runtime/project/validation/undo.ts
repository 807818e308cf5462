// While a project's commands judge a candidate in the working tree, a journal entry holds what stood at its path before.
import { hash } from 'node:crypto'
import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { digest } from '../../core/digest.js'
import { readIfPresent, replaceOrRemove, writeAtomically } from '../../core/files/atomic.js'
import { resolveInside } from '../../core/files/inside.js'
import { livenessOf, type Owner, thisProcess } from '../../core/process/owner.js'
import type { Workspace } from '../../core/workspace.js'
import type { PlacedFile, Placement } from './command-folder.js'

type Place = Pick<Workspace, 'root' | 'stateDirectory' | 'reporter'>
type Read = (path: string) => Buffer | undefined

interface JournalEntry extends Pick<Placement, 'path' | 'lock' | 'archive'> {
  root: string
  owner: Owner
  /** In base64; left out when there was no file. */
  previous?: string
  candidateHash: string
  /** The hash of the file as the last command left it, if that differs. */
  changedHash?: string
  /** How many folders were made for the candidate. */
  newFolders: number
}

export function journalOf({ stateDirectory }: Place): string {
  return join(stateDirectory, 'undo')
}

export function placeCandidate(place: Place, { bytes, ...placement }: Placement): PlacedFile {
  const { root } = place
  const { path } = placement
  const file = resolveInside(root, path)
  let newFolders = 0
  for (let folder = dirname(file); !existsSync(folder); folder = dirname(folder)) newFolders++

  const previous = readIfPresent(file)?.toString('base64')
  const entry = { ...placement, root, owner: thisProcess(), previous, candidateHash: hashOf(bytes), newFolders }
  const entryFile = entryFileOf(place, path)
  let lastRead = bytes

  writeAtomically(entryFile, JSON.stringify(entry))
  writeAtomically(file, bytes)

  return {
    read() {
      const found = readIfPresent(file) ?? lastRead
      if (!found.equals(lastRead)) writeAtomically(entryFile, JSON.stringify({ ...entry, changedHash: hashOf(found) }))

      lastRead = found
      return found
    },

    takeOut(isSaved) {
      const found = readIfPresent(file) ?? bytes
      if (!found.equals(bytes) && !(isSaved && found.equals(lastRead))) keepChanged(place, path, found)

      putBack(file, entry)
      rmSync(entryFile, { force: true })
    },
  }
}

/** Reads the working tree as it is without the candidates that any run has in it. */
export function withoutCandidates(place: Place, read: Read): Read {
  const entryAt = (path: string): JournalEntry | undefined =>
    entryFilesIn(place).length > 0 ? readEntry(entryFileOf(place, path)) : undefined

  return (path) => {
    // A candidate may be taken out or put in while the file is being read.
    const earlier = entryAt(path)
    const bytes = read(path)
    const entry = earlier ?? entryAt(path)

    return entry ? previousOf(entry) : bytes
  }
}

/** The paths at which a run has a candidate, and whether each had no file before. */
export function placedCandidates(place: Place): { path: string; isNew: boolean }[] {
  return readJournal(place).map(([, { path, previous }]) => ({ path, isNew: previous === undefined }))
}

/** Takes out the candidates of a run that died. Every command that reads translations does this first. */
export function undoAbandonedCandidates(place: Place): void {
  keepTextsOfAbandonedExtraction(place)

  for (const [entryFile, entry] of readJournal(place)) {
    if (livenessOf(entry.owner) === 'alive') continue

    const file = resolveInside(place.root, entry.path)
    const found = readIfPresent(file)
    const isUnchanged = !found || previousOf(entry)?.equals(found) || hashOf(found) === entry.candidateHash

    if (isUnchanged) {
      putBack(file, entry)
    } else if (hashOf(found) === entry.changedHash) {
      keepChanged(place, entry.path, found)
      putBack(file, entry)
    } else {
      leaveEdited(place, entry)
    }
    rmSync(entryFile, { force: true })
  }
}

function leaveEdited(place: Place, entry: JournalEntry): void {
  const { path, archive, lock } = entry
  const previous = previousOf(entry)
  const copy = previous ? ` What it held before the run is kept as ${keepCopy(place, path, previous)}.` : ''

  for (const record of [archive, lock]) if (record) writeAtomically(resolveInside(place.root, record.path), record.text)
  place.reporter.warn(`${path} was being validated when a run died, and has been edited since. It stays.${copy}`)
}

/** Earlier releases ran `extract` for --publish in the working tree. A journal of theirs may hold uncommitted text. */
function keepTextsOfAbandonedExtraction(place: Place): void {
  const file = join(journalOf(place), `${digest(place.root)}.extraction`)
  const text = readIfPresent(file)?.toString()
  if (text === undefined) return

  const { owner, contents = {} } = JSON.parse(text) as { owner: Owner; contents?: Record<string, string> }
  if (livenessOf(owner) === 'alive') return

  for (const [path, content] of Object.entries(contents)) {
    const earlier = Buffer.from(content, 'base64')
    if (readIfPresent(join(place.root, path))?.equals(earlier)) continue

    const copy = keepCopy(place, path, earlier)
    place.reporter.warn(`${path} has changed since a run died during \`extract\`. Its earlier text is kept as ${copy}.`)
  }
  rmSync(file, { force: true })
}

function keepChanged(place: Place, path: string, bytes: Buffer): void {
  const copy = keepCopy(place, path, bytes)
  place.reporter.warn(
    `${path} changed while it was being validated. It has been put back, and the changed file is kept as ${copy}.`,
  )
}

/** Returns where the copy is. */
function keepCopy({ stateDirectory }: Place, path: string, bytes: Buffer): string {
  const copy = join(stateDirectory, 'rescued', hashOf(bytes).slice(0, 8), basename(path))
  writeAtomically(copy, bytes)
  return copy
}

function readJournal(place: Place): [file: string, entry: JournalEntry][] {
  return entryFilesIn(place).flatMap((file) => {
    const entry = readEntry(file)
    return entry?.root === place.root ? [[file, entry]] : []
  })
}

function entryFilesIn(place: Place): string[] {
  const journal = journalOf(place)
  const names = existsSync(journal) ? readdirSync(journal) : []
  return names.filter((name) => name.endsWith('.json')).map((name) => join(journal, name))
}

function entryFileOf(place: Place, path: string): string {
  return join(journalOf(place), `${digest(resolveInside(place.root, path))}.json`)
}

/** Undefined once its owner has finished with it. */
function readEntry(file: string): JournalEntry | undefined {
  const text = readIfPresent(file)?.toString()
  return text ? (JSON.parse(text) as JournalEntry) : undefined
}

function previousOf({ previous }: JournalEntry): Buffer | undefined {
  return previous === undefined ? undefined : Buffer.from(previous, 'base64')
}

function hashOf(bytes: Buffer): string {
  return hash('sha256', bytes)
}

function putBack(file: string, entry: JournalEntry): void {
  replaceOrRemove(file, previousOf(entry))

  let folder = dirname(file)
  for (let left = entry.newFolders; left > 0 && existsSync(folder) && readdirSync(folder).length === 0; left--) {
    rmdirSync(folder)
    folder = dirname(folder)
  }
}
