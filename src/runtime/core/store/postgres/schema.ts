import { bigint, customType, index, integer, pgSchema, text, timestamp, uuid } from 'drizzle-orm/pg-core'
import type { Owner } from '../../process/owner.js'
import type { Run, RunStatus } from '../../run/run.js'

export const dragoman = pgSchema('dragoman')

/** JSON kept as text. Neither plain text nor jsonb can hold a NUL, which a catalog or a command's output may. */
const jsonText = customType<{ data: unknown; driverData: string }>({
  dataType: () => 'text',
  toDriver: (value) => JSON.stringify(value),
  fromDriver: (stored) => JSON.parse(stored),
})

/** A row for each migration that the database has had. */
export const migrations = dragoman.table('migrations', { version: integer('version').primaryKey() })

export const leases = dragoman.table('leases', {
  name: text('name').primaryKey(),
  token: text('token').notNull(),
  owner: jsonText('owner').$type<Owner>().notNull(),
  renewedAt: timestamp('renewed_at', { withTimezone: true }).notNull(),
  lifetimeMs: integer('lifetime_ms').notNull(),
})

export const checkpoints = dragoman.table('checkpoints', {
  key: text('key').primaryKey(),
  text: jsonText('text').$type<string>().notNull(),
  savedAt: timestamp('saved_at', { withTimezone: true }).notNull(),
})

export const pacing = dragoman.table('pacing', {
  key: text('key').primaryKey(),
  state: jsonText('state').notNull(),
  usedAt: timestamp('used_at', { withTimezone: true }).notNull(),
})

export const runs = dragoman.table(
  'runs',
  {
    sequence: bigint('sequence', { mode: 'number' }).primaryKey().generatedAlwaysAsIdentity(),
    id: text('id').notNull().unique(),
    account: text('account').notNull(),
    project: text('project').notNull(),
    status: text('status').$type<RunStatus>().notNull(),
    run: jsonText('run').$type<Run>().notNull(),
    /** Lets an update that is sent again tell that it has already been applied. */
    lastWrite: uuid('last_write'),
  },
  (table) => [index('runs_by_project').on(table.account, table.project, table.status)],
)
