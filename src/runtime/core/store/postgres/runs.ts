import { randomUUID } from 'node:crypto'
import { and, desc, eq, inArray, or, type SQL, sql } from 'drizzle-orm'
import { leaseLost } from '../../lease.js'
import type { Run } from '../../run/run.js'
import type { RunStore, Scope } from '../stores.js'
import type { Connection, PostgresDatabase } from './connection.js'
import { isHeld } from './leases.js'
import { runs } from './schema.js'

function within({ account, project }: Scope, ...conditions: (SQL | undefined)[]): SQL | undefined {
  return and(eq(runs.account, account), eq(runs.project, project), ...conditions)
}

async function insert(database: PostgresDatabase, scope: Scope, run: Run): Promise<void> {
  await database
    .insert(runs)
    .values({ ...scope, id: run.id, status: run.status, run })
    .onConflictDoNothing()
}

export function postgresRuns(connection: Connection): RunStore {
  async function select(matching: SQL | undefined, limit = Number.MAX_SAFE_INTEGER): Promise<Run[]> {
    const rows = await connection.run((database) =>
      database.select({ run: runs.run }).from(runs).where(matching).orderBy(desc(runs.sequence)).limit(limit),
    )
    return rows.map((row) => row.run)
  }

  return {
    insert: (scope, run) => connection.run((database) => insert(database, scope, run)),
    get: async (scope, id) => (await select(within(scope, eq(runs.id, id))))[0],
    list: (scope, { statuses, limit }) => select(within(scope, statuses && inArray(runs.status, [...statuses])), limit),

    update(scope, { run, from, continuation, fence }) {
      const lastWrite = randomUUID()
      const applies = or(inArray(runs.status, [...from]), eq(runs.lastWrite, lastWrite))

      return connection.transact(async (database) => {
        if (fence && !(await database.execute(sql`select where ${isHeld(fence)}`)).rowCount) throw leaseLost()

        const { rowCount } = await database
          .update(runs)
          .set({ status: run.status, run, lastWrite })
          .where(within(scope, eq(runs.id, run.id), applies))
        if (rowCount && continuation) await insert(database, scope, continuation)
        return rowCount === 1
      })
    },
  }
}
