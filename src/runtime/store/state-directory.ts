import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Makes the state folder, private and invisible to git. */
export function ensureStateDirectory(directory: string): void {
  const ignoreFile = join(directory, '.gitignore')
  if (existsSync(ignoreFile)) return

  mkdirSync(directory, { recursive: true })
  chmodSync(directory, 0o700)
  writeFileSync(ignoreFile, '*\n')
}
