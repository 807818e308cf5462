import { rmSync } from 'node:fs'
import type Sqlite from 'better-sqlite3'
import { renameWithRetries } from '../../files/rename.js'
import { assertKnownVersion } from '../schema-version.js'
import { openSqlite } from './driver.js'

/** The statements of each migration, in order. */
type Migrations = readonly (readonly string[])[]

/** How many migrations the database has had. Throws when that is more than this release knows. */
export function schemaVersionOf(client: Sqlite.Database, migrations: Migrations): number {
  const version = client.pragma('user_version', { simple: true }) as number

  assertKnownVersion(version, migrations.length)
  return version
}

export function migrate(client: Sqlite.Database, migrations: Migrations): void {
  if (schemaVersionOf(client, migrations) === migrations.length) return

  const upgrade = client.transaction(() => {
    // Read again under the write lock: another process may have got here first.
    const version = schemaVersionOf(client, migrations)
    if (version === migrations.length) return
    if (version > 0) backUp(client.name, `${client.name}.v${version}.backup`)

    for (const statement of migrations.slice(version).flat()) client.exec(statement)
    client.pragma(`user_version = ${migrations.length}`)
  })
  upgrade.immediate()
}

/** Uses a second connection, since the first is inside the transaction that keeps other writers out. */
function backUp(path: string, backup: string): void {
  const partial = `${backup}.partial`
  rmSync(partial, { force: true })

  const reader = openSqlite(path, { readonly: true })
  try {
    reader.prepare('VACUUM INTO ?').run(partial)
  } finally {
    reader.close()
  }
  renameWithRetries(partial, backup)
}
