import { createRequire } from 'node:module'

/** The built script of `<name>.worker.ts`, from the source and from the bundle alike. */
export function workerPath(name: string): string {
  return createRequire(import.meta.url).resolve(`#workers/${name}`)
}
