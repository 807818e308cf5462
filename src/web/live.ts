// Keeps what is on the page as it is in the database: the service says when to look again.
import { useCallback, useEffect, useRef, useState } from 'preact/hooks'
import type { Problem } from '../runtime/contracts/index.js'
import { call, problemOf, type Route, type RouteInput, type RouteResult, request } from './api.js'

export interface LiveConnection {
  state: 'connecting' | 'live' | 'offline' | 'signed out'
  project?: string
}

const RECONNECT_MS = 1500
/** A query rests this many times as long as it took, so that a slow one cannot keep the service busy. */
const REST_FACTOR = 10

const changes = new EventTarget()
const announceChange = (): boolean => changes.dispatchEvent(new Event('change'))
const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms))

/** EventSource cannot send the token, so the stream is read by hand. */
async function listen(onReady: (project: string) => void): Promise<void> {
  const reader = (await request('events')).body?.pipeThrough(new TextDecoderStream()).getReader()
  let unread = ''

  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const events = (unread + part.value).split('\n\n')
    unread = events.pop() ?? ''

    const about = /^event: ready\ndata: (.*)/.exec(events[0] ?? '')?.[1]
    if (about) onReady((JSON.parse(about) as { project: string }).project)
    if (events.length > 0) announceChange()
  }
}

export function useConnection(): LiveConnection {
  const [connection, setConnection] = useState<LiveConnection>({ state: 'connecting' })

  useEffect(() => {
    async function stayConnected(): Promise<never> {
      for (;;) {
        const ending = await listen((project) => setConnection({ state: 'live', project })).catch(problemOf)
        setConnection(({ project }) => ({
          project,
          state: ending?.code === 'TOKEN_REQUIRED' ? 'signed out' : 'offline',
        }))
        await pause(RECONNECT_MS)
      }
    }
    void stayConnected()
  }, [])

  return connection
}

export interface Loaded<Value> {
  value?: Value
  problem?: Problem
}

/** The last value stays, so that an outage does not blank the page or an open editor. What was deleted goes. */
function afterFailure(problem: Problem): Loaded<never> {
  return problem.code.endsWith('_NOT_FOUND') ? { value: undefined, problem } : { problem }
}

export function useQuery<Of extends Route>(route: Of, input: RouteInput<Of>): Loaded<RouteResult<Of>> {
  const [loaded, setLoaded] = useState<Loaded<RouteResult<Of>>>({})
  const inputText = JSON.stringify(input)

  useEffect(() => {
    let isActive = true
    let isStale = true
    let isBusy = false

    async function refresh(): Promise<void> {
      isStale = true
      if (isBusy) return

      isBusy = true
      while (isStale && isActive && !document.hidden) {
        isStale = false
        const startedAt = performance.now()
        const next = await call(route, JSON.parse(inputText)).then(
          (value) => ({ value, problem: undefined }),
          (error) => afterFailure(problemOf(error)),
        )

        if (isActive) setLoaded((last) => ({ ...last, ...next }))
        await pause(route === 'project/status' ? (performance.now() - startedAt) * REST_FACTOR : 50)
      }
      isBusy = false
    }

    void refresh()
    changes.addEventListener('change', refresh)
    document.addEventListener('visibilitychange', refresh)
    return () => {
      isActive = false
      changes.removeEventListener('change', refresh)
      document.removeEventListener('visibilitychange', refresh)
    }
  }, [route, inputText])

  return loaded
}

export interface Action {
  busy: boolean
  problem?: Problem
  /** Resolves with whether the work succeeded. */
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
    isRunning.current = false
    setState({ busy: false, problem })
    announceChange()
    return problem === undefined
  }, [])

  return { ...state, run }
}
