// What is kept of large targets as they were last settled: the source, and each output's blocks and samples.
import { digest } from '../../../core/digest.js'
import { StateCache } from '../../../core/store/state-cache.js'
import type { Target } from '../../targets/target.js'
import type { KeyedSamples } from '../samples.js'
import type { Tally } from '../tally.js'
import type { BlockMap } from './block-map.js'

export interface SettledOutput extends KeyedSamples {
  blocks: BlockMap
}

export interface StoredOutput extends SettledOutput {
  sourceHash: string
  tally: Tally
}

/** Each source and each output has a file of its own, since a run needs few of them. */
export class SettledFiles {
  readonly #storedSources = new Set<string>()

  constructor(
    private readonly stateDirectory: string,
    private readonly prefix: string,
  ) {}

  /** `fingerprint` is of the target's settings, output and lockfile. */
  outputOf(target: Target, fingerprint: () => string): StoredOutput | undefined {
    return this.#open<StoredOutput>(target.lock).get(target.lock, fingerprint)
  }

  sourceOf({ source }: Target, sourceHash: string): Buffer | undefined {
    const stored = this.#open<string>(source).get(source, () => sourceHash)
    return stored === undefined ? undefined : Buffer.from(stored, 'base64')
  }

  save({ source, lock }: Target, fingerprint: string, output: StoredOutput, sourceBytes: Buffer): void {
    this.#replace(lock, fingerprint, output)
    if (this.#storedSources.has(source + output.sourceHash)) return

    this.#replace(source, output.sourceHash, sourceBytes.toString('base64'))
    this.#storedSources.add(source + output.sourceHash)
  }

  #open<Value>(path: string, options?: { afresh: boolean }): StateCache<Value> {
    return new StateCache(this.stateDirectory, `settled/${this.prefix}${digest(path)}`, options)
  }

  #replace(path: string, fingerprint: string, value: unknown): void {
    const cache = this.#open(path, { afresh: true })

    cache.set(path, fingerprint, value)
    cache.save()
  }
}
