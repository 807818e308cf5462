import { eq, type SQL, sql } from 'drizzle-orm'
import type { SQLiteColumn, SQLiteTable } from 'drizzle-orm/sqlite-core'
import { getOrCreate } from '../../collections.js'
import type { Database } from './database.js'

/** A statement that is built once for each connection. Building one takes ten times as long as running it. */
export function prepared<Statement>(
  build: (database: Database) => { prepare(): Statement },
): (database: Database) => Statement {
  const statements = new WeakMap<Database, Statement>()

  return (database) => getOrCreate(statements, database, () => build(database).prepare())
}

/** A prepared look-up of the row that has a value in a unique column. */
export function finderBy<Table extends SQLiteTable>(
  table: Table,
  column: SQLiteColumn,
): (database: Database, value: string) => Table['$inferSelect'] | undefined {
  const matches = eq(column, given('value'))
  const statement = prepared((database) => database.select().from<SQLiteTable>(table).where(matches))

  return (database, value) => statement(database).get({ value })
}

/** Stands for the value that is given under this name when the statement runs. It reaches SQLite as it is. */
export function given(name: string): SQL {
  return sql`${sql.placeholder(name)}`
}

/** The same for each column of an insert. */
export function givenColumns<Name extends string>(...names: Name[]): Record<Name, SQL> {
  return Object.fromEntries(names.map((name) => [name, given(name)])) as Record<Name, SQL>
}
