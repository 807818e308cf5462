import { and, desc, eq, gt, inArray, lt, lte, type SQL, sql } from 'drizzle-orm'
import type { Clock } from '../../../contracts/index.js'
import type { Run } from '../../run/run.js'
import type { CheckpointStore, RunStore, Scope, SharedStores } from '../stores.js'
import { type Database, transact } from './database.js'
import { sqliteLeases, transactUnder } from './leases.js'
import { checkpoints, pacing, runs } from './tables.js'

const { placeholder } = sql

export function sqliteStores(database: Database, clock: Clock): SharedStores {
  return {
    remote: false,
    now: async () => clock.now(),
    leases: sqliteLeases(database, clock),
    checkpoints: sqliteCheckpoints(database, clock),
    pacing: sqlitePacing(database, clock),
    runs: sqliteRuns(database),
    // The workspace owns the database.
    close: async () => {},
  }
}

function sqliteCheckpoints(database: Database, clock: Clock): CheckpointStore {
  const amongKeys = sql`${checkpoints.key} in (select value from json_each(${placeholder('keys')}))`
  const select = database
    .select({ key: checkpoints.key, text: checkpoints.text })
    .from(checkpoints)
    .where(and(amongKeys, gt(checkpoints.savedAt, placeholder('since'))))
    .prepare()
  const upsert = database
    .insert(checkpoints)
    .values({ key: placeholder('key'), text: placeholder('text'), savedAt: placeholder('savedAt') })
    .onConflictDoUpdate({ target: checkpoints.key, set: { text: sql`excluded.text`, savedAt: sql`excluded.saved_at` } })
    .prepare()

  return {
    async find(keys, maxAgeMs) {
      const rows = select.all({ keys: JSON.stringify(keys), since: clock.now() - maxAgeMs })
      return new Map(rows.map(({ key, text }) => [key, text]))
    },

    async save(rows, fence) {
      transactUnder(database, fence, () => {
        for (const { key, text } of rows) upsert.run({ key, text, savedAt: clock.now() })
      })
    },

    async delete(keys) {
      database
        .delete(checkpoints)
        .where(amongKeys)
        .run({ keys: JSON.stringify(keys) })
    },

    async deleteOlderThan(ageMs) {
      return database
        .delete(checkpoints)
        .where(lte(checkpoints.savedAt, clock.now() - ageMs))
        .run().changes
    },
  }
}

function sqlitePacing(database: Database, clock: Clock): SharedStores['pacing'] {
  const select = database
    .select({ state: pacing.state })
    .from(pacing)
    .where(eq(pacing.key, placeholder('key')))
    .prepare()
  const upsert = database
    .insert(pacing)
    .values({ key: placeholder('key'), state: placeholder('state'), usedAt: placeholder('usedAt') })
    .onConflictDoUpdate({ target: pacing.key, set: { state: sql`excluded.state`, usedAt: sql`excluded.used_at` } })
    .prepare()

  return {
    async update(key, change) {
      return transact(database, () => {
        const usedAt = clock.now()
        const { state, result } = change(select.get({ key })?.state as Parameters<typeof change>[0], usedAt)
        upsert.run({ key, state, usedAt })
        return result
      })
    },

    async deleteUnusedFor(ageMs) {
      return database
        .delete(pacing)
        .where(lt(pacing.usedAt, clock.now() - ageMs))
        .run().changes
    },
  }
}

function sqliteRuns(database: Database): RunStore {
  const within = (scope: Scope, ...conditions: (SQL | undefined)[]): SQL | undefined =>
    and(eq(runs.account, scope.account), eq(runs.project, scope.project), ...conditions)
  const insert = (scope: Scope, run: Run): void => {
    database
      .insert(runs)
      .values({ ...scope, id: run.id, status: run.status, run })
      .run()
  }

  return {
    insert: async (scope, run) => insert(scope, run),

    async get(scope, id) {
      return database
        .select()
        .from(runs)
        .where(within(scope, eq(runs.id, id)))
        .get()?.run
    },

    async list(scope, { statuses, limit = -1 }) {
      const matching = within(scope, statuses && inArray(runs.status, [...statuses]))
      const rows = database.select().from(runs).where(matching).orderBy(desc(runs.sequence)).limit(limit).all()
      return rows.map((row) => row.run)
    },

    async update(scope, { run, from, continuation, fence }) {
      return transactUnder(database, fence, () => {
        const unchanged = within(scope, eq(runs.id, run.id), inArray(runs.status, [...from]))
        const updated = database.update(runs).set({ status: run.status, run }).where(unchanged).run().changes > 0
        if (updated && continuation) insert(scope, continuation)
        return updated
      })
    },
  }
}
