import { setMaxListeners } from 'node:events'
import { DragomanError, ExitCode } from '../runtime/contracts/index.js'

const EXIT_CODES = { SIGINT: ExitCode.interrupted, SIGTERM: ExitCode.terminated, SIGHUP: ExitCode.terminated }
/** Work is committed as it is done, so a process that cannot wind down in time may simply end. */
const GRACE_MS = 1800

/** Aborts with `own`, or when the process is asked to stop. It then ends at a second request, or after the grace. */
export function stopSignal(own: AbortSignal): AbortSignal {
  const controller = new AbortController()
  const signal = AbortSignal.any([controller.signal, own])
  setMaxListeners(0, signal)

  for (const [name, exit] of Object.entries(EXIT_CODES)) {
    process.on(name, () => {
      if (controller.signal.aborted) process.exit(exit)

      const hint = 'Finished work is saved. Run the command again to go on.'
      controller.abort(new DragomanError('INTERRUPTED', `Stopped by ${name}.`, { exit, hint }))
      setTimeout(() => process.exit(exit), GRACE_MS).unref()
    })
  }
  return signal
}
