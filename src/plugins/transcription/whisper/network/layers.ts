import type { Graph } from '../../../embedded/onnx-graph.js'
import { type QuantisedMatrix, ZERO_POINT } from '../../../embedded/quantisation.js'
import type { SafetensorsFile, Weights } from '../../../embedded/safetensors.js'

/** Every size of Whisper has attention heads of this width. */
export const HEAD_WIDTH = 64

/** How a layer multiplies its input by its weights. */
export type Product = (graph: Graph, input: string, weights: Weights, bias?: string) => string

/** The layers that Whisper's encoder and decoder are made of, built from a checkpoint's tensors by name. */
export class Layers {
  constructor(
    readonly graph: Graph,
    private readonly checkpoint: SafetensorsFile,
    private readonly prefix: string,
    private readonly product: Product,
  ) {}

  within(name: string): Layers {
    return new Layers(this.graph, this.checkpoint, `${this.prefix}.${name}`, this.product)
  }

  read(name: string): Weights {
    return this.checkpoint.read(`${this.prefix}.${name}`)
  }

  exact(name: string): string {
    const { values, shape } = this.read(name)
    return this.graph.constant(values, shape)
  }

  /** The rows of a matrix at the given indexes, as [1, indexes, columns]. */
  lookUp(indexes: string, { bytes, scales, columns }: QuantisedMatrix): string {
    const { graph } = this
    const stored = graph.apply('Cast', [graph.apply('Gather', [bytes, indexes])], { to: 1 })
    const rowScales = graph.apply('Unsqueeze', [graph.apply('Gather', [scales, indexes]), graph.integers(2)])
    const values = graph.apply('Mul', [graph.apply('Sub', [stored, graph.scalar(ZERO_POINT)]), rowScales])

    return this.reshape(values, 1, -1, columns)
  }

  linear(name: string, input: string): string {
    // Whisper's keys have no bias.
    const bias = name.endsWith('k_proj') ? undefined : this.exact(`${name}.bias`)
    return this.product(this.graph, input, this.read(`${name}.weight`), bias)
  }

  /** As [1, width, time], and with attention's scale applied, since a scaled product would run on a slower kernel. */
  scaledKeys(input: string): string {
    const { values, shape } = this.read('k_proj.weight')
    const scaled = { values: values.map((value) => value / Math.sqrt(HEAD_WIDTH)), shape }
    return this.graph.apply('Transpose', [this.product(this.graph, input, scaled)], { perm: [0, 2, 1] })
  }

  normalise(name: string, input: string): string {
    return this.graph.apply('LayerNormalization', [input, this.exact(`${name}.weight`), this.exact(`${name}.bias`)])
  }

  /** The tanh form, as in whisper.cpp: it takes half the time of the exact one. */
  gelu(input: string): string {
    return this.graph.apply('com.microsoft.FastGelu', [input])
  }

  /** Normalises, attends through `attend`, projects, and adds the result to the input. */
  attention(name: string, input: string, attend: (layers: Layers, normalised: string) => string): string {
    const layers = this.within(name)
    const attended = attend(layers, this.normalise(`${name}_layer_norm`, input))

    return this.graph.apply('Add', [input, layers.linear('out_proj', attended)])
  }

  feedForward(input: string): string {
    const hidden = this.gelu(this.linear('fc1', this.normalise('final_layer_norm', input)))
    return this.graph.apply('Add', [input, this.linear('fc2', hidden)])
  }

  /** From [1, time, width] to [heads, time, HEAD_WIDTH]. */
  splitHeads(input: string, heads: number): string {
    return this.graph.apply('Transpose', [this.reshape(input, -1, heads, HEAD_WIDTH)], { perm: [1, 0, 2] })
  }

  joinHeads(input: string, heads: number): string {
    return this.reshape(this.graph.apply('Transpose', [input], { perm: [1, 0, 2] }), 1, -1, heads * HEAD_WIDTH)
  }

  reshape(input: string, ...shape: number[]): string {
    return this.graph.apply('Reshape', [input, this.graph.integers(...shape)])
  }
}
