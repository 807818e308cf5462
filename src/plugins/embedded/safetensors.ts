import { closeSync, fstatSync, openSync, readSync } from 'node:fs'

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
const LONGEST_HEADER = 10_000_000
const BYTES_A_VALUE = new Map(Object.entries({ F32: 4, F16: 2, BF16: 2 }))

export class MalformedWeights extends Error {}

/** Reads one tensor at a time, so that a large model never sits in memory whole. */
export class SafetensorsFile {
  readonly #descriptor: number
  readonly #size: number
  readonly #entries: Map<string, unknown>
  readonly #dataStart: number

  constructor(path: string) {
    this.#descriptor = openSync(path, 'r')

    try {
      this.#size = fstatSync(this.#descriptor).size
      const length = Number(this.#bytes(0, HEADER_LENGTH_BYTES).readBigUInt64LE())
      if (length > LONGEST_HEADER) throw new MalformedWeights('model.safetensors is in another format')

      this.#entries = new Map(Object.entries(JSON.parse(this.#bytes(HEADER_LENGTH_BYTES, length).toString()) ?? {}))
      this.#dataStart = HEADER_LENGTH_BYTES + length
    } catch (error) {
      this.close()
      throw error instanceof SyntaxError ? new MalformedWeights('model.safetensors has a broken header') : error
    }
  }

  read(name: string): Weights {
    const entry = this.#entries.get(name)
    if (!entry) throw new MalformedWeights(`model.safetensors has no tensor ${name}`)
    if (!isEntry(entry)) throw new MalformedWeights(`model.safetensors has a broken header for ${name}`)

    const { dtype, shape } = entry
    const [start, end] = entry.data_offsets
    const width = BYTES_A_VALUE.get(dtype)
    if (!width) throw new MalformedWeights(`its weights are ${dtype}, not F32, F16 or BF16`)
    if (end - start !== shape.reduce((bytes, size) => bytes * size, width)) {
      throw new MalformedWeights(`the size of ${name} does not fit its shape`)
    }
    return { values: toFloats(this.#bytes(this.#dataStart + start, end - start).buffer, dtype), shape }
  }

  close(): void {
    closeSync(this.#descriptor)
  }

  #bytes(position: number, length: number): Buffer {
    // Before the allocation, which a header could otherwise make as large as it likes.
    if (position + length > this.#size) throw new MalformedWeights('model.safetensors is cut short')

    const bytes = Buffer.allocUnsafeSlow(length)
    readSync(this.#descriptor, bytes, 0, length, position)
    return bytes
  }
}

function isEntry(entry: Partial<Entry>): entry is Entry {
  const { dtype, shape, data_offsets: offsets } = entry
  return typeof dtype === 'string' && areCounts(shape) && areCounts(offsets) && offsets.length === 2
}

export function areCounts(values: unknown): values is number[] {
  return Array.isArray(values) && values.every((value) => Number.isSafeInteger(value) && value >= 0)
}

function toFloats(buffer: ArrayBufferLike, type: string): Float32Array {
  if (type === 'F32') return new Float32Array(buffer)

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
