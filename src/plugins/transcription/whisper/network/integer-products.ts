// Matrix products for the encoder, whose inputs have hundreds of rows. With one scale to a row, a whole product runs in
// eight-bit arithmetic, which is much faster than with a scale to each block. A single row gains nothing by it.
import type { Graph } from '../../../embedded/onnx-graph.js'
import { quantise, ZERO_POINT } from '../../../embedded/quantisation.js'
import type { Weights } from '../../../embedded/safetensors.js'

/** The right side of a product. Its bytes are unsigned, because signed ones overflow on x86 processors without VNNI. */
type Bytes = [values: string, scales: string, zeroPoint: string]

/** Keeps a row of zeros from being divided by zero. */
const SMALLEST_PEAK = 1e-10

/** A layer's product with its weights. */
export function multiplyRows(
  graph: Graph,
  input: string,
  { values, shape: [rows = 0] }: Weights,
  bias?: string,
): string {
  const columns = values.length / rows
  const { bytes, scales } = quantise(values, columns)
  const matrix: Bytes = [
    graph.constant(transposed(bytes, rows, columns), [columns, rows]),
    graph.constant(scales),
    graph.constant(Uint8Array.of(ZERO_POINT), []),
  ]

  const product = multiplyLevelled(graph, input, graph.apply('Abs', [input]), matrix)
  return bias ? graph.apply('Add', [product, bias]) : product
}

/** One head's attention. The keys are [1, width, time] and already scaled, and the others [1, time, width]. */
export function attendInIntegers(graph: Graph, queries: string, keys: string, values: string): string {
  const scores = multiplyBytes(graph, queries, toBytes(graph, keys))
  const shares = graph.apply('Softmax', [scores])

  return multiplyLevelled(graph, shares, shares, toBytes(graph, values))
}

/** The runtime rounds all rows with one scale, so each is first divided by the greatest of its `magnitudes`. */
function multiplyLevelled(graph: Graph, input: string, magnitudes: string, matrix: Bytes): string {
  const greatest = graph.apply('ReduceMax', [magnitudes, graph.integers(-1)])
  const peaks = graph.apply('Add', [greatest, graph.scalar(SMALLEST_PEAK)])
  const levelled = graph.apply('Mul', [input, graph.apply('Reciprocal', [peaks])])

  return graph.apply('Mul', [multiplyBytes(graph, levelled, matrix), peaks])
}

function multiplyBytes(graph: Graph, input: string, matrix: Bytes): string {
  return graph.apply('com.microsoft.DynamicQuantizeMatMul', [input, ...matrix])
}

function toBytes(graph: Graph, matrix: string): Bytes {
  return graph.applyForMany(3, 'DynamicQuantizeLinear', [matrix]) as Bytes
}

function transposed(bytes: Uint8Array, rows: number, columns: number): Uint8Array {
  const result = new Uint8Array(bytes.length)

  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) result[column * rows + row] = bytes[row * columns + column] ?? 0
  }
  return result
}
