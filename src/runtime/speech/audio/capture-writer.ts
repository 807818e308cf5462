// Samples that are in no chunk yet go to disk at once, as the tail: raw samples in `chunk_N.wav.part`.
// At every moment, the chunks and the tail that is numbered after them hold each sample exactly once.
import { appendFileSync, closeSync, fdatasyncSync, openSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { SAMPLE_RATE } from '../../contracts/index.js'
import { writeAtomically } from '../../core/files/atomic.js'
import { chunkName, writeChunk } from './chunk-folder.js'
import { Cutter } from './cutter.js'

/** What a power cut may cost: two seconds. */
const SYNC_EVERY_BYTES = 4 * SAMPLE_RATE

export function tailPath(folder: string, index: number): string {
  return join(folder, `${chunkName(index)}.part`)
}

export function hasTail(folder: string, index: number): boolean {
  return (statSync(tailPath(folder, index), { throwIfNoEntry: false })?.size ?? 0) >= 2
}

export class CaptureWriter {
  readonly #cutter = new Cutter()
  #tail: number | undefined
  #tailBytes = 0
  #syncedBytes = 0

  /** `index` is the number of the first chunk to write. */
  constructor(
    private readonly folder: string,
    private index: number,
  ) {}

  write(bytes: Uint8Array): void {
    for (const chunk of this.#cutter.push(bytes)) this.#commit(chunk)
    this.#extendTail()
  }

  /** Turns the tail into the last chunk. */
  finish(): void {
    for (const chunk of this.#cutter.finish()) this.#commit(chunk)
    this.close()
    rmSync(tailPath(this.folder, this.index), { force: true })
  }

  /** Leaves the tail on disk. */
  close(): void {
    if (this.#tail !== undefined) closeSync(this.#tail)
    this.#tail = undefined
  }

  #extendTail(): void {
    const { pending } = this.#cutter
    if (this.#tail === undefined) {
      this.#startTail(this.index)
      return
    }

    appendFileSync(this.#tail, pending.subarray(this.#tailBytes))
    this.#tailBytes = pending.length
    if (this.#tailBytes - this.#syncedBytes < SYNC_EVERY_BYTES) return

    fdatasyncSync(this.#tail)
    this.#syncedBytes = this.#tailBytes
  }

  #startTail(index: number): void {
    const { pending } = this.#cutter
    this.close()

    writeAtomically(tailPath(this.folder, index), pending)
    this.#tail = openSync(tailPath(this.folder, index), 'a')
    this.#tailBytes = pending.length
    this.#syncedBytes = pending.length
  }

  /** The next tail is written first, so no sample is lost. It counts only once the chunk before it exists. */
  #commit(chunk: Int16Array): void {
    this.#startTail(this.index + 1)
    writeChunk(this.folder, this.index, chunk)
    rmSync(tailPath(this.folder, this.index), { force: true })
    this.index++
  }
}
