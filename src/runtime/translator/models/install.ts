import { mkdir, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type Sqlite from 'better-sqlite3'
import { extract } from 'tar'
import type { RuntimePackage } from '../../contracts/index.js'
import { sum } from '../../core/collections.js'
import { renameInBackground } from '../../core/files/rename.js'
import { openSqlite } from '../../core/store/sqlite/driver.js'
import { Downloader } from './download.js'
import type { Download, ModelLayout } from './layout.js'
import { megabytes, type StoreContext } from './model-store.js'
import { hubSource, registrySource } from './sources.js'

const LOCK_POLL_MS = 200

/** Downloads and converts what the cache lacks. Processes take turns, and one that is killed leaves its part to the next. */
export async function install(context: StoreContext, layout: ModelLayout, signal: AbortSignal): Promise<void> {
  const { conversion, id } = layout.model
  await mkdir(layout.directory, { recursive: true })
  const lock = await lockCache(context, layout.cache, signal)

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
    lock.close()
  }
}

/** Borrows SQLite's file lock, because the system frees it the moment its holder dies. */
async function lockCache(
  { clock, reporter }: StoreContext,
  cache: string,
  signal: AbortSignal,
): Promise<Sqlite.Database> {
  const lock = openSqlite(join(cache, 'download.lock'), { timeout: 0 })

  try {
    for (let tries = 0; !tryToLock(lock); tries++) {
      if (tries === 0) reporter.info(`Waiting for another download into ${cache}.`)
      await clock.sleep(LOCK_POLL_MS, signal)
    }
    return lock
  } catch (error) {
    lock.close()
    throw error
  }
}

function tryToLock(lock: Sqlite.Database): boolean {
  try {
    lock.exec('BEGIN IMMEDIATE')
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'SQLITE_BUSY') return false
    throw error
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
  const downloader = new Downloader(env, clock, signal)
  let finished = 0

  const onProgress = (bytes: number): void =>
    reporter.progress({ label: `Downloading ${model.id}`, done: finished + bytes, total, unit: 'bytes' })
  reporter.info(`The model ${model.id} needs a download of ${megabytes(total)}, kept in ${layout.cache}.`)

  try {
    for (const item of items) {
      const target = layout.pathOf(item)
      const path = `${target}.part`
      const source = 'path' in item ? hubSource(env, model, item) : registrySource(env, item)

      await mkdir(dirname(target), { recursive: true })
      await downloader.download({ item, source, path, onProgress })

      if ('path' in item) {
        await renameInBackground(path, target, signal)
        await layout.markVerified(item)
      } else {
        await buildFolder(target, signal, (output) => unpack(item, path, output))
        await rm(path)
      }
      finished += item.bytes
    }
  } finally {
    await downloader.close()
  }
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

function unpack({ wants }: RuntimePackage, tarball: string, output: string): Promise<void> {
  const filter = (path: string): boolean => wants?.(path.slice(path.indexOf('/') + 1)) ?? true
  return extract({ file: tarball, cwd: output, strip: 1, strict: true, preserveOwner: false, filter })
}
