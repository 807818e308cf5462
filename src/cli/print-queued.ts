import type { RunResult } from '../runtime/core/run/result.js'
import { counted } from './terminal.js'

export function formatQueued({ runId, queued = 0, files }: RunResult): string {
  const pending = files.filter(({ outcome }) => outcome === 'pending').length
  return `Queued ${counted(pending, 'file')} for workers, in ${counted(queued, 'part')}. \`dragoman runs show ${runId}\` tells how far they are.`
}
