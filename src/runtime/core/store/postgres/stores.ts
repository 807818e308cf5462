import { and, gt, lte, type SQL, sql } from 'drizzle-orm'
import { leaseLost } from '../../lease.js'
import { packagePath } from '../../package-path.js'
import type { CheckpointStore, SharedStores } from '../stores.js'
import { Connection, type ConnectionContext } from './connection.js'
import { isHeld, postgresLeases } from './leases.js'
import { migrate } from './migrate.js'
import { postgresPacing } from './pacing.js'
import { postgresRuns } from './runs.js'
import { checkpoints } from './schema.js'
import { ago, NOW, NOW_MS } from './time.js'

export async function openPostgresStores(url: string, surroundings: ConnectionContext): Promise<SharedStores> {
  const connection = await Connection.open(url.trim(), surroundings)

  try {
    await migrate(connection, packagePath('migrations', 'postgres'))
  } catch (error) {
    await connection.close()
    throw error
  }

  return {
    remote: true,
    server: connection,
    now: async () =>
      Number((await connection.run((database) => database.execute(sql`select ${NOW_MS} as ms`))).rows[0]?.ms),
    leases: postgresLeases(connection),
    checkpoints: postgresCheckpoints(connection),
    pacing: postgresPacing(connection),
    runs: postgresRuns(connection),
    close: () => connection.close(),
  }
}

/** One parameter, however many values: a statement can have only 65,535. */
function textArray(values: readonly string[]): SQL {
  return sql`${sql.param(values)}::text[]`
}

function postgresCheckpoints(connection: Connection): CheckpointStore {
  const among = (keys: readonly string[]): SQL => sql`${checkpoints.key} in (select unnest(${textArray(keys)}))`

  return {
    async find(keys, maxAgeMs) {
      const rows = await connection.run((database) =>
        database
          .select({ key: checkpoints.key, text: checkpoints.text })
          .from(checkpoints)
          .where(and(among(keys), gt(checkpoints.savedAt, ago(maxAgeMs)))),
      )
      return new Map(rows.map(({ key, text }) => [key, text]))
    },

    async save(rows, fence) {
      // One statement cannot write a key twice.
      const texts = new Map(rows.map(({ key, text }) => [key, JSON.stringify(text)]))
      const given = sql`unnest(${textArray([...texts.keys()])}, ${textArray([...texts.values()])}) as given (key, text)`

      const { rowCount } = await connection.run((database) =>
        database
          .insert(checkpoints)
          .select(sql`select key, text, ${NOW} from ${given} where ${isHeld(fence)} order by key`)
          .onConflictDoUpdate({ target: checkpoints.key, set: { text: sql`excluded.text`, savedAt: NOW } }),
      )
      if (rowCount !== texts.size) throw leaseLost()
    },

    async delete(keys) {
      await connection.run((database) => database.delete(checkpoints).where(among(keys)))
    },

    async deleteOlderThan(ageMs) {
      const isOld = lte(checkpoints.savedAt, ago(ageMs))
      return (await connection.run((database) => database.delete(checkpoints).where(isOld))).rowCount ?? 0
    },
  }
}
