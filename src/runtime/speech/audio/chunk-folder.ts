import { hash } from 'node:crypto'
import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { DragomanError, LIMITS, wavOf } from '../../contracts/index.js'
import { groupBy } from '../../core/collections.js'
import { writeAtomically } from '../../core/files/atomic.js'
import { pcmOfChunk } from './wav.js'

const CHUNK_NAME = /^chunk_(\d{1,12})\.wav$/i
const WRITES_AT_ONCE = 4

export interface Chunk {
  path: string
  /** Valid until the folder's next read. */
  pcm: Buffer
  /** Of `pcm` itself, so that what is checked is what is decoded. */
  hash: string
  /** In each channel. */
  samples: number
}

export function chunkName(index: number): string {
  return `chunk_${String(index).padStart(6, '0')}.wav`
}

export function hashOfSamples(samples: Int16Array | Uint8Array): string {
  return hash('sha256', samples, 'base64url')
}

export function writeChunk(folder: string, index: number, samples: Int16Array, channels = 1): void {
  writeAtomically(join(folder, chunkName(index)), wavOf(samples, channels))
}

/** Fills a folder that nobody reads until this is done. Several chunks are on their way to the disk at once. */
export async function writeChunks(folder: string, chunks: AsyncIterable<Int16Array>, channels = 1): Promise<void> {
  const writes: Promise<void>[] = []
  let held: Int16Array | undefined
  let index = 0
  await mkdir(folder, { recursive: true })

  try {
    for await (const samples of chunks) {
      if (held) {
        const write = writeFile(join(folder, chunkName(index++)), wavOf(held, channels), { flush: true })
        // A failure is thrown later, when this write is awaited.
        write.catch(() => {})
        writes.push(write)
      }
      if (writes.length >= WRITES_AT_ONCE) await writes.shift()
      held = samples
    }
    await Promise.all(writes)
  } finally {
    await Promise.allSettled(writes)
  }

  // The last one syncs the folder too, and with it all the names.
  if (held) writeChunk(folder, index, held, channels)
}

/** A folder's chunks as they were at one moment. A folder that is missing has none. */
export class ChunkFolder {
  readonly path: string
  /** In each chunk. Only an import whose channels are speakers has more than one. */
  readonly channels: number
  /** One past the highest number. */
  readonly end: number
  /** WAV files that are not named as chunks. */
  readonly strays: string[]
  readonly #names: Map<number, string[]>
  #buffer = Buffer.alloc(0)

  constructor(path: string, channels = 1) {
    const names = existsSync(path) ? readdirSync(path) : []
    const chunks = names.filter((name) => CHUNK_NAME.test(name))

    this.path = path
    this.channels = channels
    this.#names = groupBy(chunks.sort(), (name) => Number(CHUNK_NAME.exec(name)?.[1]))
    this.end = [...this.#names.keys()].reduce((end, index) => Math.max(end, index + 1), 0)
    this.strays = names.filter((name) => /^[^.].*\.wav$/i.test(name) && !CHUNK_NAME.test(name))
  }

  assertPresent(): void {
    if (existsSync(this.path)) return

    throw new DragomanError('CHUNK_MISSING', "The recording's folder of chunks is gone.", {
      file: this.path,
      hint: 'Put it back and retry the job. Or use `dragoman recordings delete`, and transcribe the audio where it is now.',
    })
  }

  has(index: number): boolean {
    return this.#names.has(index)
  }

  /** Throws for a gap or a duplicate number. */
  pathOf(index: number): string {
    const [name, twin] = this.#names.get(index) ?? []

    if (name === undefined) {
      this.assertPresent()
      throw new DragomanError('CHUNK_MISSING', 'The chunk is missing. Numbers run from 0 without a gap.', {
        file: join(this.path, chunkName(index)),
        hint: 'Put it back and retry the job. If the chunks are now as they should be, use `dragoman jobs restart`.',
      })
    }
    if (twin !== undefined) {
      throw new DragomanError('CHUNK_DUPLICATE', `${twin} has the same number.`, {
        file: join(this.path, name),
        hint: 'Move one of the two out of the folder, then retry the job.',
      })
    }
    return join(this.path, name)
  }

  /** Reads take turns. Each reuses one buffer, since a new one for every chunk costs more than hashing it. */
  async read(index: number): Promise<Chunk> {
    // Signals and timers get their turn between the chunks of a long recheck.
    await setImmediate()

    const path = this.pathOf(index)
    const size = sizeOfChunk(path)
    if (this.#buffer.length < size) this.#buffer = Buffer.allocUnsafe(size)

    const file = openSync(path, 'r')
    try {
      const pcm = pcmOfChunk(this.#buffer.subarray(0, readSync(file, this.#buffer, 0, size, 0)), path, this.channels)
      return { path, pcm, hash: hashOfSamples(pcm), samples: pcm.length / 2 / this.channels }
    } finally {
      closeSync(file)
    }
  }
}

function sizeOfChunk(path: string): number {
  const found = statSync(path, { throwIfNoEntry: false })

  if (!found?.isFile()) {
    throw new DragomanError('CHUNK_MISSING', 'The chunk is gone, or is not a file.', {
      file: path,
      hint: 'Put it back, then retry the job.',
    })
  }
  if (found.size > LIMITS.fileBytes) {
    throw new DragomanError('CHUNK_TOO_LARGE', 'The chunk is over 50 MB.', {
      file: path,
      hint: 'Transcribe it as a file of its own, which cuts it at pauses.',
    })
  }
  return found.size
}
