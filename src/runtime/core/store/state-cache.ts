import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readIfPresent, writeUnflushed } from '../files/atomic.js'
import { packagePath } from '../package-path.js'
import { ensureStateDirectory } from './state-directory.js'

interface Stored<Value> {
  /** Another build may come to other results. */
  build: string
  entries: Record<string, [fingerprint: string, value: Value]>
}

const WORTH_A_FOLDER = 500

/** Results that can be worked out again, each kept with a fingerprint of what it came from. Losing it costs only time. */
export class StateCache<Value> {
  readonly #directory: string
  readonly #file: string
  readonly #stored: Stored<Value>
  #changes = 0

  /** With `afresh`, what is stored is not read, and `save` replaces it. */
  constructor(stateDirectory: string, name: string, { afresh = false } = {}) {
    const build = String(readIfPresent(packagePath('dist', 'build-id')))
    this.#directory = stateDirectory
    this.#file = join(stateDirectory, `${name}.json`)

    const stored = afresh ? undefined : quietly(() => JSON.parse(String(readIfPresent(this.#file))) as Stored<Value>)
    this.#stored = stored?.build === build && stored.entries ? stored : { build, entries: {} }
  }

  /** A fingerprint that cannot be taken is a miss: whoever works the value out will meet the same error. */
  get(key: string, fingerprint: () => string): Value | undefined {
    const entry = this.#stored.entries[key]
    return entry && entry[0] === quietly(fingerprint) ? entry[1] : undefined
  }

  set(key: string, fingerprint: string, value: Value): void {
    this.#stored.entries[key] = [fingerprint, value]
    this.#changes++
  }

  /** A command with nothing to do leaves no trace in a fresh clone, unless the project is too large to read each time. */
  save(): void {
    const isWanted = this.#changes >= WORTH_A_FOLDER || (this.#changes > 0 && existsSync(this.#directory))
    this.#changes = 0
    if (!isWanted) return

    quietly(() => {
      ensureStateDirectory(this.#directory)
      writeUnflushed(this.#file, JSON.stringify(this.#stored))
    })
  }
}

function quietly<Result>(action: () => Result): Result | undefined {
  try {
    return action()
  } catch {
    return undefined
  }
}
