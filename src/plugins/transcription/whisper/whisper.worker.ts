// The process that converts and runs Whisper.
import type { ChunkRequest, ChunkTranscript, InstalledModel } from '../../../runtime/contracts/index.js'
import { convertModel } from '../../embedded/convert.js'
import { serveTasks } from '../../embedded/model-process.js'
import { loadOnnxRuntime } from '../../embedded/onnx-runtime.js'
import { MalformedWeights } from '../../embedded/safetensors.js'
import { readAlignmentHeads, readDimensions, unusableCheckpoint } from './checkpoint.js'
import { buildDecoder, buildEncoder } from './network/architecture.js'
import { loadNetwork } from './network/network.js'
import type { Model } from './reading.js'
import { recognise } from './recogniser.js'
import { loadSpeechDetector } from './silero.js'
import { loadSpellings, readSpellings, saveSpellings } from './spellings.js'
import { readVocabulary } from './vocabulary.js'

interface ModelLocation {
  checkpoint: string
  converted: string
  packages: InstalledModel['packages']
  threads: number
}

const LAYERS_OF_SMALL = 12

let loaded: Model | undefined

async function transcribe({
  model,
  request,
}: {
  model: ModelLocation
  request: ChunkRequest
}): Promise<ChunkTranscript> {
  loaded ??= await load(model)
  return recognise(loaded, request)
}

function convert({ checkpoint, output }: { checkpoint: string; output: string }): void {
  const dimensions = readDimensions(checkpoint)
  const spellings = readSpellings(checkpoint)
  // A folder with a bad vocabulary is refused now, rather than at the first chunk.
  readVocabulary(checkpoint, spellings)
  saveSpellings(output, spellings)

  try {
    convertModel(checkpoint, output, (published, { encoder, decoder }) => {
      buildEncoder(encoder, published, dimensions)
      buildDecoder(decoder, published, dimensions, readAlignmentHeads(checkpoint, dimensions))
    })
  } catch (error) {
    throw error instanceof MalformedWeights ? unusableCheckpoint(checkpoint, error.message) : error
  }
}

async function load({ checkpoint, converted, packages, threads }: ModelLocation): Promise<Model> {
  const runtime = loadOnnxRuntime(packages)
  const dimensions = readDimensions(checkpoint)

  return {
    detector: await loadSpeechDetector(runtime, packages),
    network: await loadNetwork(runtime, converted, dimensions, threads),
    vocabulary: readVocabulary(checkpoint, loadSpellings(converted)),
    takesShortWindows: dimensions.encoderLayers <= LAYERS_OF_SMALL,
  }
}

const tasks = { convert, transcribe }
export type WhisperTasks = typeof tasks

serveTasks(tasks)
