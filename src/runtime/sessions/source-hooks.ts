import type { Database } from '../store/sqlite/database.js'
import type { Workspace } from '../workspace.js'
import { readAutomation, transition } from './automation/records.js'
import { disabled, isOwned, marked } from './automation/state.js'
import { handOverToService } from './controller/presence.js'
import { isAutomatic, readOwnSettings } from './settings.js'

export interface AfterCommitOptions {
  signal?: AbortSignal
  /** False for recovery, which downloads no model. */
  download?: boolean
}

/** Called inside the transaction that changes a session's source. */
export function sourceCommitted(workspace: Workspace, database: Database, sessionId: string): void {
  const isOn = isAutomatic(workspace, readOwnSettings(database, sessionId))
  transition(database, sessionId, (before) => (isOn ? marked(before) : before && disabled(before)))
}

/**
 * Awaited by a command once its change to a session is committed. With no service running, it runs the pass itself.
 * A pass that fails is reported and recorded, not thrown.
 */
export async function afterSourceCommitted(
  workspace: Workspace,
  sessionId: string,
  { signal = workspace.signal, download = true }: AfterCommitOptions = {},
): Promise<void> {
  const database = await workspace.database()
  const automation = readAutomation(database, sessionId)
  if (!automation || !isOwned(automation) || (await handOverToService(workspace, database))) return

  const { translateWithoutService } = await import('./automation/without-service.js')
  await translateWithoutService(workspace, database, sessionId, { signal, download })
}
