import { type Dirent, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { getOrCreate, groupBy } from '../core/collections.js'
import { projectPath, resolveInside, staysInside } from '../core/files/inside.js'

export type Locator = (path: string) => string

/** Turns a path in the project into one in the repository, past any links. Each folder is looked at once. */
export function locatorFor(root: string, prefix: string): Locator {
  const resolve: Locator = (path) => prefix + projectPath(root, resolveInside(root, path))
  const folders = new Map<string, Folder>()
  const known = new Map<string, string>()

  function folderAt(path: string): Folder {
    return getOrCreate(folders, path, () => {
      const [above, name] = splitPath(path)
      const parent = path === '' ? undefined : folderAt(above)
      const located = parent ? locate(path).replace(/(?<=[^/])$/, '/') : prefix
      const exists = !parent || parent.entries.has(name.toLowerCase())

      return { located, entries: exists ? entriesIn(join(root, path)) : new Map() }
    })
  }

  function locate(path: string): string {
    return getOrCreate(known, path, () => {
      if (!staysInside(path)) return resolve(path)

      const [above, name] = splitPath(path)
      const { located, entries } = folderAt(above)
      // On some file systems, a name in another case is the same file.
      const isPlain = entries.get(name.toLowerCase())?.every((entry) => entry.name === name && !entry.isSymbolicLink())
      return isPlain === false || name === '' || name === '.' ? resolve(path) : located + name
    })
  }
  return locate
}

interface Folder {
  /** Its place in the repository: empty, or ending in a slash. */
  located: string
  /** By name in lower case. */
  entries: ReadonlyMap<string, Dirent[]>
}

function splitPath(path: string): [folder: string, name: string] {
  const slash = path.lastIndexOf('/')
  return [path.slice(0, Math.max(0, slash)), path.slice(slash + 1)]
}

function entriesIn(folder: string): Folder['entries'] {
  const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory()
  return groupBy(isFolder ? readdirSync(folder, { withFileTypes: true }) : [], ({ name }) => name.toLowerCase())
}
