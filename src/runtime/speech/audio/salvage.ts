import { existsSync, rmSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { DragomanError, wavOf } from '../../contracts/index.js'
import { writeAtomically } from '../../core/files/atomic.js'
import { renameWithRetries } from '../../core/files/rename.js'
import { hasTail, tailPath } from './capture-writer.js'
import { ChunkFolder, chunkName, writeChunk } from './chunk-folder.js'
import { assertChunkFormat, readWavHeader, samplesOf } from './wav.js'

export interface Rescue {
  chunk: string
  /** Where the file is kept as it was found. */
  original: string
  samples: number
}

const PLAIN_HEADER_BYTES = 44

/** Makes a whole chunk of the end of a capture that was cut off. Undefined when the end is whole. */
export async function rescueTail(path: string, channels = 1): Promise<Rescue | undefined> {
  const folder = new ChunkFolder(path, channels)
  folder.assertPresent()
  if (hasTail(path, folder.end)) return rescueOwnTail(path, folder.end)
  if (folder.end === 0) return undefined

  try {
    await folder.read(folder.end - 1)
    return undefined
  } catch (error) {
    if (!(error instanceof DragomanError) || error.code !== 'CHUNK_BROKEN') throw error
    return rescueChunk(folder.pathOf(folder.end - 1), channels)
  }
}

async function rescueOwnTail(folder: string, index: number): Promise<Rescue> {
  const tail = tailPath(folder, index)
  const samples = samplesOf(await readFile(tail))
  const original = freeName(tail)

  // The writer may have begun the next tail. It repeats the end of this one, and must not come to count.
  rmSync(tailPath(folder, index + 1), { force: true })
  writeChunk(folder, index, samples)
  renameWithRetries(tail, original)

  return { chunk: join(folder, chunkName(index)), original, samples: samples.length }
}

async function rescueChunk(chunk: string, channels: number): Promise<Rescue> {
  const bytes = await readFile(chunk)
  const header = readWavHeader(bytes)

  if (header) assertChunkFormat(header, chunk, channels)
  else if (bytes.length > PLAIN_HEADER_BYTES) {
    throw new DragomanError('CHUNK_UNREPAIRABLE', 'Without a WAV header, there is no telling what the bytes mean.', {
      file: chunk,
      hint: 'Replace the file. Or move it out of the folder, then use `dragoman jobs restart`.',
    })
  }

  const found = samplesOf(bytes.subarray(header?.dataOffset ?? bytes.length))
  const samples = Math.floor(found.length / channels)
  const original = freeName(chunk)
  writeAtomically(original, bytes)
  writeAtomically(chunk, wavOf(found.subarray(0, samples * channels), channels))

  return { chunk, original, samples }
}

function freeName(path: string): string {
  let name = `${path}.original`
  for (let number = 2; existsSync(name); number++) name = `${path}.original-${number}`
  return name
}
