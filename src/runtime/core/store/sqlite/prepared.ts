import { type SQL, sql } from 'drizzle-orm'
import { getOrCreate } from '../../collections.js'
import type { Database } from './database.js'

/** A statement that is built once for each connection. Building one takes ten times as long as running it. */
export function prepared<Statement>(
  build: (database: Database) => { prepare(): Statement },
): (database: Database) => Statement {
  const statements = new WeakMap<Database, Statement>()

  return (database) => getOrCreate(statements, database, () => build(database).prepare())
}

/** Stands for the value that is given under this name when the statement runs. It reaches SQLite as it is. */
export function given(name: string): SQL {
  return sql`${sql.placeholder(name)}`
}

/** The same for each column of an insert. */
export function givenColumns<Name extends string>(...names: Name[]): Record<Name, SQL> {
  return Object.fromEntries(names.map((name) => [name, given(name)])) as Record<Name, SQL>
}
