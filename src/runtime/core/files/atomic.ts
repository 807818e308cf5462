import {
  closeSync,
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
import { renameWithRetries } from './rename.js'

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
export function writeAtomically(path: string, content: string | Uint8Array): void {
  for (const descriptor of replacing(path, content)) fsyncSync(descriptor)
}

/**
 * The same, without blocking, so that many files can share the disk's flushes. `beforeReplacing` runs at the last
 * moment, and leaves the file as it was by throwing.
 */
export async function writeInBackground(
  path: string,
  content: string | Uint8Array,
  beforeReplacing?: () => void,
): Promise<void> {
  for (const descriptor of replacing(path, content, beforeReplacing)) await flush(descriptor)
}

const flush = promisify(fsync)

/** The steps of a replacement. It pauses at each descriptor that has to reach the disk before the next step. */
function* replacing(path: string, content: string | Uint8Array, beforeReplacing?: () => void): Generator<number> {
  const temporary = temporaryOf(path)
  const mode = statSync(path, { throwIfNoEntry: false })?.mode
  mkdirSync(dirname(path), { recursive: true })
  discard(temporary)

  try {
    yield* whileOpen(temporary, 'wx', (file) => {
      if (mode !== undefined) fchmodSync(file, mode)
      writeFileSync(file, content)
    })
    renameWithRetries(temporary, path, beforeReplacing)
  } finally {
    discard(temporary)
  }

  // Windows cannot flush a folder.
  if (process.platform !== 'win32') yield* whileOpen(dirname(path), 'r')
}

function* whileOpen(path: string, flags: string, use?: (descriptor: number) => void): Generator<number> {
  const descriptor = openSync(path, flags)
  try {
    use?.(descriptor)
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
export function replaceOrRemove(path: string, content: string | Uint8Array | undefined): void {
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
