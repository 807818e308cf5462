import { resolve } from 'node:path'
import envPaths from 'env-paths'
import { DragomanError, type InstalledModel, type ModelSpec, type ModelStore } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import { fingerprint } from '../../core/digest.js'
import type { Workspace } from '../../core/workspace.js'
import { ModelLayout } from './layout.js'

export type StoreContext = Pick<Workspace, 'cwd' | 'env' | 'reporter' | 'clock'>

export function cacheDirectory({ cwd, env }: Pick<StoreContext, 'cwd' | 'env'>): string {
  return resolve(cwd, env.DRAGOMAN_CACHE_DIR || envPaths('dragoman', { suffix: '' }).cache)
}

/** The models in the user's cache folder. Work that nobody is watching, such as recovery, turns `download` off. */
export function openModelStore(context: StoreContext, { download = true } = {}): ModelStore {
  return {
    async ensure(model: ModelSpec, signal: AbortSignal): Promise<InstalledModel> {
      const layout = new ModelLayout(cacheDirectory(context), model)
      const missing = await layout.missingDownloads(signal)

      if (missing.length > 0 && !download) {
        const size = megabytes(sum(missing, (item) => item.bytes))
        throw new DragomanError('MODEL_NOT_DOWNLOADED', `The model ${model.id} needs a download of ${size}.`, {
          hint: `Run \`dragoman models pull ${model.id}\`.`,
        })
      }
      if (missing.length > 0 || layout.needsConversion()) {
        const { install } = await import('./install.js')
        await install(context, layout, signal)
      }

      return {
        directory: layout.directory,
        fingerprint: fingerprint(model.files.map(({ path, sha256 }) => [path, sha256])),
        packages: Object.fromEntries(layout.archives.map((item) => [item.name, layout.pathOf(item)])),
      }
    },
  }
}

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 1e6)} MB`
}
