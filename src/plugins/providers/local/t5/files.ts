export const FILES = {
  tokenizer: 'tokenizer.json',
  safetensors: 'model.safetensors',
  /** The folder of the files below. Raise its number whenever what the graphs compute changes. */
  converted: 'onnx-1',
  encoder: 'encoder.onnx',
  decoder: 'decoder.onnx',
}

export interface T5Shape {
  layers: number
  heads: number
}

export const HEAD_SIZE = 64
