import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

let packageFolder: string | undefined

/** A path inside Dragoman's own package, from the source and from the bundle alike. */
export function packagePath(...segments: string[]): string {
  packageFolder ??= dirname(createRequire(import.meta.url).resolve('dragoman/package.json'))
  return join(packageFolder, ...segments)
}
