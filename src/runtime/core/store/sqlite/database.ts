import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type Sqlite from 'better-sqlite3'
import type { BetterSQLite3Database } from 'drizzle-orm/better-sqlite3'
import { BetterSQLiteSession } from 'drizzle-orm/better-sqlite3/session'
import { readMigrationFiles } from 'drizzle-orm/migrator'
import { BaseSQLiteDatabase, SQLiteSyncDialect } from 'drizzle-orm/sqlite-core'
import { DragomanError } from '../../../contracts/index.js'
import { packagePath } from '../../package-path.js'
import { explain } from '../../problems.js'
import { ensureStateDirectory } from '../state-directory.js'
import { openSqlite } from './driver.js'
import { migrate, schemaVersionOf } from './migrate.js'

export type Database = BetterSQLite3Database & { $client: Sqlite.Database }

const BUSY_TIMEOUT_MS = 15_000
/** As SQLite reports them back. Level 2 is FULL, the lowest that survives power loss in WAL mode. */
const PRAGMAS = { journal_mode: 'wal', synchronous: 2, foreign_keys: 1 }

export async function openDatabase(directory: string, migrationsFolder = packagePath('migrations')): Promise<Database> {
  ensureStateDirectory(directory)
  const path = join(directory, 'state.db')
  const migrations = readMigrationFiles({ migrationsFolder }).map((migration) => migration.sql)

  let client: Sqlite.Database | undefined
  try {
    client = openSqlite(path, { timeout: BUSY_TIMEOUT_MS })
    // First, so that a newer release's database is refused before anything is written to it.
    schemaVersionOf(client, migrations)
    await configure(client)
    migrate(client, migrations)
    return withDrizzle(client)
  } catch (error) {
    client?.close()
    const known = explain(error)
    if (known?.code === 'NATIVE_MODULE_FAILED') throw known
    throw known ? new DragomanError(known.code, known.message, { ...known, file: path, cause: error }) : error
  }
}

/** What `drizzle()` does. Its module cannot be used, since it imports better-sqlite3 by name. */
function withDrizzle(client: Sqlite.Database): Database {
  const dialect = new SQLiteSyncDialect()
  const session = new BetterSQLiteSession<Record<string, never>, Record<string, never>>(client, dialect, undefined)

  return Object.assign(new BaseSQLiteDatabase('sync', dialect, session, undefined), { $client: client })
}

/** Runs `work` in one transaction that takes the write lock at once, so that what it reads cannot go stale. */
export function transact<Result>(database: Database, work: () => Result): Result {
  return database.$client.transaction(work).immediate()
}

async function configure(client: Sqlite.Database): Promise<void> {
  for (const [name, wanted] of Object.entries(PRAGMAS)) {
    await whenNotBusy(() => client.pragma(`${name} = ${wanted}`))

    const actual = client.pragma(name, { simple: true })
    if (actual !== wanted) {
      throw new DragomanError('DATABASE_UNSAFE', `SQLite set ${name} to ${actual}, not ${wanted}.`, {
        hint: 'Point DRAGOMAN_STATE_DIR at a folder on a local disk.',
      })
    }
  }
  // On macOS, only this makes a sync reach the disk.
  client.pragma('fullfsync = 1')
}

/** Switching to WAL does not wait for other connections, as ordinary statements do. */
async function whenNotBusy(statement: () => unknown): Promise<unknown> {
  const pauseMs = 20
  for (let waited = 0; ; waited += pauseMs) {
    try {
      return statement()
    } catch (error) {
      if (explain(error)?.code !== 'DATABASE_BUSY' || waited > BUSY_TIMEOUT_MS) throw error
      await sleep(pauseMs)
    }
  }
}
