import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isInGit, queryGit } from '../../core/files/listing.js'
import type { Workspace } from '../../core/workspace.js'
import { archivePath } from '../locks/archive.js'
import type { Target } from './target.js'

/**
 * Leaves out, by name, the targets whose output or archive git tracks and has not checked out: in a sparse checkout, or
 * in a submodule. Such a file is not missing, and a new one would replace it.
 */
export async function checkedOutTargets(workspace: Workspace, targets: Target[]): Promise<Target[]> {
  const { root, reporter } = workspace
  if (targets.length === 0 || !isInGit(root)) return targets

  const isAbsent = (path: string): boolean => !existsSync(join(root, path))
  // Git is asked only if the answer can matter, which it cannot in most runs.
  if (!targets.some(({ output, lock }) => isAbsent(output) || isAbsent(lock))) return targets

  const { childEnvironment } = await workspace.secrets()
  const listing = queryGit(root, childEnvironment, ['ls-files', '-z', '-t', '--stage'])?.toString() ?? ''
  const skipped = new Set<string>()
  const submodules: string[] = []

  for (const [, tag, mode, path = ''] of listing.matchAll(/(\S) (\d+) \w+ \d\t([^\0]+)\0/g)) {
    if (mode === '160000' && isAbsent(`${path}/.git`)) submodules.push(`${path}/`)
    else if (tag === 'S') skipped.add(path)
  }

  const isElsewhere = (path: string): boolean =>
    (skipped.has(path) || submodules.some((folder) => path.startsWith(folder))) && isAbsent(path)

  return targets.filter((target) => {
    const path = [target.output, archivePath(target)].find(isElsewhere)
    if (path)
      reporter.warn(
        `${target.output} is passed over: git tracks ${path === target.output ? 'it' : path}, and it is not checked out.`,
      )
    return path === undefined
  })
}
