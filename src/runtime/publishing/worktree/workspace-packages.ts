import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { join, posix } from 'node:path'
import { projectPath, staysInside } from '../../core/files/inside.js'

/** The links that a package manager has made from a `node_modules` to folders of the repository. Paths are from `top`. */
export function workspacePackagesIn(top: string, folder: string): [link: string, destination: string][] {
  if (posix.basename(folder) !== 'node_modules') return []

  return linksIn(top, folder).flatMap((link) => {
    const destination = projectPath(top, realpathSync.native(join(top, link)))
    const isOwn = staysInside(destination) && !destination.split('/').includes('node_modules')
    return isOwn ? [[link, destination]] : []
  })
}

/** Those that lead somewhere, in the folder and in its scopes, such as `@acme`. */
function linksIn(top: string, folder: string): string[] {
  if (!existsSync(join(top, folder))) return []

  return readdirSync(join(top, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`
    if (entry.isDirectory() && entry.name.startsWith('@')) return linksIn(top, path)
    return entry.isSymbolicLink() && existsSync(join(top, path)) ? [path] : []
  })
}
