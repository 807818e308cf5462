import { createRequire } from 'node:module'
import type * as OnnxRuntime from 'onnxruntime-common'
import { DragomanError, type InstalledModel, type RuntimePackage } from '../../runtime/contracts/index.js'

export type { OnnxRuntime }

/** The last release with a build for Intel Macs. */
export const ONNX_RUNTIME_VERSION = '1.23.2'

const OWN_BINARIES = `bin/napi-v6/${process.platform}/${process.arch}/`

/** The `packages` of a model that runs on ONNX Runtime. */
export const ONNX_RUNTIME_PACKAGES: readonly RuntimePackage[] = [
  {
    name: 'onnxruntime-node',
    version: ONNX_RUNTIME_VERSION,
    integrity: 'sha512-OBTsG0W8ddBVOeVVVychpVBS87A9YV5sa2hJ6lc025T97Le+J4v++PwSC4XFs1C62SWyNdof0Mh4KvnZgtt4aw==',
    bytes: 97_134_627,
    wants: (path) => !path.startsWith('bin/') || path.startsWith(OWN_BINARIES),
  },
  {
    name: 'onnxruntime-common',
    version: ONNX_RUNTIME_VERSION,
    integrity: 'sha512-5LFsC9Dukzp2WV6kNHYLNzp8sT6V02IubLCbzw2Xd6X5GOlr65gAX6xiJwyi2URJol/s71gaQLC5F2C25AAR2w==',
    bytes: 65_554,
  },
]

/** Loads the runtime that came with a model. Its sessions block the thread they run on, so call this in a worker. */
export function loadOnnxRuntime(packages: InstalledModel['packages']): typeof OnnxRuntime {
  const folder = packages['onnxruntime-node']
  if (!folder) throw new Error('The model does not list ONNX_RUNTIME_PACKAGES')

  try {
    return createRequire(import.meta.url)(folder) as typeof OnnxRuntime
  } catch (cause) {
    const reason = String((cause as Error).message).split('\n')[0]
    throw new DragomanError('MODEL_RUNTIME_FAILED', `ONNX Runtime cannot be loaded from ${folder}: ${reason}`, {
      hint: 'It needs macOS, Linux with glibc, or Windows with the Visual C++ Redistributable, on x86-64 or arm64. If you have one of those, delete that folder and run again. Otherwise use a hosted model.',
      cause,
    })
  }
}
