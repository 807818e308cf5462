// A model runs in a process rather than a thread. A call into ONNX Runtime cannot be interrupted and may last many
// seconds. A thread inside one holds up the program's exit, whereas a process ends at once, and its crash stays its own.
import { type ChildProcess, fork } from 'node:child_process'
import { createRequire } from 'node:module'
import { DragomanError, type ExitCode } from '../../runtime/contracts/index.js'

/** What a process can be asked to do, by name. */
type ProcessTasks = Record<string, (input: never) => unknown>

interface TaskMessage {
  id: number
  name: string
  input: unknown
}

/** An error in transit. Only a `DragomanError` has an exit code. */
interface SentError {
  code?: string
  message: string
  hint?: string
  exit?: ExitCode
}

type ReplyMessage = { id: number } & ({ result: unknown } | { error: SentError })

interface Call {
  message: TaskMessage
  isSent: boolean
  resolve(result: unknown): void
  reject(error: unknown): void
}

interface ModelProcessOptions {
  /** The process runs `<script>.worker.ts`, which calls `serveTasks`. */
  script: string
  tasksAtOnce: number
  /** The error for the tasks of a process that ended by itself. */
  crashed(how: string): Error
}

/** What the system needs to start Node and load a library. No key is among them. */
const INHERITED_VARIABLES = /^(PATH|SYSTEMROOT|(DY)?LD_LIBRARY_PATH)$/i

/** Starts with its first task, and again with the next one after it has ended. */
export class ModelProcess<Tasks extends ProcessTasks> {
  readonly #calls = new Map<number, Call>()
  #child: ChildProcess | undefined
  #idle: Promise<void> | undefined
  #ended: Promise<void> | undefined
  #lastId = 0

  constructor(private readonly options: ModelProcessOptions) {}

  /** An abort rejects at once, and ends the process unless it is busy with other tasks too. */
  async perform<Name extends keyof Tasks & string>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    signal.throwIfAborted()

    const id = ++this.#lastId
    const reply = new Promise((resolve, reject) => {
      this.#calls.set(id, { message: { id, name, input }, isSent: false, resolve, reject })
    })
    const abort = (): void => this.#calls.get(id)?.reject(signal.reason)
    signal.addEventListener('abort', abort)
    this.#idle = Promise.allSettled([this.#idle, reply]).then(() => {})

    try {
      this.#sendWaiting()
      return (await reply) as Awaited<ReturnType<Tasks[Name]>>
    } finally {
      signal.removeEventListener('abort', abort)
      if (signal.aborted && this.#sent().every(({ message }) => message.id === id)) this.#kill()
      this.#calls.delete(id)

      // Later, so that the other tasks of an aborted signal have left the queue.
      setImmediate(() => this.#sendWaiting())
    }
  }

  /** Lets the tasks finish, then ends the process. */
  async close(): Promise<void> {
    await this.#idle
    this.#kill()
    await this.#ended
  }

  #sent(): Call[] {
    return [...this.#calls.values()].filter(({ isSent }) => isSent)
  }

  #sendWaiting(): void {
    for (const call of [...this.#calls.values()].slice(0, this.options.tasksAtOnce)) {
      if (call.isSent) continue

      call.isSent = true
      this.#child ??= this.#start()
      // A process that cannot be written to has ended, which its exit reports.
      this.#child.send(call.message, () => {})
    }
  }

  #kill(): void {
    this.#child?.kill('SIGKILL')
    this.#child = undefined
  }

  #start(): ChildProcess {
    const child = fork(createRequire(import.meta.url).resolve(`#workers/${this.options.script}`), {
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED_VARIABLES.test(name))),
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })

    child.on('message', (reply: ReplyMessage) => {
      const call = this.#calls.get(reply.id)

      if ('error' in reply) call?.reject(toError(reply.error))
      else call?.resolve(reply.result)
    })

    this.#ended = new Promise<string>((resolve) => {
      child.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`))
      child.on('error', (error) => resolve(error.message))
    }).then((how) => {
      if (this.#child !== child) return

      this.#kill()
      for (const call of this.#sent()) call.reject(this.options.crashed(how))
    })
    return child
  }
}

function toError({ code, message, hint, exit }: SentError): Error {
  if (code && exit) return new DragomanError(code, message, { hint, exit })
  return Object.assign(new Error(message), { code })
}

/** The other side: makes this process answer a `ModelProcess`, and end when its parent does. */
export function serveTasks(tasks: ProcessTasks): void {
  async function answer({ id, name, input }: TaskMessage): Promise<ReplyMessage> {
    try {
      return { id, result: await tasks[name]?.(input as never) }
    } catch (error) {
      const { code, message, hint, exit } = error as SentError
      return { id, error: { code, message, hint, exit } }
    }
  }

  process.on('message', async (message: TaskMessage) => process.send?.(await answer(message), () => {}))
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))

  // These reach the whole process group, but what they mean is for the parent to decide.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {})
}
