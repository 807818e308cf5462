import type { Environment } from '../../contracts/index.js'
import { replaceOrRemove, writeAtomically, writeInBackground } from '../../core/files/atomic.js'
import { locatorInside, resolveInside } from '../../core/files/inside.js'
import { readLocated } from '../../core/files/text.js'
import { findDeletedLocks } from '../locks/deleted-locks.js'
import { committedSourceReader, readEarlierVersions } from '../locks/earlier-versions.js'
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

    readDeletedLock(path) {
      deletedLocks ??= findDeletedLocks(root, env)
      return deletedLocks.get(path)
    },

    // Whichever write a crash follows, a person's text is in the output or the archive, and the lock on disk has a
    // true line for every text in the output.
    async save({ archive, output, lock, localeList }, assertUnchanged) {
      const lockFile = resolveInside(root, lock.path)
      const outputFile = output && resolveInside(root, output.path)
      // First, since only a run that finds no output adds to it.
      if (localeList) writeAtomically(resolveInside(root, localeList.path), localeList.bytes)
      if (archive) await writeInBackground(resolveInside(root, archive.path), archive.bytes)

      if (outputFile) {
        await writeInBackground(lockFile, lock.interim)
        await writeInBackground(outputFile, output.bytes, assertUnchanged)
      }
      await writeInBackground(lockFile, lock.text)
    },

    remove: (path) => replaceOrRemove(resolveInside(root, path), undefined),
    finish: async () => undefined,
  }
}
