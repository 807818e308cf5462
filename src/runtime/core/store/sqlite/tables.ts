import { index, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core'
import type { Owner } from '../../process/owner.js'
import type { Run, RunStatus } from '../../run/run.js'

export const leases = sqliteTable('leases', {
  name: text('name').primaryKey(),
  token: text('token').notNull(),
  owner: text('owner', { mode: 'json' }).$type<Owner>().notNull(),
  expiresAt: integer('expires_at').notNull(),
})

export const checkpoints = sqliteTable('checkpoints', {
  key: text('key').primaryKey(),
  text: text('text').notNull(),
  savedAt: integer('saved_at').notNull(),
})

export const pacing = sqliteTable('pacing', {
  key: text('key').primaryKey(),
  state: text('state', { mode: 'json' }).notNull(),
  usedAt: integer('used_at').notNull(),
})

export const runs = sqliteTable(
  'runs',
  {
    sequence: integer('sequence').primaryKey({ autoIncrement: true }),
    id: text('id').notNull().unique(),
    account: text('account').notNull(),
    project: text('project').notNull(),
    status: text('status').$type<RunStatus>().notNull(),
    run: text('run', { mode: 'json' }).$type<Run>().notNull(),
  },
  (table) => [index('runs_by_project').on(table.account, table.project, table.status)],
)
