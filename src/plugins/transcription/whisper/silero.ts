// Silero VAD, a small network that tells speech from all other sound.
import { join } from 'node:path'
import type { InstalledModel, PythonWheel } from '../../../runtime/contracts/index.js'
import type { OnnxRuntime } from '../../embedded/onnx-runtime.js'

/** This export of the model takes many windows in one call. */
const MODEL_FILE = 'silero_vad/data/silero_vad_16k_sequence.onnx'

export const SILERO_WHEEL: PythonWheel = {
  name: 'silero-vad',
  filename: 'silero_vad-6.3-py3-none-any.whl',
  bytes: 7_169_709,
  sha256: '4ac390372ab796e13051684f3f61bb87e2ee49ed947626285f4d55a19e6a3b90',
  members: [MODEL_FILE, 'silero_vad-6.3.dist-info/licenses/LICENSE'],
}

/** The samples that get one probability: 32 ms. */
export const WINDOW_SAMPLES = 512

/** Each window is given with this many samples of the one before. */
const CONTEXT_SAMPLES = 64
const STATE_WIDTH = 128

/** The probability of speech in each window of samples from -1 to 1. */
export type SpeechDetector = (samples: Float32Array) => Promise<Float32Array>

export async function loadSpeechDetector(
  { InferenceSession, Tensor }: typeof OnnxRuntime,
  packages: InstalledModel['packages'],
): Promise<SpeechDetector> {
  const path = join(packages[SILERO_WHEEL.name] ?? '', MODEL_FILE)
  const session = await InferenceSession.create(path, { intraOpNumThreads: 1, logSeverityLevel: 4 })
  const blankState = new Tensor(new Float32Array(STATE_WIDTH), [1, 1, STATE_WIDTH])

  return async (samples) => {
    const windows = Math.ceil(samples.length / WINDOW_SAMPLES)
    const width = CONTEXT_SAMPLES + WINDOW_SAMPLES
    const rows = new Float32Array(windows * width)

    for (let window = 0; window < windows; window++) {
      const start = window * WINDOW_SAMPLES
      const context = Math.min(start, CONTEXT_SAMPLES)
      rows.set(samples.subarray(start - context, start + WINDOW_SAMPLES), window * width + CONTEXT_SAMPLES - context)
    }

    const outputs = await session.run({ input: new Tensor(rows, [windows, width]), h: blankState, c: blankState })
    return outputs.speech_probs?.data as Float32Array
  }
}
