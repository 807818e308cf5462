export const FILES = {
  tokenizer: 'tokenizer.json',
  safetensors: 'model.safetensors',
  /** The folder of the files below. Raise its number whenever the graphs change. */
  converted: 'onnx-1',
  encoder: 'encoder.onnx',
  decoder: 'decoder.onnx',
  weights: 'weights.bin',
}

export interface T5Shape {
  layers: number
  heads: number
}

export const HEAD_SIZE = 64

export interface Conversion {
  modelDirectory: string
  outputDirectory: string
  shape: T5Shape
}
