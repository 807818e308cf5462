// The shared checkpoints outlive a session and may be on another machine, so polish and titles keep their own.
import { and, eq, inArray } from 'drizzle-orm'
import { type Database, transact } from '../../core/store/sqlite/database.js'
import type { TranslatorParts } from '../../translator/unit-translator.js'
import { drafts } from './job-tables.js'

export type Drafts = TranslatorParts['checkpoints']

/** `assertOwned` runs inside each save, and throws if the work was deleted or taken over. */
export function draftsOf(database: Database, ownerId: string, assertOwned: () => void): Drafts {
  const own = eq(drafts.ownerId, ownerId)

  return {
    async find(keys) {
      const wanted = new Set(keys)
      const rows = database.select().from(drafts).where(own).all()
      return new Map(rows.filter(({ key }) => wanted.has(key)).map(({ key, text }) => [key, text]))
    },

    async save(rows) {
      transact(database, () => {
        assertOwned()
        for (const { key, text } of rows)
          database.insert(drafts).values({ ownerId, key, text }).onConflictDoNothing().run()
      })
    },

    async delete(keys) {
      const named = and(own, inArray(drafts.key, [...keys]))
      database.delete(drafts).where(named).run()
    },
  }
}

/** Call it in the transaction that commits the work, or deletes its owner. */
export function discardDrafts(database: Database, ownerId: string): void {
  database.delete(drafts).where(eq(drafts.ownerId, ownerId)).run()
}
