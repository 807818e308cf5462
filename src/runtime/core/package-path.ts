import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** A path inside Dragoman's own package, from the source and from the bundle alike. */
export function packagePath(...segments: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('dragoman/package.json')), ...segments)
}
