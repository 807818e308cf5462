// A line of version 1 has only the hash of its source. When that source changes, git's history can say what it was.
import { DragomanError } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import { Lock } from '../locks/lock.js'
import { hashInput, isLive, type LockEntry } from '../locks/lockfile.js'
import { encodeSource } from '../locks/source-text.js'
import type { Examination } from './inspect.js'
import { parseFile } from './parsed-file.js'

export class EarlierSources {
  readonly #read: (path: string) => readonly Buffer[]
  readonly #versions = new Map<string, readonly Buffer[]>()

  constructor(read: (path: string) => readonly Buffer[]) {
    this.#read = read
  }

  /** The lock's lines, with the sources of those whose text is no longer in the file. Undefined if none was found. */
  complete(examination: Examination): LockEntry[] | undefined {
    const { target, lock, units, reading } = examination
    const changed = units
      .filter(({ identity, decision: { origin } }) => origin && !origin.source && origin.input !== identity.input)
      .flatMap(({ decision }) => decision.origin ?? [])
    const gone = reading.orphans.flatMap(({ id, retired }) => (retired ? [] : lock.entriesOf(id).filter(isLive)))
    const lacking = [...changed, ...gone].filter(({ source, author }) => !source && author.kind !== 'copy')
    const wanted = new Set(lacking.map(({ input }) => input))
    if (wanted.size === 0 || !lock.entries.some(({ input }) => wanted.has(input))) return undefined

    const sources = new Map<string, string>()
    for (const bytes of getOrCreate(this.#versions, target.source, () => this.#read(target.source))) {
      for (const unit of this.#unitsOf(examination, bytes)) {
        const input = hashInput(unit)
        if (wanted.delete(input)) sources.set(input, encodeSource(unit.forms))
      }
      if (wanted.size === 0) break
    }

    if (sources.size === 0) return undefined
    return lock.entries.map((entry) => (entry.source ? entry : { ...entry, source: sources.get(entry.input) }))
  }

  #unitsOf({ target, format, source, pair }: Examination, bytes: Buffer): Examination['reading']['units'] {
    if (bytes.equals(source.bytes)) return []

    try {
      const { parsed } = parseFile(format, bytes, target.source, pair.sourceLocale)
      return format.read({ ...pair, source: parsed, target: undefined, locked: new Lock([]) }).units
    } catch (error) {
      // A commit may well have held a broken file.
      if (error instanceof DragomanError) return []
      throw error
    }
  }
}
