// SubRip has no place for a note of who made a file. So the state folder remembers the times of what was exported,
// which outlast a new name and corrections of the text.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { digest } from '../digest.js'
import { writeAtomically } from '../files/atomic.js'

function markerOf(stateDirectory: string, subtitles: string): string {
  const times = subtitles.match(/^[\d:.,]+ --> [\d:.,]+/gm) ?? []
  return join(stateDirectory, 'subtitles', digest(times.join().replace(/\D/g, '')))
}

export function rememberExport(stateDirectory: string, subtitles: string): void {
  if (!wasExported(stateDirectory, subtitles)) writeAtomically(markerOf(stateDirectory, subtitles), '')
}

export function wasExported(stateDirectory: string, subtitles: string): boolean {
  return existsSync(markerOf(stateDirectory, subtitles))
}
