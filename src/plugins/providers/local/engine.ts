import { type ChildProcess, fork } from 'node:child_process'
import { DragomanError } from '../../../runtime/contracts/index.js'
import { workerPath } from '../../embedded/worker-path.js'
import type { EngineReply, EngineRequest, EngineSetup } from './messages.js'

/** What Node and the native library need to start. No key is among them. */
const INHERITED = ['PATH', 'SystemRoot', 'LD_LIBRARY_PATH']

interface Pending {
  resolve(strings: string[]): void
  reject(error: unknown): void
}

/**
 * Runs the model in a process of its own, started on demand. Unlike a thread, a process can be ended in the middle of
 * a native call, and cannot take the command down with it.
 */
export class Engine {
  readonly #pending = new Map<number, Pending>()
  #child: ChildProcess | undefined
  #lastId = 0

  async translate(setup: EngineSetup, request: Omit<EngineRequest, 'id'>, signal: AbortSignal): Promise<string[]> {
    signal.throwIfAborted()
    this.#child ??= this.#start(setup)

    const child = this.#child
    const id = ++this.#lastId
    const abort = (): void => this.#pending.get(id)?.reject(signal.reason)
    signal.addEventListener('abort', abort)

    try {
      return await new Promise((resolve, reject) => {
        this.#pending.set(id, { resolve, reject })
        child.send({ id, ...request } satisfies EngineRequest, () => {})
      })
    } finally {
      signal.removeEventListener('abort', abort)
      this.#pending.delete(id)
      if (signal.aborted && this.#pending.size === 0) this.stop(signal.reason)
    }
  }

  /** Ends the process. Requests that it has not answered reject with the reason. */
  stop(reason: unknown): void {
    this.#child?.kill('SIGKILL')
    this.#child = undefined
    for (const { reject } of this.#pending.values()) reject(reason)
  }

  #start(setup: EngineSetup): ChildProcess {
    const child = fork(workerPath('local-engine'), [JSON.stringify(setup)], {
      env: Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })

    const fail = (how: string): void => {
      const hint = 'It may have run out of memory. Finished work is saved: run the command again.'
      const error = new DragomanError('MODEL_FAILED', `The embedded model's process ended (${how}).`, { hint })
      if (this.#child === child) this.stop(error)
    }

    child.on('error', (error) => fail(error.message))
    child.on('exit', (code, signal) => fail(signal ?? `exit ${code}`))
    child.on('message', (reply: EngineReply) => {
      const pending = this.#pending.get(reply.id)

      if ('strings' in reply) pending?.resolve(reply.strings)
      else pending?.reject(new DragomanError(reply.problem.code, reply.problem.message, { hint: reply.problem.hint }))
    })
    return child
  }
}
