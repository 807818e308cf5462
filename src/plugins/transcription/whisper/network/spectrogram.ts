import { SAMPLE_RATE } from '../../../../runtime/contracts/index.js'
import { ElementType, Graph } from '../../../embedded/onnx-graph.js'

export const FRAMES_PER_SECOND = 100

const FULL_SCALE = 32_768
const WINDOW = 400
const BINS = WINDOW / 2 + 1

/** Power by mel band and frame: band `b` at frame `f` is `power[b * frames + f]`. */
export interface Spectrogram {
  power: Float32Array
  bands: number
  frames: number
}

/** In: 16-bit `samples` [1, 1, length]. Out: `power` [1, bands, frames]. The Fourier transform is a strided convolution. */
export function buildSpectrogram(bands: number): Uint8Array {
  const graph = new Graph()
  const samples = graph.input('samples', ElementType.float32, [1, 1, 'length'])

  const spectrum = graph.apply('Conv', [samples, graph.constant(windowedWaves(), [2 * BINS, 1, WINDOW])], {
    pads: [WINDOW / 2, WINDOW / 2 - 1],
    strides: [SAMPLE_RATE / FRAMES_PER_SECOND],
  })
  const squares = graph.applyForMany(2, 'Split', [graph.apply('Mul', [spectrum, spectrum])], {
    axis: 1,
    num_outputs: 2,
  })
  const filters = graph.constant(melFilters(bands), [bands, BINS])
  graph.output('power', graph.apply('MatMul', [filters, graph.apply('Add', squares)]))

  return graph.finish()
}

/** A cosine for each frequency bin, then a sine for each, under a Hann window that also scales the samples. */
function windowedWaves(): Float32Array {
  const waves = new Float32Array(2 * BINS * WINDOW)

  for (let sample = 0; sample < WINDOW; sample++) {
    const angle = (2 * Math.PI * sample) / WINDOW
    const hann = (1 - Math.cos(angle)) / 2 / FULL_SCALE

    for (let bin = 0; bin < BINS; bin++) {
      waves[bin * WINDOW + sample] = hann * Math.cos(angle * bin)
      waves[(BINS + bin) * WINDOW + sample] = hann * Math.sin(angle * bin)
    }
  }

  return waves
}

/** Triangles of equal area on Slaney's mel scale, which is linear up to 1 kHz (15 mels) and logarithmic above. */
function melFilters(bands: number): Float32Array {
  const logStep = Math.log(6.4) / 27
  const highestMel = 15 + Math.log(SAMPLE_RATE / 2 / 1000) / logStep
  const edge = (index: number): number => {
    const mel = (highestMel * index) / (bands + 1)
    return mel < 15 ? (mel * 1000) / 15 : 1000 * Math.exp(logStep * (mel - 15))
  }

  const filters = new Float32Array(bands * BINS)
  for (let band = 0; band < bands; band++) {
    const [low, centre, high] = [edge(band), edge(band + 1), edge(band + 2)]

    for (let bin = 0; bin < BINS; bin++) {
      const hertz = (bin * SAMPLE_RATE) / WINDOW
      const height = Math.min((hertz - low) / (centre - low), (high - hertz) / (high - centre))
      filters[band * BINS + bin] = (Math.max(0, height) * 2) / (high - low)
    }
  }

  return filters
}
