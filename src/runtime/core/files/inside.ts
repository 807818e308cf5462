import { lstatSync, realpathSync, type Stats, statSync } from 'node:fs'
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path'
import { UsageError } from '../../contracts/index.js'
import { getOrCreate } from '../collections.js'

const LEADS_OUT = /\0|(^|[\\/])(\.\.|\.git)([\\/]|$)/i

/** A path relative to the project, with forward slashes, as results and lockfile names spell it. */
export function projectPath(root: string, absolute: string): string {
  return relative(root, absolute).split(sep).join('/')
}

/** Whether a relative path, taken at its word, stays in the project and out of git's own folder. */
export function staysInside(path: string): boolean {
  return !isAbsolute(path) && !LEADS_OUT.test(path)
}

/** The real location of a project path, which need not exist. Throws if a link leads it out of the project. */
export function resolveInside(root: string, path: string): string {
  const real = realLocationInside(root, path)

  if (real === undefined) {
    throw new UsageError('PATH_OUTSIDE_PROJECT', 'The path leads out of the project or into .git.', {
      file: path,
      hint: 'Use a path inside the project, with no ".." and no link that points elsewhere.',
    })
  }
  return real
}

export interface Located {
  real: string
  /** Undefined when nothing is there. */
  stats: Stats | undefined
}

/** `resolveInside` for a pass over many files: it resolves each folder once, so a write must still ask afresh. */
export function locatorInside(root: string): (path: string) => Located {
  const folders = new Map<string, string | undefined>()
  const realFolder = (folder: string): string | undefined =>
    getOrCreate(folders, folder, () => realLocationInside(root, folder))

  return (path) => {
    const nameStart = path.lastIndexOf('/') + 1
    const folder = staysInside(path) ? realFolder(path.slice(0, nameStart) || '.') : undefined

    if (folder !== undefined) {
      const real = folder + sep + path.slice(nameStart)
      const stats = lstatSync(real, { throwIfNoEntry: false })
      if (!stats?.isSymbolicLink()) return { real, stats }
    }

    const real = resolveInside(root, path)
    return { real, stats: statSync(real, { throwIfNoEntry: false }) }
  }
}

function realLocationInside(root: string, path: string): string | undefined {
  const real = staysInside(path) ? realLocation(resolve(root, path)) : undefined
  return real !== undefined && staysInside(relative(root, real)) ? real : undefined
}

/** Undefined when a link on the way points nowhere. */
function realLocation(path: string): string | undefined {
  let existing = path
  while (!lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing)

  try {
    return realpathSync.native(existing) + path.slice(existing.length)
  } catch {
    return undefined
  }
}
