import { setMaxListeners } from 'node:events'
import { StopRequest } from '../../core/process/stop-request.js'
import type { Sender } from './sender.js'

/** A provider bills a request whether or not its reply is read, so a process that is asked to stop still reads it. */
export function collectingReplies(sender: Sender, stop: AbortSignal): Sender {
  const inFlight = new Set<Promise<unknown>>()
  const abandoned = new AbortController()
  setMaxListeners(0, abandoned.signal)

  async function onStop(): Promise<void> {
    if (stop.reason instanceof StopRequest) {
      stop.reason.collect(inFlight)
      await stop.reason.collected
    }
    abandoned.abort(stop.reason)
  }
  stop.addEventListener('abort', onStop)

  return {
    ...sender,

    send: (request, call) =>
      sender.send(request, () => {
        const reply = call(abandoned.signal)
        inFlight.add(reply)
        return reply.finally(() => inFlight.delete(reply))
      }),

    close() {
      stop.removeEventListener('abort', onStop)
      return sender.close()
    },
  }
}
