/** Copies a model's weights from its safetensors file to the file that its ONNX graphs read, a tensor at a time. */
import { closeSync, fsyncSync, openSync, readSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import type { ElementType, StoredTensor } from './onnx-graph.js'

/** How many neighbouring weights share one scale. */
export const BLOCK_SIZE = 128

const ZERO_POINT = 128
const ALIGNMENT = 4096

export interface Matrix {
  rows: number
  columns: number
  values: StoredTensor
  scales: StoredTensor
}

interface TensorEntry {
  shape: number[]
  data_offsets: [number, number]
}

export class WeightConverter {
  readonly #source: number
  readonly #target: number
  readonly #entries: Record<string, TensorEntry>
  readonly #dataStart: number
  #written = 0

  constructor(
    safetensorsPath: string,
    private readonly targetPath: string,
  ) {
    this.#source = openSync(safetensorsPath, 'r')
    this.#target = openSync(targetPath, 'w')

    const headerLength = Number(this.#readBytes(0, 8).readBigUInt64LE())
    this.#entries = JSON.parse(this.#readBytes(8, headerLength).toString())
    this.#dataStart = 8 + headerLength
  }

  /** Keeps a tensor at full precision. */
  copy(name: string): StoredTensor {
    const { shape, values } = this.#read(name)
    return this.#write('float32', shape, values)
  }

  /** Stores a matrix with a byte for each weight, in the layout of the MatMulNBits operator. */
  quantize(name: string): Matrix {
    const { shape, values } = this.#read(name)
    const [rows = 0, columns = 0] = shape
    const { bytes, scales } = quantizeBlocks(values)

    return {
      rows,
      columns,
      values: this.#write('uint8', [rows, columns / BLOCK_SIZE, BLOCK_SIZE], bytes),
      scales: this.#write('float32', [rows, columns / BLOCK_SIZE], scales),
    }
  }

  close(): void {
    fsyncSync(this.#target)
    closeSync(this.#target)
    closeSync(this.#source)
  }

  #read(name: string): { shape: number[]; values: Float32Array } {
    const entry = this.#entries[name]
    if (!entry) throw new Error(`The model has no tensor named ${name}`)

    const [start, end] = entry.data_offsets
    return {
      shape: entry.shape,
      values: new Float32Array(this.#readBytes(this.#dataStart + start, end - start).buffer),
    }
  }

  #readBytes(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(length)
    readSync(this.#source, bytes, 0, length, position)
    return bytes
  }

  #write(type: ElementType, shape: number[], values: Float32Array | Uint8Array): StoredTensor {
    const offset = Math.ceil(this.#written / ALIGNMENT) * ALIGNMENT
    writeFileSync(this.#target, new Uint8Array(offset - this.#written))
    writeFileSync(this.#target, values)
    this.#written = offset + values.byteLength

    return { type, shape, file: basename(this.targetPath), offset, length: values.byteLength }
  }
}

function quantizeBlocks(values: Float32Array): { bytes: Uint8Array; scales: Float32Array } {
  const bytes = new Uint8Array(values.length)
  const scales = new Float32Array(values.length / BLOCK_SIZE)

  for (let block = 0; block < scales.length; block++) {
    const start = block * BLOCK_SIZE
    const end = start + BLOCK_SIZE

    let largest = 0
    for (let i = start; i < end; i++) largest = Math.max(largest, Math.abs(values[i] ?? 0))

    const scale = largest / (ZERO_POINT - 1) || 1
    scales[block] = scale
    for (let i = start; i < end; i++) bytes[i] = Math.floor((values[i] ?? 0) / scale + ZERO_POINT + 0.5)
  }

  return { bytes, scales }
}
