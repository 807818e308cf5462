// Turns a model's published weights into the ONNX graphs that run it.
import { closeSync, fsyncSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type ExternalStore, Graph, type TensorData } from './onnx-graph.js'
import { SafetensorsFile } from './safetensors.js'

const WEIGHTS_FILE = 'weights.bin'

/** The runtime maps weights into memory, which needs them aligned. */
const ALIGNMENT = 64

/** Writes `encoder.onnx` and `decoder.onnx` into the output folder, with their weights in one file beside them. */
export function convertModel(
  source: string,
  output: string,
  build: (published: SafetensorsFile, graphs: { encoder: Graph; decoder: Graph }) => void,
): void {
  const published = new SafetensorsFile(join(source, 'model.safetensors'))
  const weights = openSync(join(output, WEIGHTS_FILE), 'w')

  try {
    const store = storeIn(weights)
    const graphs = { encoder: new Graph(store), decoder: new Graph(store) }
    build(published, graphs)
    fsyncSync(weights)

    for (const [name, graph] of Object.entries(graphs)) {
      writeFileSync(join(output, `${name}.onnx`), graph.finish(), { flush: true })
    }
  } finally {
    closeSync(weights)
    published.close()
  }
}

/** A tensor that both graphs use is written once. */
function storeIn(file: number): ExternalStore {
  const offsets = new WeakMap<TensorData, number>()
  let size = 0

  return (data) => {
    const offset = offsets.get(data) ?? size

    if (!offsets.has(data)) {
      offsets.set(data, offset)
      size += Math.ceil(data.byteLength / ALIGNMENT) * ALIGNMENT
      writeFileSync(file, data)
      writeFileSync(file, new Uint8Array(size - offset - data.byteLength))
    }
    return { location: WEIGHTS_FILE, offset }
  }
}
