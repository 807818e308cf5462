import { closeSync, openSync, readSync } from 'node:fs'

export interface Weights {
  values: Float32Array
  shape: number[]
}

interface Entry {
  dtype: string
  shape: number[]
  data_offsets: [number, number]
}

const HEADER_LENGTH_BYTES = 8
const LONGEST_HEADER = 100_000_000

export class MalformedWeights extends Error {}

/** Reads one tensor at a time, so that a large model never sits in memory whole. */
export class SafetensorsFile {
  readonly #descriptor: number
  readonly #entries: Record<string, Entry | undefined>
  readonly #dataStart: number

  constructor(path: string) {
    this.#descriptor = openSync(path, 'r')

    try {
      const length = Number(this.#bytes(0, HEADER_LENGTH_BYTES).readBigUInt64LE())
      if (length > LONGEST_HEADER) throw new MalformedWeights('model.safetensors is in another format')

      this.#entries = JSON.parse(this.#bytes(HEADER_LENGTH_BYTES, length).toString())
      this.#dataStart = HEADER_LENGTH_BYTES + length
    } catch (error) {
      this.close()
      throw error instanceof SyntaxError ? new MalformedWeights('model.safetensors has a broken header') : error
    }
  }

  read(name: string): Weights {
    const entry = this.#entries[name]
    if (!entry) throw new MalformedWeights(`model.safetensors has no tensor ${name}`)

    const [start, end] = entry.data_offsets
    const { buffer } = this.#bytes(this.#dataStart + start, end - start)

    return { values: toFloats(buffer, entry.dtype), shape: entry.shape }
  }

  close(): void {
    closeSync(this.#descriptor)
  }

  #bytes(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(length)
    if (readSync(this.#descriptor, bytes, 0, length, position) < length)
      throw new MalformedWeights('model.safetensors is cut short')

    return bytes
  }
}

function toFloats(buffer: ArrayBufferLike, type: string): Float32Array {
  if (type === 'F32') return new Float32Array(buffer)
  if (type !== 'F16' && type !== 'BF16') throw new MalformedWeights(`its weights are ${type}, not F32, F16 or BF16`)

  const halves = new Uint16Array(buffer)
  const widened = new Uint32Array(halves.length)
  const floats = new Float32Array(widened.buffer)

  for (let index = 0; index < halves.length; index++) {
    const half = halves[index] ?? 0

    if (type === 'BF16') {
      widened[index] = half << 16
    } else {
      // The product moves the exponent from F16's bias to F32's, subnormals included.
      widened[index] = ((half & 0x8000) << 16) | ((half & 0x7fff) << 13)
      floats[index] = (floats[index] ?? 0) * 2 ** 112
    }
  }

  return floats
}
