import {
  closeSync,
  existsSync,
  fchmodSync,
  fsync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { getOrCreate } from '../collections.js'
import { renameWithRetries } from './rename.js'

type Content = string | Uint8Array
/** Work on files that pauses at each descriptor that has to reach the disk before it goes on. */
type Steps = Generator<number>

export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path)
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined
    throw error
  }
}

/**
 * Replaces a file in one step that survives power loss, and keeps its mode. Writers of one path must take turns:
 * the temporary name is fixed, so that the next write clears away what a killed one left.
 */
export function writeAtomically(path: string, content: Content): void {
  flushEach(replacing(path, content))
  flushEach(flushingFolder(dirname(path)))
}

/**
 * The same, without blocking, so that many files can share the disk's flushes. `beforeReplacing` runs at the last
 * moment, and leaves the file as it was by throwing.
 */
export async function writeInBackground(path: string, content: Content, beforeReplacing?: () => void): Promise<void> {
  await flushEachInBackground(replacing(path, content, beforeReplacing))
  await flushFolder(dirname(path))
}

/** As `writeInBackground`, where it does no harm if a power cut soon afterwards brings the old file back. */
export function replaceInBackground(path: string, content: Content): Promise<void> {
  return flushEachInBackground(replacing(path, content))
}

/** Replaces a file in one step. A power cut may leave it damaged, so it suits only what can be worked out again. */
export function writeUnflushed(path: string, content: Content): void {
  Array.from(replacing(path, content))
}

/** Writes a new file beside its place. It stays there, through a crash too, until it is moved or discarded. */
export async function stage(path: string, content: Content): Promise<void> {
  await flushEachInBackground(creating(stagedOf(path), content))
  await flushFolder(dirname(path))
}

export function isStaged(path: string): boolean {
  return existsSync(stagedOf(path))
}

/** `beforeMoving` leaves the file staged by throwing. */
export function moveStaged(path: string, beforeMoving: () => void): void {
  renameWithRetries(stagedOf(path), path, beforeMoving)
}

export function discardStaged(path: string): void {
  discard(stagedOf(path))
}

function flushEach(steps: Steps): void {
  for (const descriptor of steps) fsyncSync(descriptor)
}

async function flushEachInBackground(steps: Steps): Promise<void> {
  for (const descriptor of steps) await flush(descriptor)
}

const flush = promisify(fsync)

/** The flushes that have not begun, by folder. */
const comingFlushes = new Map<string, Promise<void>>()

/** The files that enter a folder in one turn of the event loop share a flush. */
function flushFolder(folder: string): Promise<void> {
  return getOrCreate(comingFlushes, folder, async () => {
    await new Promise(setImmediate)
    comingFlushes.delete(folder)
    await flushEachInBackground(flushingFolder(folder))
  })
}

function* replacing(path: string, content: Content, beforeReplacing?: () => void): Steps {
  const temporary = temporaryOf(path)
  yield* creating(temporary, content, statSync(path, { throwIfNoEntry: false })?.mode)

  try {
    renameWithRetries(temporary, path, beforeReplacing)
  } catch (error) {
    discard(temporary)
    throw error
  }
}

/** Leaves no file unless it is whole. */
function* creating(path: string, content: Content, mode?: number): Steps {
  const descriptor = openNew(path)
  let isWhole = false

  try {
    if (mode !== undefined) fchmodSync(descriptor, mode)
    writeFileSync(descriptor, content)
    yield descriptor
    isWhole = true
  } finally {
    closeSync(descriptor)
    if (!isWhole) discard(path)
  }
}

/** Mostly the folder is there and nothing is in the way, so it asks only after a failure. */
function openNew(path: string): number {
  try {
    return openSync(path, 'wx')
  } catch {
    mkdirSync(dirname(path), { recursive: true })
    discard(path)
    return openSync(path, 'wx')
  }
}

function* flushingFolder(folder: string): Steps {
  // Windows cannot flush a folder.
  if (process.platform === 'win32') return

  const descriptor = openSync(folder, 'r')
  try {
    yield descriptor
  } finally {
    closeSync(descriptor)
  }
}

/** Asks first, since `rmSync` builds an error for a path that is not there. */
function discard(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })) rmSync(path, { force: true })
}

/** Writes the content, or removes the file when there is none. */
export function replaceOrRemove(path: string, content: Content | undefined): void {
  if (content !== undefined) {
    writeAtomically(path, content)
    return
  }
  discard(path)
  discard(temporaryOf(path))
}

function temporaryOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.dragoman-tmp`)
}

function stagedOf(path: string): string {
  return temporaryOf(`${path}.new`)
}
