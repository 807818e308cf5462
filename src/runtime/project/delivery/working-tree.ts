import { existsSync } from 'node:fs'
import type { Environment } from '../../contracts/index.js'
import {
  discardStaged,
  isStaged,
  moveStaged,
  replaceInBackground,
  replaceOrRemove,
  stage,
  writeAtomically,
  writeInBackground,
} from '../../core/files/atomic.js'
import { locatorInside, resolveInside } from '../../core/files/inside.js'
import { readLocated } from '../../core/files/text.js'
import { findDeletedLocks } from '../locks/deleted-locks.js'
import { committedSourceReader, readEarlierVersions } from '../locks/earlier-versions.js'
import { isPersons, salvageLock } from '../locks/lockfile.js'
import { filesBelow } from '../targets/neighbours.js'
import type { Destination } from './destination.js'

/** `env` is for git. */
export function workingTree(root: string, env: Environment): Destination {
  const locate = locatorInside(root)
  let deletedLocks: Map<string, Buffer> | undefined

  return {
    read: (path) => readLocated(locate(path)),
    list: (folder) => filesBelow(root, folder),
    readEarlier: (path) => readEarlierVersions(root, env, path),
    readCommittedSource: committedSourceReader(root, env),

    isStaged: (path) => isStaged(locate(path).real),

    readDeletedLock(path) {
      deletedLocks ??= findDeletedLocks(root, env)
      return deletedLocks.get(path)
    },

    // Whichever write a crash follows, a person's text is in the output or the archive, and the lock on disk has a
    // true line for every text in the output.
    async save(delivery, assertUnchanged) {
      const { output, lock, localeList, otherLocales = [] } = delivery
      const records = [delivery, ...otherLocales]
      const lockFile = resolveInside(root, lock.path)
      const outputFile = output && resolveInside(root, output.path)
      // First, since only a run that finds no output adds to it.
      if (localeList) writeAtomically(resolveInside(root, localeList.path), localeList.bytes)
      for (const { archive } of records)
        if (archive) await writeInBackground(resolveInside(root, archive.path), archive.bytes)

      if (!outputFile) return writeInBackground(lockFile, lock.text)
      // Should the staged file be lost, its texts would count as deleted. That must not happen to a person's.
      if (!existsSync(lockFile) && !existsSync(outputFile) && !salvageLock(lock.text).some(isPersons))
        return saveFirst(
          { path: outputFile, bytes: output.bytes },
          { path: lockFile, text: lock.text },
          assertUnchanged,
        )

      for (const { lock: own } of records) await writeInBackground(resolveInside(root, own.path), own.interim)
      discardStaged(outputFile)
      await writeInBackground(outputFile, output.bytes, assertUnchanged)
      for (const { lock: own } of records) await replaceInBackground(resolveInside(root, own.path), own.text)
    },

    remove: (path) => replaceOrRemove(resolveInside(root, path), undefined),
    finish: async () => undefined,
  }
}

/** Needs no interim lockfile: for as long as the output is only staged, the lock's lines count as pending. */
async function saveFirst(
  output: { path: string; bytes: Buffer },
  lock: { path: string; text: string },
  assertUnchanged: () => void,
): Promise<void> {
  try {
    await stage(output.path, output.bytes)
    await writeInBackground(lock.path, lock.text)
    moveStaged(output.path, assertUnchanged)
  } catch (error) {
    replaceOrRemove(lock.path, undefined)
    discardStaged(output.path)
    throw error
  }
}
