// Every time is the server's, so that the clocks of the machines need not agree.
import { type SQL, type SQLWrapper, sql } from 'drizzle-orm'

/** Unlike `now()`, it moves on while a statement waits for a lock. */
export const NOW = sql`clock_timestamp()`
export const NOW_MS = sql`floor(extract(epoch from ${NOW}) * 1000)`.mapWith(Number)

export function interval(ms: number | SQLWrapper): SQL {
  return sql`${ms}::float8 * interval '1 millisecond'`
}

export function ago(ms: number): SQL {
  return sql`(${NOW} - ${interval(ms)})`
}
