import type { Database } from '../store/sqlite/database.js'
import type { Workspace } from '../workspace.js'

/** Called inside the transaction that changes a session's source. */
export function sourceCommitted(_workspace: Workspace, _database: Database, _sessionId: string): void {}

/** Awaited by a command once its change to a session's source is committed. */
export async function afterSourceCommitted(_workspace: Workspace, _sessionId: string): Promise<void> {}
