// Gives a private worktree what git cannot check out, such as installed packages, from the user's own checkout.
import { copyFileSync, lstatSync, mkdirSync, readdirSync, symlinkSync, unlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Smaller files are copied, so that a command that rewrites one, such as a compiled catalog, leaves the user's alone. */
const MOST_COPIED_BYTES = 2 ** 20

export class Links {
  /** What each link points to, by its own path. */
  readonly #originals = new Map<string, string>()

  /** Makes the user's file or folder appear at `path`, beside whatever git has put there. */
  add(original: string, path: string): void {
    const stats = lstatSync(original, { throwIfNoEntry: false })
    const present = lstatSync(path, { throwIfNoEntry: false })
    if (stats?.isDirectory() && present?.isDirectory()) this.#addContents(original, path)
    if (!stats || present) return

    mkdirSync(dirname(path), { recursive: true })
    // Windows lets only administrators link to a file.
    if (stats.isFile() && (stats.size <= MOST_COPIED_BYTES || process.platform === 'win32')) {
      copyIfReadable(original, path)
    } else {
      symlinkSync(original, path, 'junction')
      this.#originals.set(path, original)
    }
  }

  /** Makes a link that shows through from the user's folder lead to `destination` instead. */
  redirect(path: string, destination: string): void {
    this.detachAbove(path)
    unlinkSync(path)
    this.#originals.delete(path)
    symlinkSync(destination, path, 'junction')
  }

  /** Replaces each linked folder above `path` by a folder of links, so that writing there cannot reach the user's. */
  detachAbove(path: string): void {
    const folder = dirname(path)
    if (folder === path) return
    this.detachAbove(folder)

    const original = this.#originals.get(folder)
    if (original === undefined) return

    this.#originals.delete(folder)
    // A command may have replaced the link already.
    if (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) unlinkSync(folder)
    mkdirSync(folder, { recursive: true })
    this.#addContents(original, folder)
  }

  #addContents(original: string, folder: string): void {
    for (const name of readdirSync(original)) this.add(join(original, name), join(folder, name))
  }
}

/** A file may belong to another user, or be deleted by a running build. A command that needs it will say so. */
function copyIfReadable(original: string, path: string): void {
  try {
    copyFileSync(original, path)
  } catch (error) {
    if (!['EACCES', 'EPERM', 'EBUSY', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error
  }
}
