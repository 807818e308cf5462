// Matrices with a byte for each weight, in the layout of ONNX Runtime's MatMulNBits operator.
import type { Graph } from './onnx-graph.js'
import type { Weights } from './safetensors.js'

/** Weights share a scale in blocks of this many. It divides the width of every embedded model. */
const BLOCK = 128
export const ZERO_POINT = 128

/** Asks the runtime to round activations to eight bits too. Each row is rounded alone, so a batch does not affect it. */
const INTEGER_ARITHMETIC = 4

export interface QuantisedMatrix {
  bytes: string
  scales: string
  rows: number
  columns: number
}

export function quantised(graph: Graph, { values, shape: [rows = 0] }: Weights): QuantisedMatrix {
  const columns = values.length / rows
  const { bytes, scales } = quantise(values, BLOCK)

  return {
    bytes: graph.constant(bytes, [rows, columns / BLOCK, BLOCK]),
    scales: graph.constant(scales, [rows, columns / BLOCK]),
    rows,
    columns,
  }
}

export function multiply(graph: Graph, input: string, matrix: QuantisedMatrix, bias?: string): string {
  const { bytes, scales, rows, columns } = matrix
  const inputs = bias ? [input, bytes, scales, '', '', bias] : [input, bytes, scales]
  const attributes = { K: columns, N: rows, bits: 8, block_size: BLOCK, accuracy_level: INTEGER_ARITHMETIC }

  return graph.apply('com.microsoft.MatMulNBits', inputs, attributes)
}

/** A byte for each value, and a scale for each block of them. */
export function quantise(values: Float32Array, blockSize: number): { bytes: Uint8Array; scales: Float32Array } {
  const bytes = new Uint8Array(values.length)
  const scales = new Float32Array(values.length / blockSize)

  for (let block = 0; block < scales.length; block++) {
    const start = block * blockSize
    let largest = 0
    for (let index = start; index < start + blockSize; index++) {
      const size = Math.abs(values[index] ?? 0)
      if (size > largest) largest = size
    }

    const inverse = largest === 0 ? 0 : 127 / largest
    scales[block] = largest / 127

    // Storing a byte drops the fraction, so the added half rounds to the nearest.
    for (let index = start; index < start + blockSize; index++)
      bytes[index] = (values[index] ?? 0) * inverse + ZERO_POINT + 0.5
  }

  return { bytes, scales }
}
