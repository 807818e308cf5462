import { lstatSync, realpathSync } from 'node:fs'
import { dirname, isAbsolute, join, relative, sep } from 'node:path'
import { UsageError } from '../contracts/index.js'

/** A path relative to the project, with forward slashes, as results and lockfile names spell it. */
export function projectPath(root: string, absolute: string): string {
  return relative(root, absolute).split(sep).join('/')
}

/** Whether a relative path, taken at its word, stays in the project and out of git's own folder. */
export function staysInside(path: string): boolean {
  return (
    !isAbsolute(path) &&
    !path.includes('\0') &&
    !path.split(/[\\/]/).some((segment) => segment === '..' || /^\.git$/i.test(segment))
  )
}

/** The real location of a project path, which need not exist. Throws if a link leads it out of the project. */
export function resolveInside(root: string, path: string): string {
  const real = staysInside(path) ? realLocation(join(root, path)) : undefined

  if (real === undefined || !staysInside(relative(root, real))) {
    throw new UsageError('PATH_OUTSIDE_PROJECT', 'The path leads out of the project or into .git.', {
      file: path,
      hint: 'Use a path inside the project, with no ".." and no link that points elsewhere.',
    })
  }
  return real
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
