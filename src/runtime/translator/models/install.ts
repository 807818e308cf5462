import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { unzipSync } from 'fflate'
import { extract } from 'tar'
import type { Environment, ModelSpec, PythonWheel, RuntimePackage } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import { tryFileLock } from '../../core/files/file-lock.js'
import { renameInBackground } from '../../core/files/rename.js'
import { waitFor } from '../../core/wait.js'
import { Downloader } from './download.js'
import type { Download, ModelLayout } from './layout.js'
import { megabytes, type StoreContext } from './model-store.js'
import { wheelSource } from './python-index.js'
import { hubSource, registrySource, type Source } from './sources.js'

/** Downloads and converts what the cache lacks. Processes take turns, and one that is killed leaves its part to the next. */
export async function install(context: StoreContext, layout: ModelLayout, signal: AbortSignal): Promise<void> {
  const { conversion, id } = layout.model
  await mkdir(layout.directory, { recursive: true })
  const lock = await waitFor(() => tryFileLock(join(layout.cache, 'download.lock')), {
    clock: context.clock,
    signal,
    onWait: () => context.reporter.info(`Waiting for another download into ${layout.cache}.`),
  })

  try {
    const missing = await layout.missingDownloads(signal)
    if (missing.length > 0) await downloadAll(context, layout, missing, signal)

    if (conversion && layout.needsConversion()) {
      context.reporter.info(`Preparing ${id} for its first use.`)
      await buildFolder(join(layout.directory, conversion.folder), signal, (output) =>
        conversion.run(layout.directory, output, signal),
      )
    }
  } finally {
    lock.release()
  }
}

async function downloadAll(
  { env, clock, reporter }: StoreContext,
  layout: ModelLayout,
  items: Download[],
  signal: AbortSignal,
): Promise<void> {
  const { model } = layout
  const total = sum(items, (item) => item.bytes)
  await using downloader = new Downloader(env, clock, signal)
  let finished = 0

  const onProgress = (bytes: number): void =>
    reporter.progress({ label: `Downloading ${model.id}`, done: finished + bytes, total, unit: 'bytes' })
  reporter.info(`The model ${model.id} needs a download of ${megabytes(total)}, kept in ${layout.cache}.`)

  for (const item of items) {
    const target = layout.pathOf(item)
    const path = `${target}.part`
    const source = await sourceOf(item, model, env, downloader)

    await mkdir(dirname(target), { recursive: true })
    await downloader.download({ item, source, path, onProgress })

    if ('path' in item) {
      await renameInBackground(path, target, signal)
      await layout.markVerified(item)
    } else {
      await buildFolder(target, signal, (output) =>
        'filename' in item ? unpackWheel(item, path, output) : unpackTarball(item, path, output),
      )
      await rm(path)
    }
    finished += item.bytes
  }
}

async function sourceOf(item: Download, model: ModelSpec, env: Environment, downloader: Downloader): Promise<Source> {
  if ('path' in item) return hubSource(env, model, item)
  return 'filename' in item ? wheelSource(env, item, downloader) : registrySource(env, item)
}

/** The folder gets its name only once it is complete. */
async function buildFolder(
  target: string,
  signal: AbortSignal,
  fill: (output: string) => Promise<void>,
): Promise<void> {
  const output = `${target}.incomplete`
  await rm(output, { recursive: true, force: true })
  await mkdir(output)

  await fill(output)
  await renameInBackground(output, target, signal)
}

function unpackTarball({ wants }: RuntimePackage, tarball: string, output: string): Promise<void> {
  const filter = (path: string): boolean => wants?.(path.slice(path.indexOf('/') + 1)) ?? true
  return extract({ file: tarball, cwd: output, strip: 1, strict: true, preserveOwner: false, filter })
}

async function unpackWheel({ members }: PythonWheel, wheel: string, output: string): Promise<void> {
  const files = unzipSync(await readFile(wheel), { filter: ({ name }) => members.includes(name) })

  for (const [name, bytes] of Object.entries(files)) {
    await mkdir(dirname(join(output, name)), { recursive: true })
    await writeFile(join(output, name), bytes, { flush: true })
  }
}
