// A lock between the processes of one machine. It is SQLite's, because the system frees that the moment its holder dies.
import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { openSqlite } from '../store/sqlite/driver.js'

export interface FileLock {
  release(): void
}

/** Undefined while someone else holds it. The file is made if need be, and must never be deleted. */
export function tryFileLock(path: string): FileLock | undefined {
  mkdirSync(dirname(path), { recursive: true })
  const database = openSqlite(path, { timeout: 0 })

  try {
    database.exec('BEGIN IMMEDIATE')
    return { release: () => void database.close() }
  } catch (error) {
    database.close()
    if ((error as NodeJS.ErrnoException).code === 'SQLITE_BUSY') return undefined
    throw error
  }
}
