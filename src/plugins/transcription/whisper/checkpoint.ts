// A checkpoint is a Whisper model's folder in the layout of Hugging Face.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DragomanError, UsageError } from '../../../runtime/contracts/index.js'
import { areCounts } from '../../embedded/safetensors.js'
import type { AlignmentHead, Dimensions } from './network/architecture.js'

export const CHECKPOINT_FILES = [
  'config.json',
  'generation_config.json',
  'tokenizer.json',
  'model.safetensors',
] as const

export type CheckpointFile = (typeof CHECKPOINT_FILES)[number]

/** The largest Whisper has 128 bands, 20 heads and 32 layers. */
const LARGEST_DIMENSION = 1024

interface Config {
  model_type?: string
  num_mel_bins: number
  encoder_attention_heads: number
  encoder_layers: number
  decoder_layers: number
}

export function unusableCheckpoint(folder: string, reason: string): UsageError {
  return new UsageError('MODEL_UNSUPPORTED', `${folder} is not a usable Whisper model: ${reason}.`, {
    hint: `The folder needs ${CHECKPOINT_FILES.join(', ')}, as in openai/whisper-base on Hugging Face.`,
  })
}

export function corruptConversion(folder: string, { message }: Error): DragomanError {
  return new DragomanError('MODEL_CORRUPT', `The Whisper model cannot be loaded: ${message}`, {
    hint: `Delete ${folder} and run again, to have it prepared afresh.`,
  })
}

export function readJson<Content>(folder: string, name: CheckpointFile): Content {
  const text = new TextDecoder().decode(readFileSync(join(folder, name)))

  try {
    return { ...JSON.parse(text) } as Content
  } catch {
    throw unusableCheckpoint(folder, `${name} is not JSON`)
  }
}

export function readDimensions(folder: string): Dimensions {
  const config = readJson<Config>(folder, 'config.json')
  if (config.model_type !== 'whisper') throw unusableCheckpoint(folder, 'config.json describes another kind of model')

  const dimensions = {
    melBands: config.num_mel_bins,
    heads: config.encoder_attention_heads,
    encoderLayers: config.encoder_layers,
    decoderLayers: config.decoder_layers,
  }
  if (!Object.values(dimensions).every((size) => Number.isInteger(size) && size > 0 && size <= LARGEST_DIMENSION)) {
    throw unusableCheckpoint(folder, 'config.json is incomplete, or gives an impossible size')
  }

  return dimensions
}

/**
 * The heads that the checkpoint lists, or else all in the later half of the decoder. A distilled model may have kept its
 * teacher's list, which names layers that it lacks.
 */
export function readAlignmentHeads(folder: string, { decoderLayers, heads }: Dimensions): AlignmentHead[] {
  const listed = readJson<{ alignment_heads?: unknown }>(folder, 'generation_config.json').alignment_heads
  const exists = (entry: unknown): entry is AlignmentHead =>
    areCounts(entry) && entry.length === 2 && (entry[0] as number) < decoderLayers && (entry[1] as number) < heads
  if (Array.isArray(listed) && listed.length > 0 && listed.every(exists)) return listed

  const all = Array.from(
    { length: decoderLayers * heads },
    (_, at): AlignmentHead => [Math.floor(at / heads), at % heads],
  )
  return all.filter(([layer]) => layer >= Math.floor(decoderLayers / 2))
}
