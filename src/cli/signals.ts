import { setMaxListeners } from 'node:events'
import { setImmediate, setTimeout } from 'node:timers/promises'
import { type DragomanError, ExitCode } from '../runtime/contracts/index.js'
import { COLLECT_SECONDS, StopRequest } from '../runtime/core/process/stop-request.js'
import type { Reporter } from '../runtime/core/reporter.js'
import { counted } from './terminal.js'

const EXIT_CODES = { SIGINT: ExitCode.interrupted, SIGTERM: ExitCode.terminated, SIGHUP: ExitCode.terminated }
type SignalName = keyof typeof EXIT_CODES

/** Work is committed as it is done, so a process that cannot wind down in time may simply end. */
const GRACE_MS = 1800
/** After a second signal. It leaves time to record a run as stopped, which would otherwise be continued as a crash. */
const URGENT_GRACE_MS = 1000
/** npm passes on a Ctrl-C that the terminal has already delivered. A person needs longer than this to press twice. */
const DUPLICATE_MS = 150

/** Turns the signals that ask the process to stop into one `AbortSignal`, and sees to it that the process ends. */
export class StopSignals {
  readonly #controller = new AbortController()
  readonly signal = this.#controller.signal

  #request: StopRequest | undefined
  #onNextCtrlC: (() => void) | undefined
  /** Pending for as long as another signal would be a copy of the last one. */
  #duplicates: Promise<void> | undefined

  constructor(private readonly reporter: Reporter) {
    setMaxListeners(0, this.signal)
  }

  listen(): AbortSignal {
    for (const name of Object.keys(EXIT_CODES) as SignalName[]) process.on(name, () => this.#receive(name))
    return this.signal
  }

  /** Stops the work for a reason other than a signal. */
  abort(reason: DragomanError): void {
    this.#controller.abort(reason)
  }

  /** The next Ctrl-C calls this instead of stopping the work. */
  divertCtrlC(handle: () => void): void {
    this.#onNextCtrlC = handle
  }

  #receive(name: SignalName): void {
    if (this.#duplicates) return
    this.#duplicates = this.#waitOutDuplicates()

    if (this.#request) {
      this.#request.hurry()
      void exitAfter(URGENT_GRACE_MS, this.#request.exit)
    } else if (name === 'SIGINT' && this.#onNextCtrlC) {
      this.#onNextCtrlC()
      this.#onNextCtrlC = undefined
    } else {
      void this.#stop(name)
    }
  }

  async #waitOutDuplicates(): Promise<void> {
    await setTimeout(DUPLICATE_MS, undefined, { ref: false })
    // A copy that came while the process was busy is only read after the timers.
    await setImmediate()
    this.#duplicates = undefined
  }

  async #stop(name: SignalName): Promise<void> {
    // The signal may have ended whoever reads the output, such as `tee`. That must not cost the replies.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

    const hint = 'Finished work is saved. Run the command again to go on.'
    const own = new StopRequest(`Stopped by ${name}.`, { exit: EXIT_CODES[name], hint })
    this.abort(own)

    // An MCP client leaves first and sends a signal later, so replies may be awaited already.
    const request = this.signal.reason instanceof StopRequest ? this.signal.reason : own
    this.#request = request

    if (request.replyCount > 0) {
      // The line offers a second Ctrl-C, so it waits until one would count.
      await Promise.race([this.#duplicates, request.collected])
      const wait = `waiting up to ${COLLECT_SECONDS} seconds for ${counted(request.replyCount, 'request')} in flight`
      this.reporter.info(`Stopping. Nothing new is sent; ${wait}. Ctrl-C again stops at once.`)
    }

    await request.collected
    await exitAfter(GRACE_MS, request.exit)
  }
}

async function exitAfter(ms: number, code: number): Promise<never> {
  await setTimeout(ms, undefined, { ref: false })
  process.exit(code)
}
