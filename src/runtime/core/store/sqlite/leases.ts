import { and, eq, lt, type SQL } from 'drizzle-orm'
import type { Clock } from '../../../contracts/index.js'
import { leaseLost } from '../../lease.js'
import type { Fence, LeaseStore } from '../stores.js'
import { type Database, transact } from './database.js'
import { finderBy } from './prepared.js'
import { leases } from './tables.js'

function heldWith({ name, token }: Fence): SQL | undefined {
  return and(eq(leases.name, name), eq(leases.token, token))
}

const leaseNamed = finderBy(leases, leases.name)

/** Call it inside the transaction that writes, so that the lease cannot change hands in between. */
export function assertHeld(database: Database, { name, token }: Fence): void {
  if (leaseNamed(database, name)?.token !== token) throw leaseLost()
}

/** A transaction that throws, and writes nothing, if the lease has passed to another process. */
export function transactUnder<Result>(database: Database, fence: Fence | undefined, work: () => Result): Result {
  return transact(database, () => {
    if (fence) assertHeld(database, fence)
    return work()
  })
}

export function sqliteLeases(database: Database, clock: Clock): LeaseStore {
  return {
    async read(name) {
      const row = leaseNamed(database, name)
      return row && { token: row.token, owner: row.owner, expired: row.expiresAt <= clock.now() }
    },

    async swap({ name, token }, previousToken, owner, lifetimeMs) {
      const row = { name, token, owner, expiresAt: clock.now() + lifetimeMs }
      const statement =
        previousToken === undefined
          ? database.insert(leases).values(row).onConflictDoNothing()
          : database
              .update(leases)
              .set(row)
              .where(heldWith({ name, token: previousToken }))

      return statement.run().changes > 0
    },

    async renew(fence, lifetimeMs) {
      const expiresAt = clock.now() + lifetimeMs
      return database.update(leases).set({ expiresAt }).where(heldWith(fence)).run().changes > 0
    },

    async release(fence) {
      database.delete(leases).where(heldWith(fence)).run()
    },

    async deleteExpired(forAtLeastMs) {
      return database
        .delete(leases)
        .where(lt(leases.expiresAt, clock.now() - forAtLeastMs))
        .run().changes
    },
  }
}
