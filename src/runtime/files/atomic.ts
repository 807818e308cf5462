import {
  closeSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'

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
  const temporary = temporaryOf(path)
  const mode = statSync(path, { throwIfNoEntry: false })?.mode
  mkdirSync(dirname(path), { recursive: true })
  rmSync(temporary, { force: true })

  const file = openSync(temporary, 'wx')
  try {
    if (mode !== undefined) fchmodSync(file, mode)
    writeFileSync(file, content)
    fsyncSync(file)
  } catch (error) {
    rmSync(temporary, { force: true })
    throw error
  } finally {
    closeSync(file)
  }

  renameSync(temporary, path)
  syncDirectory(dirname(path))
}

/** Writes the content, or removes the file when there is none. */
export function replaceOrRemove(path: string, content: string | Uint8Array | undefined): void {
  if (content !== undefined) {
    writeAtomically(path, content)
    return
  }
  rmSync(path, { force: true })
  rmSync(temporaryOf(path), { force: true })
}

function temporaryOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.dragoman-tmp`)
}

function syncDirectory(path: string): void {
  if (process.platform === 'win32') return

  const directory = openSync(path, 'r')
  try {
    fsyncSync(directory)
  } finally {
    closeSync(directory)
  }
}
