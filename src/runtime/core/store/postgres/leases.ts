import { and, eq, inArray, lt, type SQL, sql } from 'drizzle-orm'
import type { Fence, LeaseStore } from '../stores.js'
import type { Connection } from './connection.js'
import { leases } from './schema.js'
import { ago, interval, NOW } from './time.js'

/** Nobody can renew while the server is down, so a lease's lifetime starts again when the server does. */
const EXPIRY = sql`(greatest(${leases.renewedAt}, pg_postmaster_start_time()) + ${interval(leases.lifetimeMs)})`

function heldWith({ name, token }: Fence): SQL | undefined {
  return and(eq(leases.name, name), eq(leases.token, token))
}

/** A condition for a write under a lease. Nobody can take the lease over until that write has committed. */
export function isHeld(fence: Fence | undefined): SQL {
  return fence ? sql`exists (select from ${leases} where ${heldWith(fence)} for share)` : sql`true`
}

export function postgresLeases(connection: Connection): LeaseStore {
  return {
    async read(name) {
      const fields = { token: leases.token, owner: leases.owner, expired: sql<boolean>`${EXPIRY} <= ${NOW}` }
      const [row] = await connection.run((database) =>
        database.select(fields).from(leases).where(eq(leases.name, name)),
      )
      return row
    },

    async swap({ name, token }, previousToken, owner, lifetimeMs) {
      const row = { name, token, owner, lifetimeMs, renewedAt: NOW }
      // Meeting its own token, a swap knows that an earlier try went through.
      const { rowCount } = await connection.run((database) =>
        previousToken === undefined
          ? database
              .insert(leases)
              .values(row)
              .onConflictDoUpdate({ target: leases.name, set: row, setWhere: eq(leases.token, token) })
          : database
              .update(leases)
              .set(row)
              .where(and(eq(leases.name, name), inArray(leases.token, [previousToken, token]))),
      )
      return rowCount === 1
    },

    async renew(fence, lifetimeMs) {
      const { rowCount } = await connection.run((database) =>
        database.update(leases).set({ lifetimeMs, renewedAt: NOW }).where(heldWith(fence)),
      )
      return rowCount === 1
    },

    async release(fence) {
      await connection.run((database) => database.delete(leases).where(heldWith(fence)))
    },

    async deleteExpired(forAtLeastMs) {
      const deleted = await connection.run((database) => database.delete(leases).where(lt(EXPIRY, ago(forAtLeastMs))))
      return deleted.rowCount ?? 0
    },
  }
}
