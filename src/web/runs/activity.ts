// The runs that are under way are cheap to follow. They decide when the costly queries are read again.
import { useEffect, useMemo } from 'preact/hooks'
import type { RouteResult } from '../service/api.js'
import { changes } from '../service/connection.js'
import { type QueryOptions, useQuery } from '../service/live.js'
import { Signal } from '../service/signal.js'

export type ListedRun = RouteResult<'runs/list'>['runs'][number]

export interface Activity {
  /** Running or scheduled, newest first. Undefined until that is known. */
  runs: ListedRun[] | undefined
  /** For a query that only a saved file, or a run's start or end, is likely to change. */
  sparing: Required<QueryOptions>
}

/** People edit and review during a long run too. */
const LOOK_ANYWAY_MS = 15_000

export function useActivity(): Activity {
  const { value, problem } = useQuery('runs/list', { active: true })
  // A database that cannot be read must not hide what the files say.
  const runs = value?.runs ?? (problem && [])
  const follows = useMemo(() => new Signal(0), [])

  const running = runs?.filter(({ status }) => status === 'running') ?? []
  const savedFiles = running.map(({ progress }) => progress?.files.saved ?? 0).join()

  useEffect(() => {
    let lookedAt = 0
    const look = (): void => {
      lookedAt = performance.now()
      follows.value++
    }

    look()
    return changes.subscribe(() => {
      if (running.length === 0 || performance.now() - lookedAt > LOOK_ANYWAY_MS) look()
    })
  }, [savedFiles])

  const version = runs?.map(({ id, status }) => id + status).join() ?? ''
  return { runs, sparing: { isCostly: true, follows, version } }
}
