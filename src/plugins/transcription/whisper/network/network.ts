import { join } from 'node:path'
import type { OnnxRuntime } from '../../../embedded/onnx-runtime.js'
import { corruptConversion } from '../checkpoint.js'
import type { FrameSpan } from '../spans.js'
import type { Dimensions } from './architecture.js'
import { HEAD_WIDTH } from './layers.js'
import { buildSpectrogram, type Spectrogram } from './spectrogram.js'

type Session = OnnxRuntime.InferenceSession
type Tensors = Record<string, OnnxRuntime.Tensor>

/** What the decoder expects of the next token. */
export interface Prediction {
  logits: Float32Array
  /** How much the alignment heads attend to each of the encoder's positions. */
  attention: Float32Array
}

/** Feeds the decoder more tokens. */
export type TextDecoding = (tokens: number[]) => Promise<Prediction>

/** Encoded audio. Each call begins another decoding of it, which may be limited to some frames of the encoder's input. */
export type EncodedAudio = (heard?: FrameSpan[]) => TextDecoding

export interface Network {
  spectrogram(samples: Int16Array): Promise<Spectrogram>
  encode(features: Float32Array): Promise<EncodedAudio>
}

/** The encoder has one position for this many frames of its input. */
export const FRAMES_PER_POSITION = 2

/** A score this low gets no attention. */
const UNHEARD = -10_000

/** Runs the graphs that `convertModel` wrote to the folder. */
export async function loadNetwork(
  { InferenceSession, Tensor }: typeof OnnxRuntime,
  folder: string,
  { melBands: bands, heads, decoderLayers }: Dimensions,
  threads: number,
): Promise<Network> {
  const options: OnnxRuntime.InferenceSession.SessionOptions = {
    intraOpNumThreads: threads,
    logSeverityLevel: 4,
    // The graphs are written as they should run. Searching them for improvements takes longer than loading them.
    graphOptimizationLevel: 'disabled',
    // Shapes change from call to call, so a plan of memory would never be used twice.
    enableMemPattern: false,
    // Threads that spin while they wait take the processor from the one they wait for, once other programs want it too.
    extra: { session: { intra_op: { allow_spinning: '0' } } },
  }

  const analyser = await InferenceSession.create(buildSpectrogram(bands), options)
  const open = (name: string): Promise<Session> =>
    InferenceSession.create(join(folder, name), options).catch((error: Error) => {
      throw corruptConversion(folder, error)
    })
  let sessions: [encoder: Session, decoder: Session] | undefined

  const cacheNames = Array.from({ length: decoderLayers }, (_, layer) => [`keys.${layer}`, `values.${layer}`]).flat()
  const emptyCache = new Tensor(new Float32Array(0), [1, heads, 0, HEAD_WIDTH])

  function beginDecoding(decoder: Session, audio: Tensors): TextDecoding {
    const feeds = { ...audio }
    let outputs: Tensors = {}
    let position = 0

    return async (tokens) => {
      feeds.tokens = new Tensor(Int32Array.from(tokens))
      feeds.positions = new Tensor(Int32Array.from(tokens, () => position++))
      for (const name of cacheNames) feeds[`past.${name}`] = outputs[name] ?? emptyCache

      outputs = await decoder.run(feeds)
      return { logits: outputs.logits?.data as Float32Array, attention: outputs.attention?.data as Float32Array }
    }
  }

  return {
    async spectrogram(samples) {
      const outputs = await analyser.run({ samples: new Tensor(new Float32Array(samples), [1, 1, samples.length]) })
      const power = outputs.power?.data as Float32Array

      return { power, bands, frames: power.length / bands }
    },

    async encode(features) {
      // Only now, so that a recording without speech is spared it.
      sessions ??= [await open('encoder.onnx'), await open('decoder.onnx')]
      const [encoder, decoder] = sessions

      const frames = features.length / bands
      const audio = await encoder.run({ features: new Tensor(features, [1, bands, frames]) })

      return (heard = [{ start: 0, end: frames }]) =>
        beginDecoding(decoder, { ...audio, audio_mask: new Tensor(maskOf(heard, frames)) })
    },
  }
}

function maskOf(heard: FrameSpan[], frames: number): Float32Array {
  const positionOf = (frame: number): number => Math.ceil(frame / FRAMES_PER_POSITION)
  const mask = new Float32Array(positionOf(frames)).fill(UNHEARD)

  for (const { start, end } of heard) mask.fill(0, positionOf(start), positionOf(end))
  return mask
}
