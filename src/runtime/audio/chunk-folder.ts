import { hash } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { groupBy } from '../collections.js'
import { DragomanError, LIMITS, wavOf } from '../contracts/index.js'
import { writeAtomically } from '../files/atomic.js'
import { pcmOfChunk } from './wav.js'

const CHUNK_NAME = /^chunk_(\d{1,12})\.wav$/i

export interface Chunk {
  path: string
  pcm: Buffer
  /** Of `pcm` itself, so that what is checked is what is decoded. */
  hash: string
  samples: number
}

export function chunkName(index: number): string {
  return `chunk_${String(index).padStart(6, '0')}.wav`
}

export function hashOfSamples(samples: Int16Array | Uint8Array): string {
  return hash('sha256', samples, 'base64url')
}

export function writeChunk(folder: string, index: number, samples: Int16Array): void {
  writeAtomically(join(folder, chunkName(index)), wavOf(samples))
}

/** A folder's chunks as they were at one moment. A folder that is missing has none. */
export class ChunkFolder {
  readonly path: string
  /** One past the highest number. */
  readonly end: number
  /** WAV files that are not named as chunks. */
  readonly strays: string[]
  readonly #names: Map<number, string[]>

  constructor(path: string) {
    const names = existsSync(path) ? readdirSync(path) : []
    const chunks = names.filter((name) => CHUNK_NAME.test(name))

    this.path = path
    this.#names = groupBy(chunks.sort(), (name) => Number(CHUNK_NAME.exec(name)?.[1]))
    this.end = [...this.#names.keys()].reduce((end, index) => Math.max(end, index + 1), 0)
    this.strays = names.filter((name) => /^[^.].*\.wav$/i.test(name) && !CHUNK_NAME.test(name))
  }

  /** Throws for a gap or a duplicate number. */
  pathOf(index: number): string {
    const [name, twin] = this.#names.get(index) ?? []

    if (name === undefined) {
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

  async read(index: number): Promise<Chunk> {
    const path = this.pathOf(index)
    const pcm = pcmOfChunk(await readChunkFile(path), path)

    return { path, pcm, hash: hashOfSamples(pcm), samples: pcm.length / 2 }
  }
}

export async function readChunkFile(path: string): Promise<Buffer> {
  const found = await stat(path).catch(() => undefined)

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
  return readFile(path)
}
