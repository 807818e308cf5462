import { DragomanError, type ModelSpec } from '../../../runtime/contracts/index.js'
import { ModelProcess } from '../../embedded/model-process.js'
import { ONNX_RUNTIME_PACKAGES } from '../../embedded/onnx-runtime.js'
import type { T5Tasks } from './local-engine.worker.js'
import { FILES, type T5Shape } from './t5/files.js'

export interface LocalModel extends ModelSpec {
  shape: T5Shape
}

const TOKENIZER = {
  path: FILES.tokenizer,
  bytes: 1_389_353,
  sha256: 'd2acde0d8d71dd30a711834b07781b9c89feaac33fd332f60507699282740066',
}

export const MODELS: readonly LocalModel[] = [
  t5({
    id: 'local',
    description: 'T5 small: English to German, French and Romanian',
    repository: 'google-t5/t5-small',
    revision: 'df1b051c49625cf57a3d0d8d3863ed4d13564fe4',
    weights: { bytes: 242_043_056, sha256: 'bd944e5f1b3ad9b70dd9d00010a517059e19265671076b8b0a4a58d9491842bc' },
    shape: { layers: 6, heads: 8 },
  }),
  t5({
    id: 'local/t5-base',
    description: 'T5 base: the same languages, a little better and much slower',
    repository: 'google-t5/t5-base',
    revision: 'a9723ea7f1b39c1eae772870f3b547bf6ef7e6c1',
    weights: { bytes: 891_646_390, sha256: 'a90903540cc02cbeb7ff9f823f1a80eb778c7e22426a0e620b01c77a5ec8f5b4' },
    shape: { layers: 12, heads: 12 },
  }),
]

type T5Description = Omit<LocalModel, 'files' | 'packages'> & { weights: { bytes: number; sha256: string } }

function t5({ weights, ...model }: T5Description): LocalModel {
  return {
    ...model,
    files: [TOKENIZER, { path: FILES.safetensors, ...weights }],
    packages: ONNX_RUNTIME_PACKAGES,
    conversion: {
      folder: FILES.converted,

      async run(source, output, signal) {
        const worker = t5Process()
        await worker.perform('convert', { source, output, shape: model.shape }, signal).finally(() => worker.close())
      },
    },
  }
}

export function t5Process(): ModelProcess<T5Tasks> {
  const hint = 'It may have run out of memory. Finished work is saved: run the command again.'

  return new ModelProcess({
    script: 'local-engine',
    // The process decodes the sentences of all its requests together.
    tasksAtOnce: Infinity,
    crashed: (how) => new DragomanError('MODEL_FAILED', `The embedded model's process ended (${how}).`, { hint }),
  })
}
