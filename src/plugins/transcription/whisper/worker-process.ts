// Whisper runs in a process rather than a thread. A call into ONNX Runtime cannot be interrupted and, with a large
// model, lasts many seconds. A thread inside one holds up the program's exit, whereas a process ends at once, and its
// model goes only together with the call.
import { type ChildProcess, fork } from 'node:child_process'
import {
  type ChunkRequest,
  type ChunkTranscript,
  DragomanError,
  type ExitCode,
  type InstalledModel,
} from '../../../runtime/contracts/index.js'
import { workerPath } from '../../embedded/worker-path.js'

export interface ModelLocation {
  checkpoint: string
  converted: string
  packages: InstalledModel['packages']
  threads: number
}

export type WorkerTask =
  | { kind: 'convert'; checkpoint: string; output: string }
  | { kind: 'transcribe'; model: ModelLocation; request: ChunkRequest }

interface Results {
  convert: undefined
  transcribe: ChunkTranscript
}

/** An error in transit. Only a `DragomanError` has an exit code. */
export interface WorkerFailure {
  code?: string
  message: string
  hint?: string
  exit?: ExitCode
}

export type Reply = { result: Results[WorkerTask['kind']] } | { failure: WorkerFailure }

interface Running {
  child: ChildProcess
  /** Resolves, with the cause, once the process is gone. */
  ended: Promise<string>
}

/** What the system needs to start Node and load a library. No key is among them. */
const INHERITED_VARIABLES = /^(PATH|SYSTEMROOT|(DY)?LD_LIBRARY_PATH)$/i

export class WorkerProcess {
  #running: Running | undefined
  #lastTask: Promise<unknown> = Promise.resolve()

  /** Tasks take turns. An abort rejects at once and ends the process, and the next task starts another. */
  async perform<Kind extends WorkerTask['kind']>(
    task: WorkerTask & { kind: Kind },
    signal: AbortSignal,
  ): Promise<Results[Kind]> {
    signal.throwIfAborted()
    const reply = this.#lastTask.then(() => this.#exchange(task, signal))
    this.#lastTask = reply.catch(() => {})

    const outcome = await new Promise<Reply>((resolve, reject) => {
      const abort = (): void => reject(signal.reason)
      signal.addEventListener('abort', abort)
      reply.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
    })

    if ('failure' in outcome) throw toError(outcome.failure)
    return outcome.result as Results[Kind]
  }

  async close(): Promise<void> {
    await this.#lastTask
    this.#running?.child.kill('SIGKILL')
    await this.#running?.ended
  }

  async #exchange(task: WorkerTask, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted()
    this.#running ??= this.#start()

    const { child, ended } = this.#running
    const kill = (): boolean => child.kill('SIGKILL')
    signal.addEventListener('abort', kill)

    const replied = new Promise<Reply>((resolve) => child.once('message', resolve))
    // A process that cannot be written to has ended, which is reported below.
    child.send(task, () => {})

    const outcome = await Promise.race([replied, ended])
    signal.removeEventListener('abort', kill)

    if (typeof outcome !== 'string' && !child.killed) return outcome
    throw new DragomanError('ENGINE_FAILED', `Whisper stopped unexpectedly (${await ended}).`, {
      hint: 'If the machine ran out of memory, choose a smaller model. Finished chunks are kept.',
    })
  }

  #start(): Running {
    const child = fork(workerPath('whisper'), {
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED_VARIABLES.test(name))),
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })

    const ended = new Promise<string>((resolve) => {
      child.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`))
      child.on('error', (error) => resolve(error.message))
    }).finally(() => {
      this.#running = undefined
    })
    return { child, ended }
  }
}

function toError({ code, message, hint, exit }: WorkerFailure): Error {
  if (code && exit) return new DragomanError(code, message, { hint, exit })
  return Object.assign(new Error(message), { code })
}
