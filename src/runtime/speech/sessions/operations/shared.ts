import * as z from 'zod'
import { UsageError } from '../../../contracts/index.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { type SessionView, sessionViewer } from '../../tracks/views.js'
import { requireSession, type Session } from '../../transcripts/sessions.js'

export const sessionInput = z.string().min(1).describe("The session's name or id")

/** A folder without a database has no sessions, and is not given one for asking. */
export async function openSession(
  workspace: Workspace,
  idOrName: string,
): Promise<{ database: Database; session: Session }> {
  if (!workspace.hasDatabase()) {
    throw new UsageError('SESSION_NOT_FOUND', `There is no session "${idOrName}": this folder has none yet.`, {
      hint: 'Make one with `dragoman sessions create`, `dragoman transcribe` or `dragoman record`.',
    })
  }

  const database = await workspace.database()
  return { database, session: requireSession(database, idOrName) }
}

export async function currentView(workspace: Workspace, idOrName: string): Promise<SessionView> {
  const view = await sessionViewer(workspace)
  return view(requireSession(await workspace.database(), idOrName))
}

/** Runs reads in one snapshot, so that they agree with each other. It holds no writer up. */
export function inSnapshot<Result>(database: Database, read: () => Result): Result {
  return database.$client.transaction(read).deferred()
}
