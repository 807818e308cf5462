// The process that `WorkerProcess` starts. It does one task at a time, and ends when its parent does.
import { DragomanError } from '../../../runtime/contracts/index.js'
import { loadOnnxRuntime } from '../../embedded/onnx-runtime.js'
import { readDimensions, unusableCheckpoint } from './checkpoint.js'
import { convertCheckpoint } from './network/convert.js'
import { loadNetwork } from './network/network.js'
import { MalformedWeights } from './network/safetensors.js'
import type { Model } from './reading.js'
import { recognise } from './recogniser.js'
import { readVocabulary } from './vocabulary.js'
import type { ModelLocation, Reply, WorkerFailure, WorkerTask } from './worker-process.js'

const LAYERS_OF_SMALL = 12

let model: Model | undefined

async function perform(task: WorkerTask): Promise<Reply> {
  if (task.kind === 'convert') {
    convert(task.checkpoint, task.output)
    return { result: undefined }
  }

  model ??= await load(task.model)
  return { result: await recognise(model, task.request) }
}

function convert(checkpoint: string, output: string): void {
  const dimensions = readDimensions(checkpoint)
  // A folder with a bad vocabulary is refused now, rather than at the first chunk.
  readVocabulary(checkpoint)

  try {
    convertCheckpoint(checkpoint, dimensions, output)
  } catch (error) {
    throw error instanceof MalformedWeights ? unusableCheckpoint(checkpoint, error.message) : error
  }
}

async function load({ checkpoint, converted, packages, threads }: ModelLocation): Promise<Model> {
  const runtime = loadOnnxRuntime(packages)
  const dimensions = readDimensions(checkpoint)

  const network = await loadNetwork(runtime, converted, dimensions, threads).catch((error: Error) => {
    throw new DragomanError('MODEL_CORRUPT', `The Whisper model cannot be loaded: ${error.message}`, {
      hint: `Delete ${converted} and run again, to have it prepared afresh.`,
    })
  })
  return {
    network,
    vocabulary: readVocabulary(checkpoint),
    takesShortWindows: dimensions.encoderLayers <= LAYERS_OF_SMALL,
  }
}

function describe(error: NodeJS.ErrnoException): WorkerFailure {
  const { code, message } = error
  return error instanceof DragomanError ? { code, message, hint: error.hint, exit: error.exit } : { code, message }
}

// Ctrl-C reaches the whole process group, but what it means is for the parent to decide.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {})

process.on('disconnect', () => process.exit())
process.on('message', async (task: WorkerTask) => {
  process.send?.(await perform(task).catch((error) => ({ failure: describe(error) })))
})
