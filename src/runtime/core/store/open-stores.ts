import type { Workspace } from '../workspace.js'
import type { SharedStores } from './stores.js'

/** Loads only the adapter that is in use. */
export async function openStores(workspace: Workspace): Promise<SharedStores> {
  const url = workspace.env.DRAGOMAN_DATABASE_URL
  if (url) return (await import('./postgres/stores.js')).openPostgresStores(url, workspace)

  const [{ sqliteStores }, database] = await Promise.all([import('./sqlite/stores.js'), workspace.database()])
  return sqliteStores(database, workspace.clock)
}
