// A browser allows six connections to one host, so one tab reads the service's events and tells the others.
import { problemOf, request } from './api.js'
import { Signal } from './signal.js'

export interface LiveConnection {
  state: 'connecting' | 'live' | 'offline' | 'signed out'
  project?: string
}

type TabMessage = LiveConnection | 'changed' | 'joined'

const RECONNECT_MS = 1000

export const connection = new Signal<LiveConnection>({ state: 'connecting' })
/** Counts the times that the service has said to look again. */
export const changes = new Signal(0)

const tabs = new BroadcastChannel('events')
let isReader = false

export const projectName = (): string | undefined => connection.value.project
export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms))

export function connect(): void {
  let visible = new AbortController()

  // A browser slows or freezes a hidden tab, so that one leaves the reading to a tab in view.
  function followVisibility(): void {
    visible.abort()
    if (document.hidden) return

    visible = new AbortController()
    const { signal } = visible
    tabs.postMessage('joined')
    // The only rejection is that of the signal.
    navigator.locks.request('events', { signal }, () => readForAllTabs(signal)).catch(() => {})
    receive('changed')
  }

  tabs.onmessage = ({ data }) => receive(data)
  document.addEventListener('visibilitychange', followVisibility)
  followVisibility()
}

function receive(message: TabMessage): void {
  if (message === 'changed') changes.value++
  else if (message !== 'joined') connection.value = { ...message, project: message.project ?? projectName() }
  else if (isReader) tabs.postMessage(connection.value)
}

function tellAllTabs(message: TabMessage): void {
  tabs.postMessage(message)
  receive(message)
}

async function readForAllTabs(signal: AbortSignal): Promise<void> {
  isReader = true

  while (!signal.aborted) {
    const ending = await readEvents(signal).catch(problemOf)
    if (signal.aborted) break

    tellAllTabs({ state: ending?.code === 'TOKEN_REQUIRED' ? 'signed out' : 'offline' })
    await pause(RECONNECT_MS)
  }
  isReader = false
}

/** EventSource cannot send the token, so the stream is read by hand. */
async function readEvents(signal: AbortSignal): Promise<void> {
  const reader = (await request('events', { signal })).body?.pipeThrough(new TextDecoderStream()).getReader()
  let unread = ''

  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const events = (unread + part.value).split('\n\n')
    unread = events.pop() ?? ''

    const about = /^event: ready\ndata: (.*)/.exec(events[0] ?? '')?.[1]
    if (about) tellAllTabs({ state: 'live', project: (JSON.parse(about) as { project: string }).project })
    if (events.length > 0) tellAllTabs('changed')
  }
}
