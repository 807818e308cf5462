import type { Database } from '../../store/sqlite/database.js'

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
