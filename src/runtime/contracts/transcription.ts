import type { ModelSpec } from './models.js'
import type { ConnectOptions, Metered } from './provider.js'

export const SAMPLE_RATE = 16_000

export interface SegmentWord {
  /** It may lack the punctuation and capitals that the segment's text has. */
  text: string
  /** Seconds from the start of the chunk. */
  start: number
  end: number
  /** From 0 to 1. */
  confidence?: number
}

export interface Segment {
  /** Seconds from the start of the chunk. */
  start: number
  end: number
  text: string
  /** In order. Without them, subtitles spread the text over the segment's time. */
  words?: SegmentWord[]
  /** An ISO 639 code. Without it, the passage is taken to be in the recording's language. */
  language?: string
  speaker?: string
}

export interface ChunkRequest {
  /** 16 kHz mono, and never empty. Imported chunks last at most 30 seconds; a recorder's own may be longer. */
  samples: Int16Array
  /** An ISO 639 code. Undefined asks the engine to detect it from speech. */
  language?: string
  /** The user chose no language. `language` is then what earlier audio held, and a passage may be read in another. */
  detectsLanguage?: boolean
  /** Names and terms that are likely to occur. */
  vocabulary?: readonly string[]
  /** An earlier decoding of this audio fell into a repetition loop. An engine may sample differently this time. */
  afterLoop?: boolean
}

export interface ChunkTranscript extends Metered {
  /** In order. None for a chunk without speech. */
  segments: Segment[]
  /** An ISO 639 code. Undefined when there was no speech to detect it from. */
  language?: string
}

export interface EngineOptions extends ConnectOptions {
  threads: number
  signal: AbortSignal
}

export interface TranscriptionEngine {
  /** Where audio is sent. Undefined for an embedded engine, which is also not paced. */
  endpoint?: URL
  secret?: string
  /** The identity of the model's contents. */
  modelFingerprint: string
  /** The engine's revision and decoding parameters. It changes whenever the same audio could give other text. */
  decoder: string
  /** Earlier values of `decoder` whose unfinished jobs this engine may finish. Their chunks are kept. */
  earlierDecoders?: readonly string[]
  /** One call at a time. An abort rejects promptly, and the next call waits for the abandoned one to end. */
  transcribe(request: ChunkRequest, signal: AbortSignal): Promise<ChunkTranscript>
  /** Waits for a call that is still running. */
  close(): Promise<void>
}

export interface TranscriptionPlugin {
  /** May download the model, but loads it only for the first chunk that needs it. */
  open(options: EngineOptions): Promise<TranscriptionEngine>
  models?: readonly ModelSpec[]
  /** What a model in a folder of the user's needs in the cache, for `models pull`. The path is absolute. */
  folderModel?(folder: string, signal: AbortSignal): Promise<ModelSpec>
}

export interface TranscriptionEntry {
  /** The part of `engine/model` before the first slash. */
  name: string
  /** A complete `transcription.model` setting. The first engine's is the default. */
  example: string
  keyVariable?: string
  /** Serves the names under `providers` that have a `base_url` and no engine of their own. */
  custom?: boolean
  load(): Promise<TranscriptionPlugin>
}

/** The samples as a WAV file. Those of several channels are interleaved. */
export function wavOf(samples: Int16Array, channels = 1): Buffer {
  const header = Buffer.alloc(44)

  header.write('RIFF', 0)
  header.writeUInt32LE(36 + samples.byteLength, 4)
  header.write('WAVEfmt ', 8)
  header.writeUInt32LE(16, 16)
  // PCM; channels; samples and bytes a second; bytes and bits a sample.
  header.writeUInt16LE(1, 20)
  header.writeUInt16LE(channels, 22)
  header.writeUInt32LE(SAMPLE_RATE, 24)
  header.writeUInt32LE(2 * channels * SAMPLE_RATE, 28)
  header.writeUInt16LE(2 * channels, 32)
  header.writeUInt16LE(16, 34)
  header.write('data', 36)
  header.writeUInt32LE(samples.byteLength, 40)

  return Buffer.concat([header, new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength)])
}

/** The mean power of each whole frame of `frameSamples` samples. */
export function framePowers(samples: Int16Array, frameSamples: number): Float64Array {
  const powers = new Float64Array(Math.floor(samples.length / frameSamples))

  for (let frame = 0, index = 0; frame < powers.length; frame++) {
    let energy = 0
    for (const end = index + frameSamples; index < end; index++) {
      const sample = samples[index] as number
      energy += sample * sample
    }
    powers[frame] = energy / frameSamples
  }
  return powers
}

/** The file names of audio and video. */
export const RECORDING_NAME = /\.(aac|aiff?|avi|flac|m4a|m4v|mkv|mov|mp3|mp4|mpe?g|oga|ogg|ogv|opus|wav|webm|wma|wmv)$/i
