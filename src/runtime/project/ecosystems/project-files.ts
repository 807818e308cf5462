import { join } from 'node:path'
import { DragomanError, type ProjectFiles } from '../../contracts/index.js'
import { getOrCreate } from '../../core/collections.js'
import { decodeText, readTextBytes } from '../../core/files/text.js'

export interface ListedFiles extends Omit<ProjectFiles, 'sourceLocale'> {
  has(path: string): boolean
}

/** `init` tries hundreds of rules on one listing. */
const SETS = new WeakMap<readonly string[], Set<string>>()

/** Each file is read once. One that is not listed, or is no text, counts as empty. */
export function projectFilesOf(root: string, paths: readonly string[], onRead?: (path: string) => void): ListedFiles {
  const listed = getOrCreate(SETS, paths, () => new Set(paths))
  const texts = new Map<string, string>()

  function read(path: string): string {
    onRead?.(path)

    try {
      const bytes = readTextBytes(join(root, path))
      return bytes ? decodeText(bytes).text : ''
    } catch (error) {
      if (error instanceof DragomanError) return ''
      throw error
    }
  }

  return {
    paths,
    has: (path) => listed.has(path),
    textOf: (path) => (listed.has(path) ? getOrCreate(texts, path, () => read(path)) : ''),
  }
}
