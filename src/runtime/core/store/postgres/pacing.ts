// A whole fleet takes turns at one record, so its lock is held for a single round trip and no wait for the disk.
import { lt, type SQL, sql } from 'drizzle-orm'
import pg from 'pg'
import type { SharedStores } from '../stores.js'
import { BEGIN, type Connection } from './connection.js'
import { pacing } from './schema.js'
import { ago, NOW, NOW_MS } from './time.js'

/** Statements that travel together can have no parameters. */
function literal(text: string): SQL {
  return sql.raw(pg.escapeLiteral(text))
}

export function postgresPacing(connection: Connection): SharedStores['pacing'] {
  return {
    // A slot is good only for the moment at which it is given, so a round whose commit was cut off is made afresh.
    // At worst, that leaves the first try's slots unused.
    update: (key, change) =>
      connection.run(async (database) => {
        // Those who wait for a row's lock all wake at each commit. This one serves them in order.
        const results: unknown = await database.execute(sql`
          ${sql.raw(BEGIN)};
          set local synchronous_commit = off;
          select pg_advisory_xact_lock(hashtextextended(${literal(`dragoman.pacing ${key}`)}, 0));
          select (select state from ${pacing} where key = ${literal(key)}), ${NOW_MS} as now`)

        const stored = (results as pg.QueryResult[]).at(-1)?.rows[0]
        const { state, result } = change(stored.state ? JSON.parse(stored.state) : undefined, Number(stored.now))

        await database.execute(sql`
          insert into ${pacing} (key, state, used_at) values (${literal(key)}, ${literal(JSON.stringify(state))}, ${NOW})
          on conflict (key) do update set state = excluded.state, used_at = excluded.used_at;
          commit`)
        return result
      }),

    async deleteUnusedFor(ageMs) {
      const isUnused = lt(pacing.usedAt, ago(ageMs))
      return (await connection.run((database) => database.delete(pacing).where(isUnused))).rowCount ?? 0
    },
  }
}
