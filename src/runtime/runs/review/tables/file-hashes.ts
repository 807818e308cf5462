import { hash } from 'node:crypto'
import { type Stats, statSync } from 'node:fs'
import { join } from 'node:path'

/** Some file systems keep times to two seconds, so a file may change twice within that and look the same. */
const COARSEST_TIME_MS = 2000
const IF_PRESENT = { throwIfNoEntry: false }

type Stamp = Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>
type Content = Buffer | string | undefined

export function hashContent(content: Content): string {
  return content === undefined ? '' : hash('sha256', content, 'base64url')
}

/** The hashes of what is on disk now. As git does, it reads a file only if its size or times say that it may have changed. */
export class FileHashes {
  readonly #known = new Map<string, Stamp & { file: string; hash: string }>()

  constructor(private readonly root: string) {}

  of(path: string, read: (path: string) => Content): string {
    const known = this.#known.get(path)
    const file = known?.file ?? join(this.root, path)
    const stats = statSync(file, IF_PRESENT)
    if (stats && known && isSame(stats, known)) return known.hash

    const isAtRest = stats && Date.now() - stats.ctimeMs > COARSEST_TIME_MS
    const hash = hashContent(read(path))
    if (isAtRest) {
      const { ino, size, mtimeMs, ctimeMs } = stats
      this.#known.set(path, { ino, size, mtimeMs, ctimeMs, file, hash })
    }
    return hash
  }

  hasChangedSince(path: string, time: number): boolean {
    return (statSync(join(this.root, path), IF_PRESENT)?.ctimeMs ?? 0) >= time
  }
}

function isSame(one: Stamp, other: Stamp): boolean {
  return (
    one.ino === other.ino && one.size === other.size && one.mtimeMs === other.mtimeMs && one.ctimeMs === other.ctimeMs
  )
}
