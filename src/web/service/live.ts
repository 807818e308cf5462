// Keeps what is on the page as it is in the project: the service says when to look again.
import { useCallback, useEffect, useRef, useState } from 'preact/hooks'
import type { Problem } from '../../runtime/contracts/index.js'
import { call, problemOf, type Route, type RouteInput, type RouteResult } from './api.js'
import { changes, pause } from './connection.js'
import { Signal } from './signal.js'

const SHORTEST_REST_MS = 50
/** A costly query rests this many times as long as it took, so that it cannot keep the service busy. */
const REST_FACTOR = 10
/** One answer that was held up must not leave the page behind for minutes. */
const LONGEST_REST_MS = 15_000

/** For `follows`: the query is read once for each input and version. */
export const NEVER = new Signal(0)

/** How each query on the page is read again at once. */
const loaders = new Set<() => Promise<void>>()

export interface Loaded<Value> {
  value?: Value
  problem?: Problem
  /** The version that was last read. */
  version?: string
}

export interface QueryOptions {
  /** For a query that reads the whole project. */
  isCostly?: boolean
  /** A new one has the query read again at once, even while it rests. */
  version?: string
  /** Says when to look again, in place of the service and of actions. It must stay the same object. */
  follows?: Signal<number>
}

/** Calls `load` now and after each change, one call at a time. Returns the function that stops it. */
export function keepLoading(load: () => Promise<void>, { isCostly, follows = changes }: QueryOptions = {}): () => void {
  let isActive = true
  let isStale = true
  let isBusy = false

  async function refresh(): Promise<void> {
    isStale = true
    if (isBusy) return

    isBusy = true
    while (isStale && isActive && (!document.hidden || follows === NEVER)) {
      isStale = false
      const startedAt = performance.now()
      await load()

      const restMs = Math.min((performance.now() - startedAt) * REST_FACTOR, LONGEST_REST_MS)
      await pause(isCostly ? restMs : SHORTEST_REST_MS)
    }
    isBusy = false
  }

  const unsubscribe = follows.subscribe(refresh)
  if (follows === changes) loaders.add(load)
  void refresh()

  return () => {
    isActive = false
    unsubscribe()
    loaders.delete(load)
  }
}

/** The last value stays, so that an outage does not blank the page or an open editor. What was deleted goes. */
function afterFailure(problem: Problem): Loaded<never> {
  return problem.code.endsWith('_NOT_FOUND') ? { value: undefined, problem } : { problem }
}

/** Asks nothing while `input` is undefined. After a new input, the last value stays until the next one comes. */
export function useQuery<Of extends Route>(
  route: Of,
  input: RouteInput<Of> | undefined,
  options?: QueryOptions,
): Loaded<RouteResult<Of>> {
  const [loaded, setLoaded] = useState<Loaded<RouteResult<Of>>>({})
  const inputText = JSON.stringify(input)

  useEffect(() => {
    if (input === undefined) return
    let sent = 0
    let shown = 0

    const stop = keepLoading(async () => {
      const own = ++sent
      const next = await call(route, input).then(
        (value) => ({ value, problem: undefined }),
        (error) => afterFailure(problemOf(error)),
      )

      // An answer that a later one has overtaken is dropped.
      if (own < shown) return
      shown = own
      setLoaded((last) => ({ ...last, ...next, version: options?.version }))
    }, options)

    return () => {
      shown = Number.POSITIVE_INFINITY
      stop()
    }
  }, [route, inputText, options?.version])

  return loaded
}

export interface Action {
  busy: boolean
  problem?: Problem
  /** Resolves with whether the work succeeded, once the page shows its result. Does nothing while it is busy. */
  run(work: () => Promise<unknown>): Promise<boolean>
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false })
  const isRunning = useRef(false)

  const run = useCallback(async (work: () => Promise<unknown>) => {
    if (isRunning.current) return false
    isRunning.current = true
    setState({ busy: true })

    const problem = await work().then(() => undefined, problemOf)
    await Promise.all([...loaders].map((load) => load()))

    isRunning.current = false
    setState({ busy: false, problem })
    return problem === undefined
  }, [])

  return { ...state, run }
}
