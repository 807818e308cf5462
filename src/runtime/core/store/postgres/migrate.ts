import { max, sql } from 'drizzle-orm'
import { readMigrationFiles } from 'drizzle-orm/migrator'
import { UsageError } from '../../../contracts/index.js'
import { assertKnownVersion } from '../schema-version.js'
import type { Connection, PostgresDatabase } from './connection.js'
import { migrations } from './schema.js'

export async function migrate(connection: Connection, migrationsFolder: string): Promise<void> {
  const known = readMigrationFiles({ migrationsFolder })
  if ((await connection.run((database) => versionOf(database, known.length))) === known.length) return

  await connection.transact(async (database) => {
    await assertUnicode(database)
    await database.execute(sql`select pg_advisory_xact_lock(hashtext('dragoman.migrations'))`)

    // Read again under the lock: another process may have got here first.
    for (let version = await versionOf(database, known.length); version < known.length; version++) {
      for (const statement of known[version]?.sql ?? []) await database.execute(sql.raw(statement))
      await database.insert(migrations).values({ version: version + 1 })
    }
  })
}

async function versionOf(database: PostgresDatabase, latest: number): Promise<number> {
  const { rowCount } = await database.execute(
    sql`select from pg_catalog.pg_tables where schemaname = 'dragoman' and tablename = 'migrations'`,
  )
  const [row] = rowCount ? await database.select({ version: max(migrations.version) }).from(migrations) : []
  const version = row?.version ?? 0

  assertKnownVersion(version, latest)
  return version
}

/** Otherwise a translation would be refused only once it had been paid for. SQL_ASCII stores any bytes. */
async function assertUnicode(database: PostgresDatabase): Promise<void> {
  const { rows } = await database.execute<{ server_encoding: string }>(sql`show server_encoding`)
  const encoding = rows[0]?.server_encoding
  if (encoding === 'UTF8' || encoding === 'SQL_ASCII') return

  throw new UsageError('DATABASE_NOT_UNICODE', `The database's encoding, ${encoding}, cannot hold every language.`, {
    hint: 'Make one with `createdb --encoding UTF8 --template template0`.',
  })
}
