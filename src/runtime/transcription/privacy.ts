import type { Database } from '../store/sqlite/database.js'
import type { Workspace } from '../workspace.js'

/** Whether a session's audio and text must stay on this machine. */
export function isLocalOnly(workspace: Workspace, _database: Database, _sessionId: string): boolean {
  const { local_only, sessions } = workspace.settings()
  return Boolean(local_only || sessions?.local_only)
}
