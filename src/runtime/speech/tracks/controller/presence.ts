// How a command finds out that a service will do its automatic translation.
import type { Database } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'

export const SERVICE_LEASE = 'translation-service'

/** The controllers of this process, by the database that they serve. */
export const localControllers = new WeakMap<Database, { wake(): void }>()

/** False when no service is running. One in this process is woken; one in another notices the commit by itself. */
export async function handOverToService(workspace: Workspace, database: Database): Promise<boolean> {
  const local = localControllers.get(database)
  local?.wake()

  return local !== undefined || workspace.leases.isHeld(SERVICE_LEASE)
}
