import { realpathSync, statSync, writeFileSync } from 'node:fs'
import { writeAtomically } from '../runtime/core/files/atomic.js'

/** `--output` may name a file, a link to one, or something that only takes writes, such as a pipe. */
export function writeOutput(path: string, content: string): void {
  const found = statSync(path, { throwIfNoEntry: false })

  if (found && !found.isFile()) writeFileSync(path, content)
  else writeAtomically(found ? realpathSync.native(path) : path, content)
}
