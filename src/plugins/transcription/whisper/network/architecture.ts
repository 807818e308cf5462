// Whisper as two ONNX graphs. Unlike the usual exports, the encoder takes audio of any length up to 30 seconds,
// and hands the decoder its keys and values ready to multiply, so that a decoding step copies none of them.
import { ElementType, type Graph } from '../../../embedded/onnx-graph.js'
import { multiply, quantised } from '../../../embedded/quantisation.js'
import type { SafetensorsFile } from '../../../embedded/safetensors.js'
import { attendInIntegers, multiplyRows } from './integer-products.js'
import { HEAD_WIDTH, Layers, type Product } from './layers.js'

export interface Dimensions {
  melBands: number
  heads: number
  encoderLayers: number
  decoderLayers: number
}

/** A head of the decoder whose attention to the audio follows the words as they are said. */
export type AlignmentHead = [layer: number, head: number]

/** In: `features` [1, melBands, frames]. Out: `audio_keys.N` and `audio_values.N` for each decoder layer. */
export function buildEncoder(graph: Graph, checkpoint: SafetensorsFile, dimensions: Dimensions): void {
  const { heads } = dimensions
  const encoder = new Layers(graph, checkpoint, 'model.encoder', multiplyRows)

  // Given a shape, the runtime compares each value with all earlier ones to share their memory, which makes loading slow.
  let state = graph.input('features', ElementType.float32)
  for (const [name, stride] of Object.entries({ conv1: 1, conv2: 2 })) {
    const inputs = [state, encoder.exact(`${name}.weight`), encoder.exact(`${name}.bias`)]
    state = encoder.gelu(graph.apply('Conv', inputs, { pads: [1, 1], strides: [stride] }))
  }

  const length = graph.apply('Shape', [state], { start: 2 })
  const positions = graph.apply('Slice', [encoder.exact('embed_positions.weight'), graph.integers(0), length])
  state = graph.apply('Add', [graph.apply('Transpose', [state], { perm: [0, 2, 1] }), positions])

  for (let index = 0; index < dimensions.encoderLayers; index++) {
    const layer = encoder.within(`layers.${index}`)
    state = layer.attention('self_attn', state, (attention, input) => attendWithinAudio(attention, input, heads))
    state = layer.feedForward(state)
  }

  state = encoder.normalise('layer_norm', state)

  for (let index = 0; index < dimensions.decoderLayers; index++) {
    const attention = new Layers(graph, checkpoint, `model.decoder.layers.${index}.encoder_attn`, multiplyRows)
    graph.output(`audio_keys.${index}`, attention.reshape(attention.scaledKeys(state), heads, HEAD_WIDTH, -1))
    graph.output(`audio_values.${index}`, attention.splitHeads(attention.linear('v_proj', state), heads))
  }
}

/** One head at a time, so that each has scales of its own, and its scores stay in the processor's cache. */
function attendWithinAudio(attention: Layers, input: string, heads: number): string {
  const { graph } = attention
  const byHead = (value: string, axis: number): string[] =>
    graph.applyForMany(heads, 'Split', [value], { axis, num_outputs: heads })

  // What all keys share changes no attention, and would use up the range of a byte.
  const scaled = attention.scaledKeys(input)
  const keys = byHead(graph.apply('Sub', [scaled, graph.apply('ReduceMean', [scaled, graph.integers(2)])]), 1)
  const values = byHead(attention.linear('v_proj', input), 2)

  const attended = byHead(attention.linear('q_proj', input), 2).map((queries, head) =>
    attendInIntegers(graph, queries, keys[head] as string, values[head] as string),
  )
  return graph.apply('Concat', attended, { axis: 2 })
}

const multiplyInBlocks: Product = (graph, input, weights, bias) =>
  multiply(graph, input, quantised(graph, weights), bias)

/**
 * In: new `tokens`, their `positions`, the encoder's outputs, and `past.keys.N` and `past.values.N` of earlier tokens.
 * `audio_mask` [time] is added to the scores of attention to the audio.
 * Out: `logits` and `attention` [time] for the token after the last, and `keys.N` and `values.N` of all tokens so far.
 */
export function buildDecoder(
  graph: Graph,
  checkpoint: SafetensorsFile,
  dimensions: Dimensions,
  alignmentHeads: AlignmentHead[],
): void {
  const { heads } = dimensions
  const decoder = new Layers(graph, checkpoint, 'model.decoder', multiplyInBlocks)
  const vocabulary = quantised(graph, decoder.read('embed_tokens.weight'))

  const tokens = graph.input('tokens', ElementType.int32, ['tokens'])
  const positions = graph.input('positions', ElementType.int32, ['tokens'])
  graph.input('audio_mask', ElementType.float32, ['time'])
  let state = graph.apply('Add', [
    decoder.lookUp(tokens, vocabulary),
    graph.apply('Gather', [decoder.exact('embed_positions.weight'), positions]),
  ])

  const aligning: string[] = []

  for (let index = 0; index < dimensions.decoderLayers; index++) {
    const layer = decoder.within(`layers.${index}`)
    state = layer.attention('self_attn', state, (attention, input) => attendToText(attention, input, heads, index))
    state = layer.attention('encoder_attn', state, (attention, input) => {
      const { attended, shares } = attendToAudio(attention, input, heads, index)
      const listed = alignmentHeads.filter(([layer]) => layer === index).map(([, head]) => head)
      if (listed.length > 0) aligning.push(graph.apply('Gather', [shares, graph.integers(...listed)]))

      return attended
    })
    state = layer.feedForward(state)
  }

  const ofLastToken = (value: string): string => graph.apply('Gather', [value, graph.integers(-1)], { axis: 1 })
  graph.output('logits', multiply(graph, decoder.normalise('layer_norm', ofLastToken(state)), vocabulary))

  const shares = ofLastToken(graph.apply('Concat', aligning, { axis: 0 }))
  graph.output('attention', graph.apply('ReduceMean', [shares, graph.integers(0, 1)], { keepdims: 0 }))
}

function attendToText(attention: Layers, input: string, heads: number, layer: number): string {
  const { graph } = attention
  const past = ['keys', 'values'].map((name) =>
    graph.input(`past.${name}.${layer}`, ElementType.float32, [1, heads, 'past', HEAD_WIDTH]),
  )

  const projected = ['q_proj', 'k_proj', 'v_proj'].map((name) => attention.linear(name, input))
  const inputs = [...projected, '', '', '', ...past]
  const attributes = { num_heads: heads, unidirectional: 1 }
  const [attended = '', keys = '', values = ''] = graph.applyForMany(
    3,
    'com.microsoft.MultiHeadAttention',
    inputs,
    attributes,
  )
  graph.output(`keys.${layer}`, keys)
  graph.output(`values.${layer}`, values)

  return attended
}

/** `shares` is [heads, tokens, time]: how each head divides its attention. */
function attendToAudio(
  attention: Layers,
  input: string,
  heads: number,
  layer: number,
): { attended: string; shares: string } {
  const { graph } = attention
  const keys = graph.input(`audio_keys.${layer}`, ElementType.float32, [heads, HEAD_WIDTH, 'time'])
  const values = graph.input(`audio_values.${layer}`, ElementType.float32, [heads, 'time', HEAD_WIDTH])

  const queries = attention.splitHeads(attention.linear('q_proj', input), heads)
  const scores = graph.apply('Add', [graph.apply('MatMul', [queries, keys]), 'audio_mask'])
  const shares = graph.apply('Softmax', [scores])

  return { attended: attention.joinHeads(graph.apply('MatMul', [shares, values]), heads), shares }
}
