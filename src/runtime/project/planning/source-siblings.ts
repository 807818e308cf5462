import { posix } from 'node:path'
import { decodeText } from '../../core/files/text.js'
import { unlessUnreadable } from '../../core/problems.js'
import type { Destination } from '../delivery/destination.js'

type Files = Pick<Destination, 'read'> & Partial<Pick<Destination, 'list'>>

/** The texts of the other files with the source's extension in its folder. Undefined if any cannot be read. */
export function readSiblings(files: Files, source: string): string[] | undefined {
  const folder = posix.dirname(source)
  // Listing the root would walk the whole project.
  if (folder === '.') return []

  const isSibling = (path: string): boolean =>
    path !== source && posix.dirname(path) === folder && posix.extname(path) === posix.extname(source)

  return unlessUnreadable(() => {
    const paths = files.list?.(folder).filter(isSibling)
    return paths?.map((path) => decodeText(files.read(path) ?? Buffer.of()).text)
  })
}
