// SubRip has no place for a note of who made a file. So an empty file is named after the times of what was exported,
// which outlast a new name and corrections of the text.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { digest } from '../digest.js'
import { writeAtomically } from '../files/atomic.js'
import { projectPath, resolveInside, staysInside } from '../files/inside.js'

interface Folders {
  root: string
  stateDirectory?: string
}

const COMMITTED_FOLDER = '.dragoman'

function markerOf(subtitles: string): string {
  const times = subtitles.match(/^[\d:.,]+ --> [\d:.,]+/gm) ?? []
  return `subtitles/${digest(times.join().replace(/\D/g, ''))}`
}

/** The marker of an `output` in the project is committed with it, so that every clone cuts its translations alike. */
export function rememberExport({ root, stateDirectory }: Required<Folders>, subtitles: string, output?: string): void {
  const isInProject = output !== undefined && staysInside(projectPath(root, resolve(output)))
  const marker = markerOf(subtitles)
  const path = isInProject ? resolveInside(root, `${COMMITTED_FOLDER}/${marker}`) : join(stateDirectory, marker)

  if (!existsSync(path)) writeAtomically(path, '')
}

export function wasExported({ root, stateDirectory }: Folders, subtitles: string): boolean {
  const marker = markerOf(subtitles)
  return [join(root, COMMITTED_FOLDER), stateDirectory].some((folder) => folder && existsSync(join(folder, marker)))
}
