import type { Environment } from '../contracts/index.js'
import { writeAtomically } from '../files/atomic.js'
import { resolveInside } from '../files/inside.js'
import { readTextBytes } from '../files/text.js'
import { findDeletedLocks } from './deleted-locks.js'
import type { Destination } from './destination.js'

/** `env` is for git. */
export function workingTree(root: string, env: Environment): Destination {
  let deletedLocks: Map<string, Buffer> | undefined

  return {
    read: (path) => readTextBytes(resolveInside(root, path)),

    readDeletedLock(path) {
      deletedLocks ??= findDeletedLocks(root, env)
      return deletedLocks.get(path)
    },

    // Whichever write a crash follows, the lock on disk has a true line for every text in the output.
    save({ output, lock }) {
      const lockFile = resolveInside(root, lock.path)
      if (output) {
        writeAtomically(lockFile, lock.interim)
        writeAtomically(resolveInside(root, output.path), output.bytes)
      }
      writeAtomically(lockFile, lock.text)
    },

    finish: async () => undefined,
  }
}
