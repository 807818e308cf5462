import { hash } from 'node:crypto'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { LIMITS } from '../../contracts/index.js'
import { isConfigFile } from '../../core/config/project-config.js'
import { readIfPresent } from '../../core/files/atomic.js'
import { listFiles } from '../../core/files/listing.js'
import { secretsOf } from '../../core/process/secrets.js'
import type { Workspace } from '../../core/workspace.js'

/** By path, something that changes when the file does. */
export type FileStates = Map<string, string>

/**
 * Looks at the project's files. Polling works where change events do not, such as on a container's mounted folder, and
 * it passes over what git ignores.
 */
export class FileScanner {
  readonly #workspace: Workspace
  readonly #hashes = new Map<string, { stamp: string; hash: string }>()

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  async scan(): Promise<FileStates> {
    const { root, env } = this.#workspace
    const registry = await this.#workspace.registry().catch(() => this.#workspace.builtinRegistry())
    const extensions = registry.formats.flatMap((format) => format.extensions)
    const states: FileStates = new Map()

    for (const path of await listFiles(root, secretsOf(env, registry).childEnvironment)) {
      const stats = statSync(join(root, path), { throwIfNoEntry: false })
      if (!stats?.isFile()) continue

      // A translation that is validated and put back has a new time and the same text.
      const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ino}`
      const isText = isConfigFile(path) || extensions.some((extension) => path.toLowerCase().endsWith(extension))
      states.set(path, isText && stats.size <= LIMITS.fileBytes ? this.#hashOf(path, stamp) : stamp)
    }
    return states
  }

  #hashOf(path: string, stamp: string): string {
    const known = this.#hashes.get(path)
    if (known?.stamp === stamp) return known.hash

    const found = hash('sha256', readIfPresent(join(this.#workspace.root, path)) ?? '', 'base64')
    this.#hashes.set(path, { stamp, hash: found })
    return found
  }
}

export function changesBetween(before: FileStates, after: FileStates): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path))
}
