/**
 * Builds T5's encoder and one step of its decoder as ONNX graphs. The decoder reads its earlier keys and values from
 * buffers that the caller keeps, and returns only the new ones, so no step copies the whole history.
 */
import { ElementType, type Graph } from '../../../embedded/onnx-graph.js'
import { multiply, quantised } from '../../../embedded/quantisation.js'
import type { SafetensorsFile } from '../../../embedded/safetensors.js'
import { HEAD_SIZE, type T5Shape } from './files.js'

const NORM_EPSILON = 1e-6
const { float32, int32, int64 } = ElementType

export function buildGraphs(
  published: SafetensorsFile,
  graphs: { encoder: Graph; decoder: Graph },
  shape: T5Shape,
): void {
  const embeddings = published.read('shared.weight')
  const embed = (graph: Graph): string =>
    graph.apply('Gather', [graph.constant(embeddings.values, embeddings.shape), graph.input('tokens', int32)])

  encoder(new Layers(graphs.encoder, published, shape), embed(graphs.encoder))
  decoder(new Layers(graphs.decoder, published, shape), embed(graphs.decoder))
}

/** Takes `tokens` [batch, length], and gives the keys and values that each decoder layer attends to. */
function encoder(layers: Layers, embedded: string): void {
  const { graph } = layers
  const bias = graph.apply('Add', [layers.positionBias('encoder'), graph.input('padding', float32)])
  let hidden = embedded

  for (let layer = 0; layer < layers.shape.layers; layer++) {
    const block = `encoder.block.${layer}.layer`
    const { query, key, value } = layers.selfProjections(hidden, block)
    const attention = layers.softmax(graph.apply('Add', [layers.scores(query, key), bias]))

    hidden = layers.addHeads(hidden, graph.apply('MatMul', [attention, value]), `${block}.0.SelfAttention`)
    hidden = layers.feedForward(hidden, `${block}.1`)
  }

  hidden = layers.norm(hidden, 'encoder.final_layer_norm')

  for (let layer = 0; layer < layers.shape.layers; layer++) {
    const attention = `decoder.block.${layer}.layer.1.EncDecAttention`
    graph.output(`source_key_${layer}`, layers.heads(hidden, `${attention}.k`))
    graph.output(`source_value_${layer}`, layers.heads(hidden, `${attention}.v`))
  }
}

/** Takes the latest `tokens` [batch, 1], and gives the likeliest `next` that are not `banned`. */
function decoder(layers: Layers, embedded: string): void {
  const { graph } = layers
  const padding = graph.input('padding', float32)
  const bias = graph.apply('Add', [layers.positionBias('decoder'), graph.input('unused_history', float32)])
  let hidden = embedded

  for (let layer = 0; layer < layers.shape.layers; layer++) {
    const block = `decoder.block.${layer}.layer`
    hidden = layers.attendToHistory(hidden, block, layer, bias)

    const query = layers.heads(layers.norm(hidden, `${block}.1.layer_norm`), `${block}.1.EncDecAttention.q`)
    const scores = layers.scores(query, graph.input(`source_key_${layer}`, float32))
    const attention = layers.softmax(graph.apply('Add', [scores, padding]))
    const attended = graph.apply('MatMul', [attention, graph.input(`source_value_${layer}`, float32)])

    hidden = layers.addHeads(hidden, attended, `${block}.1.EncDecAttention`)
    hidden = layers.feedForward(hidden, `${block}.2`)
  }

  const logits = layers.linear(layers.norm(hidden, 'decoder.final_layer_norm'), 'shared')
  const allowed = graph.apply('Add', [logits, graph.input('banned', float32)])
  graph.output('next', graph.apply('ArgMax', [allowed], { axis: -1 }), int64)
}

class Layers {
  constructor(
    readonly graph: Graph,
    private readonly published: SafetensorsFile,
    readonly shape: T5Shape,
  ) {}

  linear(input: string, name: string): string {
    return multiply(this.graph, input, quantised(this.graph, this.published.read(`${name}.weight`)))
  }

  norm(input: string, name: string): string {
    const attributes = { axis: -1, epsilon: { float: NORM_EPSILON } }
    return this.graph.apply('SimplifiedLayerNormalization', [input, this.#exact(name)], attributes)
  }

  /** Projects to [batch, head, position, HEAD_SIZE]. */
  heads(input: string, name: string): string {
    const split = this.graph.integers(0, 0, this.shape.heads, HEAD_SIZE)
    return this.#swapHeadsAndPositions(this.graph.apply('Reshape', [this.linear(input, name), split]))
  }

  selfProjections(hidden: string, block: string): { query: string; key: string; value: string } {
    const normed = this.norm(hidden, `${block}.0.layer_norm`)
    const project = (letter: string): string => this.heads(normed, `${block}.0.SelfAttention.${letter}`)

    return { query: project('q'), key: project('k'), value: project('v') }
  }

  scores(query: string, key: string): string {
    return this.graph.apply('com.microsoft.FusedMatMul', [query, key], { transB: 1 })
  }

  softmax(scores: string): string {
    return this.graph.apply('Softmax', [scores], { axis: -1 })
  }

  addHeads(hidden: string, attended: string, attention: string): string {
    const joined = this.graph.apply('Reshape', [this.#swapHeadsAndPositions(attended), this.graph.integers(0, 0, -1)])
    return this.graph.apply('Add', [hidden, this.linear(joined, `${attention}.o`)])
  }

  /** The current position comes after every slot of the history, in `bias` and in the scores. */
  attendToHistory(hidden: string, block: string, layer: number, bias: string): string {
    const { graph } = this
    const { query, key, value } = this.selfProjections(hidden, block)
    graph.output(`key_${layer}`, key)
    graph.output(`value_${layer}`, value)

    const earlierScores = this.scores(query, graph.input(`history_key_${layer}`, float32))
    const scores = graph.apply('Concat', [earlierScores, this.scores(query, key)], { axis: -1 })
    const attention = this.softmax(graph.apply('Add', [scores, bias]))
    const slice = (start: number, end: number): string =>
      graph.apply('Slice', [attention, graph.integers(start), graph.integers(end), graph.integers(-1)])

    const earlier = graph.apply('MatMul', [slice(0, -1), graph.input(`history_value_${layer}`, float32)])
    const current = graph.apply('Mul', [slice(-1, Number.MAX_SAFE_INTEGER), value])
    return this.addHeads(hidden, graph.apply('Add', [earlier, current]), `${block}.0.SelfAttention`)
  }

  feedForward(hidden: string, name: string): string {
    const widened = this.linear(this.norm(hidden, `${name}.layer_norm`), `${name}.DenseReluDense.wi`)
    const active = this.graph.apply('Relu', [widened])
    return this.graph.apply('Add', [hidden, this.linear(active, `${name}.DenseReluDense.wo`)])
  }

  /** Looks up the `buckets` input [query, key], giving [head, query, key]. Every layer uses the first layer's table. */
  positionBias(stack: 'encoder' | 'decoder'): string {
    const table = this.#exact(`${stack}.block.0.layer.0.SelfAttention.relative_attention_bias`)
    const bias = this.graph.apply('Gather', [table, this.graph.input('buckets', int32)])
    return this.graph.apply('Transpose', [bias], { perm: [2, 0, 1] })
  }

  #exact(name: string): string {
    const { values, shape } = this.published.read(`${name}.weight`)
    return this.graph.constant(values, shape)
  }

  #swapHeadsAndPositions(input: string): string {
    return this.graph.apply('Transpose', [input], { perm: [0, 2, 1, 3] })
  }
}
