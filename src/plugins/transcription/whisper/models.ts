import { createHash } from 'node:crypto'
import { createReadStream, existsSync } from 'node:fs'
import { join } from 'node:path'
import { DragomanError, type ModelConversion, type ModelSpec } from '../../../runtime/contracts/index.js'
import { ModelProcess } from '../../embedded/model-process.js'
import { ONNX_RUNTIME_PACKAGES } from '../../embedded/onnx-runtime.js'
import { CHECKPOINT_FILES, type CheckpointFile, unusableCheckpoint } from './checkpoint.js'
import { SILERO_WHEEL } from './silero.js'
import type { WhisperTasks } from './whisper.worker.js'

/** Rename it whenever the graphs or the quantisation change. */
export const CONVERTED_FOLDER = 'onnx-int8-5'

/** OpenAI's own weights. */
export const SIZES: readonly ModelSpec[] = [
  size('tiny', 'the fastest, for clear English', '169d4a4341b33bc18d8881c4b69c2e104e1cc0af', {
    'config.json': [1983, 'ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98'],
    'generation_config.json': [3747, 'a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512'],
    'tokenizer.json': [2_480_466, '27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566'],
    'model.safetensors': [151_061_672, '7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395'],
  }),
  size('base', 'fast, for clear speech in widely spoken languages', 'e37978b90ca9030d5170a5c07aadb050351a65bb', {
    'config.json': [1983, 'a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1'],
    'generation_config.json': [3807, '444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4'],
    'tokenizer.json': [2_480_466, '27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566'],
    'model.safetensors': [290_403_936, '07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b'],
  }),
  size('small', 'better with noise, accents and other languages', '973afd24965f72e36ca33b3055d56a652f456b4d', {
    'config.json': [1967, 'e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4'],
    'generation_config.json': [3868, '71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53'],
    'tokenizer.json': [2_480_466, '27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566'],
    'model.safetensors': [966_995_080, '1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b'],
  }),
  size('large-v3-turbo', 'the most accurate, and the slowest', '41f01f3fe87f28c78e2fbf8b568835947dd65ed9', {
    'config.json': [1256, 'c5b526b3e3cd64cd8940dabb45e8ba726629e22d8ed389c29b552f9140daf04a'],
    'generation_config.json': [3772, 'cce11bfe3aaa6ae9e072ea2637caaec8795e68d9b67e655a5af16ee509681a4c'],
    'tokenizer.json': [2_710_337, '297b13372ac43916285644fb9687add3cc62ee2a1adb60da3dc25cc94c1871fd'],
    'model.safetensors': [1_617_824_864, '542566a422ae4f3fd23f1ba11add198fca01bbf82e66e6a2857b3f608b1eb9d1'],
  }),
]

/** A checkpoint of the user's. Its converted form is kept in the cache, under one hash of its files. */
export async function folderModel(folder: string, signal: AbortSignal): Promise<ModelSpec> {
  const missing = CHECKPOINT_FILES.filter((name) => !existsSync(join(folder, name)))
  if (missing.length > 0) throw unusableCheckpoint(folder, `it has no ${missing.join(', ')}`)

  const hash = createHash('sha256')
  for (const name of CHECKPOINT_FILES) {
    for await (const bytes of createReadStream(join(folder, name), { highWaterMark: 1 << 20, signal }))
      hash.update(bytes)
  }

  return {
    id: `whisper/${folder}`,
    description: `Whisper from ${folder}`,
    repository: 'folders/whisper',
    revision: hash.digest('hex'),
    files: [],
    packages: ONNX_RUNTIME_PACKAGES,
    wheels: [SILERO_WHEEL],
    conversion: conversion(folder),
  }
}

function size(
  name: string,
  character: string,
  revision: string,
  files: Record<CheckpointFile, [bytes: number, sha256: string]>,
): ModelSpec {
  return {
    id: `whisper/${name}`,
    description: `Whisper ${name}: ${character}`,
    repository: `openai/whisper-${name}`,
    revision,
    files: Object.entries(files).map(([path, [bytes, sha256]]) => ({ path, bytes, sha256 })),
    packages: ONNX_RUNTIME_PACKAGES,
    wheels: [SILERO_WHEEL],
    conversion: conversion(),
  }
}

function conversion(ownFolder?: string): ModelConversion {
  return {
    folder: CONVERTED_FOLDER,

    async run(downloaded, output, signal) {
      const worker = whisperProcess()
      await worker
        .perform('convert', { checkpoint: ownFolder ?? downloaded, output }, signal)
        .finally(() => worker.close())
    },
  }
}

export function whisperProcess(): ModelProcess<WhisperTasks> {
  const hint = 'If the machine ran out of memory, choose a smaller model. Finished chunks are kept.'

  return new ModelProcess({
    script: 'whisper',
    tasksAtOnce: 1,
    crashed: (how) => new DragomanError('ENGINE_FAILED', `Whisper stopped unexpectedly (${how}).`, { hint }),
  })
}
