import type { Workspace } from '../workspace.js'
import { sqliteStores } from './sqlite/stores.js'
import type { SharedStores } from './stores.js'

export async function openStores(workspace: Workspace): Promise<SharedStores> {
  return sqliteStores(await workspace.database(), workspace.clock)
}
