// For an output with no lockfile, finds the one that was deleted, or that a renaming left behind.
import { posix } from 'node:path'
import type { Unit } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import type { Destination } from '../delivery/destination.js'
import { Lock } from '../locks/lock.js'
import { isLive, type LockEntry, salvageLock } from '../locks/lockfile.js'
import type { TargetFiles } from './inspect.js'

export class LostLocks {
  readonly #strays = new Map<string, Lock>()

  constructor(private readonly files: Pick<Destination, 'read' | 'readDeletedLock'>) {}

  /** `readUnits` is called only if the output's texts must tell which of several lockfiles is its own. */
  find(files: TargetFiles, readUnits: () => readonly Unit[]): readonly LockEntry[] | undefined {
    const { lock: path, neighbours } = files.target
    const deleted = this.files.readDeletedLock(path)
    if (deleted) return salvageLock(deleted.toString())

    const strays = neighbours.strayLocks()
    if (strays.length === 0) return undefined

    const respelt = strays.find((stray) => posix.dirname(stray) === posix.dirname(path))
    if (respelt) return this.#strayLock(respelt, files).entries

    const texts = readUnits().flatMap(({ translation, verbatim }) =>
      translation && !verbatim ? [translation.forms] : [],
    )
    const knowsMost = (lock: Lock): boolean =>
      texts.filter((forms) => lock.translatedAs(forms).some(isLive)).length * 2 > texts.length

    return strays.map((stray) => this.#strayLock(stray, files)).find(knowsMost)?.entries
  }

  #strayLock(path: string, { target, format }: TargetFiles): Lock {
    const read = (): Lock => new Lock(salvageLock(String(this.files.read(path) ?? '')), format.normalise)
    return getOrCreate(this.#strays, `${target.format.name} ${path}`, read)
  }
}
