import { isAbsolute } from 'node:path'

/** Whether a model's name is a path: an absolute one, or one that begins with `./` or `../`. */
export function isModelFolder(name: string): boolean {
  return /^\.\.?([\\/]|$)/.test(name) || isAbsolute(name)
}
