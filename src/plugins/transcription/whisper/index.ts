import { statSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import {
  type EngineOptions,
  type TranscriptionEngine,
  type TranscriptionPlugin,
  UsageError,
} from '../../../runtime/contracts/index.js'
import { ONNX_RUNTIME_VERSION } from '../../embedded/onnx-runtime.js'
import { CONVERTED_FOLDER, folderModel, SIZES, whisperProcess } from './models.js'

/** Raise it with any change that could turn the same audio into other text. */
const REVISION = 2

/** Those of earlier releases. Their chunks are as good a start for a job as they ever were. */
const EARLIER_DECODERS = ['whisper 1, greedy, onnx-int8-2, onnxruntime 1.23.2']

export const whisper: TranscriptionPlugin = { open, models: SIZES, folderModel }

async function open({ model: name, models, threads, signal }: EngineOptions): Promise<TranscriptionEngine> {
  const size = SIZES.find(({ id }) => id === `whisper/${name.toLowerCase()}`)
  const spec = size ?? (await folderModel(folderNamed(name), signal))
  const { directory, fingerprint, packages } = await models.ensure(spec, signal)

  const checkpoint = size ? directory : resolve(name)
  const model = { checkpoint, converted: join(directory, CONVERTED_FOLDER), packages, threads }
  const worker = whisperProcess()

  return {
    modelFingerprint: size ? fingerprint : spec.revision,
    decoder: `whisper ${REVISION}, greedy, ${CONVERTED_FOLDER}, onnxruntime ${ONNX_RUNTIME_VERSION}`,
    earlierDecoders: EARLIER_DECODERS,
    transcribe: (request, signal) => worker.perform('transcribe', { model, request }, signal),
    close: () => worker.close(),
  }
}

/** The runtime has made a relative folder absolute. */
function folderNamed(name: string): string {
  if (isAbsolute(name) && statSync(name, { throwIfNoEntry: false })?.isDirectory()) return resolve(name)

  throw new UsageError('MODEL_UNSUPPORTED', `"${name}" is neither a size of Whisper nor a folder.`, {
    hint: `Choose from ${SIZES.map(({ id }) => id).join(', ')}, or name a folder as in whisper/./my-model.`,
  })
}
