// While a project's commands judge a candidate at its real path, a journal entry holds what stood there before.
import { hash } from 'node:crypto'
import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { digest } from '../../core/digest.js'
import { readIfPresent, replaceOrRemove, writeAtomically } from '../../core/files/atomic.js'
import { resolveInside } from '../../core/files/inside.js'
import { livenessOf, type Owner, thisProcess } from '../../core/process/owner.js'
import { ensureStateDirectory } from '../../core/store/state-directory.js'
import { keepCopy, type Place, undoAbandonedExtraction } from './undo-extraction.js'

interface JournalEntry {
  root: string
  path: string
  owner: Owner
  /** In base64; left out when there was no file. */
  previous?: string
  candidateHash: string
  /** How many folders were made for the candidate. */
  newFolders: number
  /** Says who wrote the candidate, in case someone edits it after a crash and it has to stay. */
  lock?: { path: string; text: string }
}

export interface Placement extends Pick<JournalEntry, 'path' | 'lock'> {
  bytes: Buffer
}

/**
 * Puts a candidate at its real path. The returned function takes it out again, and returns what the file held by
 * then, which differs if a command or a person has changed it.
 */
export function placeCandidate(place: Place, { path, bytes, lock }: Placement): () => Buffer | undefined {
  const { root } = place
  const file = resolveInside(root, path)
  let newFolders = 0
  for (let folder = dirname(file); !existsSync(folder); folder = dirname(folder)) newFolders++

  const previous = readIfPresent(file)?.toString('base64')
  const entry: JournalEntry = {
    root,
    path,
    owner: thisProcess(),
    previous,
    candidateHash: hash('sha256', bytes),
    newFolders,
    lock,
  }
  const journalFile = join(journalOf(place), `${digest(file)}.json`)

  ensureStateDirectory(place.stateDirectory)
  writeAtomically(journalFile, JSON.stringify(entry))
  writeAtomically(file, bytes)

  return () => {
    const found = readIfPresent(file)
    putBack(file, entry)
    rmSync(journalFile, { force: true })
    return found
  }
}

/** Keeps text that is about to be lost from the working tree, and says where. */
export function rescue(place: Place, path: string, bytes: Buffer): void {
  const copy = keepCopy(place, path, bytes)
  place.reporter.warn(
    `${path} changed while it was being validated. It has been put back, and the changed file is kept as ${copy}.`,
  )
}

/** Takes out the candidates of a run that died. Every command that reads translations does this first. */
export function undoAbandonedCandidates(place: Place): void {
  undoAbandonedExtraction(place)

  for (const [journalFile, entry] of readJournal(place)) {
    if (livenessOf(entry.owner) === 'alive') continue

    const file = resolveInside(place.root, entry.path)
    const found = readIfPresent(file)
    const isUntouched = found === undefined || found.toString('base64') === entry.previous

    if (found && hash('sha256', found) === entry.candidateHash) putBack(file, entry)
    else if (isUntouched) putBack(file, { ...entry, previous: found?.toString('base64') })
    else {
      if (entry.lock) writeAtomically(resolveInside(place.root, entry.lock.path), entry.lock.text)
      place.reporter.warn(
        `${entry.path} was being validated when a run died, and has been edited since. It stays as it is.`,
      )
    }
    rmSync(journalFile, { force: true })
  }
}

/** The paths at which live runs have a candidate. */
export function pathsOnTrial(place: Place): Set<string> {
  const live = readJournal(place).filter(([, { owner }]) => livenessOf(owner) === 'alive')
  return new Set(live.map(([, { path }]) => path))
}

function readJournal(place: Place): [file: string, entry: JournalEntry][] {
  const journal = journalOf(place)
  const names = existsSync(journal) ? readdirSync(journal).filter((name) => name.endsWith('.json')) : []

  return names.flatMap((name) => {
    // Its owner may have finished since the listing.
    const text = readIfPresent(join(journal, name))?.toString()
    const entry = text && (JSON.parse(text) as JournalEntry)
    return entry && entry.root === place.root ? [[join(journal, name), entry]] : []
  })
}

function journalOf({ stateDirectory }: Place): string {
  return join(stateDirectory, 'undo')
}

function putBack(file: string, { previous, newFolders }: JournalEntry): void {
  replaceOrRemove(file, previous === undefined ? undefined : Buffer.from(previous, 'base64'))

  let folder = dirname(file)
  for (let left = newFolders; left > 0 && existsSync(folder) && readdirSync(folder).length === 0; left--) {
    rmdirSync(folder)
    folder = dirname(folder)
  }
}
