import { goingOnWith } from '../../core/interruption.js'
import { redactedProblem } from '../../core/redacted-problem.js'
import type { Database } from '../../core/store/sqlite/database.js'
import type { Workspace } from '../../core/workspace.js'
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
 * Since the change is saved, a failure is a warning, and only an interruption is thrown.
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

  try {
    await translateWithoutService(workspace, database, sessionId, { signal, download })
  } catch (error) {
    // The usual advice, to run the command again, would append a turn twice.
    if (signal.aborted) throw goingOnWith('recover', signal.reason, 'The change')

    const { message } = redactedProblem(workspace, error)
    workspace.reporter.warn(
      `The change is saved, but not translated: ${message}\n  \`dragoman recover\` goes on with it.`,
    )
  }
}
