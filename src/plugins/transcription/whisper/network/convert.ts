import { closeSync, fsyncSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildDecoder, buildEncoder, type Dimensions } from './architecture.js'
import { Graph } from './graph.js'
import { SafetensorsFile } from './safetensors.js'

/** The runtime maps weights into memory, which needs them aligned. */
const ALIGNMENT = 64

/** Writes `encoder.onnx` and `decoder.onnx`, each with its eight-bit weights beside it. */
export function convertCheckpoint(source: string, dimensions: Dimensions, folder: string): void {
  const checkpoint = new SafetensorsFile(join(source, 'model.safetensors'))

  try {
    writeGraph(folder, 'encoder', (graph) => buildEncoder(graph, checkpoint, dimensions))
    writeGraph(folder, 'decoder', (graph) => buildDecoder(graph, checkpoint, dimensions))
  } finally {
    checkpoint.close()
  }
}

function writeGraph(folder: string, name: string, build: (graph: Graph) => void): void {
  const location = `${name}.weights`
  const weights = openSync(join(folder, location), 'w')
  let size = 0

  try {
    const graph = new Graph((bytes) => {
      const offset = size
      const padding = new Uint8Array(Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT - bytes.length)

      writeFileSync(weights, bytes)
      writeFileSync(weights, padding)
      size += bytes.length + padding.length

      return { location, offset }
    })

    build(graph)
    fsyncSync(weights)
    writeFileSync(join(folder, `${name}.onnx`), graph.finish(), { flush: true })
  } finally {
    closeSync(weights)
  }
}
