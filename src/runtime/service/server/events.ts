import type { Context } from 'hono'
import { streamSSE } from 'hono/streaming'
import type { Workspace } from '../../core/workspace.js'
import type { ControllerEvent, TranslationController } from '../../speech/tracks/controller/index.js'

/** Commits come by the hundred in a run, and one event says as much as all of them. */
const GATHER_MS = 100
/** Runs in PostgreSQL and edits to files leave no local commit, so a client is nudged now and then. */
const TICK_MS = 15_000
/** A client that reads slower than this fills no memory: it gets a `commit`, and reads the state afresh. */
const MOST_WAITING = 1000

export function streamEvents(
  context: Context,
  { clock, signal: stopping }: Workspace,
  controller: TranslationController,
  about: object,
): Response {
  return streamSSE(context, async (stream) => {
    const gone = new AbortController()
    const signal = AbortSignal.any([stopping, gone.signal])
    let changes: ControllerEvent[] = []
    let hasCommitted = false

    stream.onAbort(() => gone.abort())
    const unsubscribe = controller.subscribe((event) => {
      if (event.type === 'automation' && changes.length < MOST_WAITING) changes.push(event)
      else hasCommitted = true
    })
    const send = ({ type, ...data }: { type: string }): Promise<void> =>
      stream.writeSSE({ event: type, data: JSON.stringify(data) })

    await send({ type: 'ready', ...about })
    for (let quietMs = 0; !signal.aborted; quietMs += GATHER_MS) {
      const due = [
        ...changes,
        ...(hasCommitted ? [{ type: 'commit' }] : []),
        ...(quietMs >= TICK_MS ? [{ type: 'tick' }] : []),
      ]
      changes = []
      hasCommitted = false
      quietMs %= TICK_MS

      for (const event of due) await send(event)
      // The only rejection is that of the signal.
      await clock.sleep(GATHER_MS, signal).catch(() => {})
    }
    unsubscribe()
  })
}
