import { existsSync } from 'node:fs'
import type { Environment } from '../../contracts/index.js'
import { writeInBackground } from '../../core/files/atomic.js'
import { locatorInside, resolveInside } from '../../core/files/inside.js'
import { readLocated } from '../../core/files/text.js'
import { findDeletedLocks } from '../locks/deleted-locks.js'
import type { Destination } from './destination.js'

/** `env` is for git. */
export function workingTree(root: string, env: Environment): Destination {
  const locate = locatorInside(root)
  let deletedLocks: Map<string, Buffer> | undefined

  return {
    read: (path) => readLocated(locate(path)),

    readDeletedLock(path) {
      deletedLocks ??= findDeletedLocks(root, env)
      return deletedLocks.get(path)
    },

    // Whichever write a crash follows, the lock on disk has a true line for every text in the output.
    async save({ output, lock }, assertUnchanged) {
      const lockFile = resolveInside(root, lock.path)
      if (!output) return writeInBackground(lockFile, lock.text)

      const outputFile = resolveInside(root, output.path)
      const hasOldText = existsSync(outputFile)

      await writeInBackground(lockFile, hasOldText ? lock.interim : lock.text)
      await writeInBackground(outputFile, output.bytes, assertUnchanged)
      if (hasOldText) await writeInBackground(lockFile, lock.text)
    },

    finish: async () => undefined,
  }
}
