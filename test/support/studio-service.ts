import { onTestFinished } from 'vitest'
import { DragomanError } from '../../src/runtime/contracts/index.js'
import { startService } from '../../src/runtime/service/server/service.js'
import type { Studio } from './transcription.js'

/** The service in this process, with the studio's scripted engine. */
export async function serveStudio(studio: Studio) {
  const stopping = new AbortController()
  const service = await startService(studio.open({ signal: stopping.signal }), { port: 0, version: 'test' })

  function stop() {
    stopping.abort(new DragomanError('INTERRUPTED', 'The test has ended.'))
    return service.stopped
  }
  onTestFinished(stop)

  return { ...service, stop }
}
