import { existsSync, statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { ModelFile, ModelSpec, PythonWheel, RuntimePackage } from '../../contracts/index.js'
import { digest } from '../../core/digest.js'
import { readIfPresent } from '../../core/files/atomic.js'
import { hashFile } from '../../core/files/hash-file.js'

export type Download = ModelFile | RuntimePackage | PythonWheel

/** Where one model's parts are in the cache, and which are there. A part has its final name only once it is whole. */
export class ModelLayout {
  readonly directory: string
  readonly packagesDirectory: string

  constructor(
    readonly cache: string,
    readonly model: ModelSpec,
  ) {
    const contents = digest(model.packages.map(({ integrity }) => integrity).join())

    this.directory = join(cache, 'models', model.repository, model.revision)
    this.packagesDirectory = join(cache, 'runtimes', `${process.platform}-${process.arch}-${contents}`, 'node_modules')
  }

  pathOf(item: Download): string {
    if ('path' in item) return join(this.directory, item.path)
    if ('filename' in item)
      return join(this.cache, 'wheels', `${item.name}-${digest([item.sha256, ...item.members].join())}`)
    return join(this.packagesDirectory, item.name)
  }

  /** The downloads that are unpacked, each into a folder that models share. */
  get archives(): (RuntimePackage | PythonWheel)[] {
    return [...this.model.packages, ...(this.model.wheels ?? [])]
  }

  async missingDownloads(signal: AbortSignal): Promise<Download[]> {
    const missing: Download[] = this.archives.filter((item) => !existsSync(this.pathOf(item)))

    for (const file of this.model.files) {
      if (!(await this.#isIntact(file, signal))) missing.push(file)
    }
    return missing
  }

  needsConversion(): boolean {
    return this.model.conversion !== undefined && !existsSync(join(this.directory, this.model.conversion.folder))
  }

  /** Notes that the file, as it is now, has the right hash, which spares later runs from reading it all. */
  async markVerified(file: ModelFile): Promise<void> {
    // A read-only cache still works without the note.
    await writeFile(this.#notePath(file), this.#note(file)).catch(() => {})
  }

  async #isIntact(file: ModelFile, signal: AbortSignal): Promise<boolean> {
    const path = this.pathOf(file)

    if (statSync(path, { throwIfNoEntry: false })?.size !== file.bytes) return false
    if (readIfPresent(this.#notePath(file))?.toString() === this.#note(file)) return true
    if (!(await hasRightHash(path, file, signal))) return false

    await this.markVerified(file)
    return true
  }

  #notePath(file: ModelFile): string {
    return `${this.pathOf(file)}.verified`
  }

  #note(file: ModelFile): string {
    return `${file.sha256} ${statSync(this.pathOf(file)).mtimeMs}\n`
  }
}

export async function hasRightHash(path: string, item: Download, signal: AbortSignal): Promise<boolean> {
  if ('sha256' in item) return (await hashFile(path, 'sha256', signal)).toString('hex') === item.sha256
  return `sha512-${(await hashFile(path, 'sha512', signal)).toString('base64')}` === item.integrity
}
