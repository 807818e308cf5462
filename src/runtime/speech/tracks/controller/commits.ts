import type { Database } from '../../../core/store/sqlite/database.js'

/** How soon another process's commit is noticed. */
export const POLL_MS = 40

/** Returns a cheap test of whether anything was committed since the last test, by this process or another. */
export function commitDetector({ $client }: Database): () => boolean {
  const stamp = $client.prepare("select data_version || ' ' || total_changes() from pragma_data_version").pluck()
  let last = stamp.get()

  return () => {
    const before = last
    last = stamp.get()
    return last !== before
  }
}

/** For work that has no controller to tell it of commits. Returns the unsubscription. */
export function watchCommits(database: Database, listener: () => void): () => void {
  const hasCommitted = commitDetector(database)
  const timer = setInterval(() => hasCommitted() && listener(), POLL_MS)

  return () => clearInterval(timer)
}
