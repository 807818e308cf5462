import { join } from 'node:path'
import { ensureStateDirectory } from '../../core/store/state-directory.js'
import { waitFor } from '../../core/wait.js'
import type { Workspace } from '../../core/workspace.js'
import { type CommandFolder, sharedWhileInUse } from './command-folder.js'
import { journalOf, placeCandidate, undoAbandonedCandidates } from './undo.js'

/** Commands run in the working tree itself, where runs take turns. */
export function workingTreeFolder(workspace: Workspace): CommandFolder {
  const { root, clock, reporter } = workspace
  let hasWaited = false

  function onWait(): void {
    if (!hasWaited) reporter.info("Waiting for the project's commands in another run.")
    hasWaited = true
  }

  const withLock = sharedWhileInUse(async (signal) => {
    const { tryFileLock } = await import('../../core/files/file-lock.js')
    ensureStateDirectory(workspace.stateDirectory)

    return waitFor(() => tryFileLock(join(journalOf(workspace), 'commands.lock')), { clock, signal, onWait })
  })

  return {
    use: (signal, work) =>
      withLock(signal, () => {
        // The run that had the lock before may have died with it.
        undoAbandonedCandidates(workspace)
        return work({ root, place: (placement) => placeCandidate(workspace, placement) })
      }),
  }
}
