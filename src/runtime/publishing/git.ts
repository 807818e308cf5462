// Runs git so that nothing can hang a run: no hooks, no prompts, and a deadline after a stop signal.
import { simpleGit } from 'simple-git'
import { DragomanError, type Environment } from '../contracts/index.js'
import type { Secrets } from '../process/secrets.js'

export interface GitOptions {
  input?: string | Buffer
  config?: readonly string[]
  /** Variables whose values must stay out of debug logs. */
  hidden?: Readonly<Record<string, string>>
  /** For a command that waits for something outside: gives up after this long without output. */
  silenceMs?: number
}

export interface GitResult {
  /** Null when a signal ended it. */
  exitCode: number | null
  stdout: Buffer
  /** With secrets removed. */
  stderr: string
}

/** What is left of the two seconds after a signal, once the run has been recorded. */
const GRACE_MS = 1400
const ALWAYS = ['core.hooksPath=/dev/null', 'gc.auto=0', 'maintenance.auto=false', 'log.showSignature=false']
const UNATTENDED = {
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS: 'false',
  SSH_ASKPASS_REQUIRE: 'force',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_LITERAL_PATHSPECS: '1',
  LANGUAGE: 'en',
}
const PROGRESS_LINE =
  /^(remote: )?((Enumerating|Counting|Compressing|Writing|Receiving|Unpacking) objects|Resolving deltas|Delta compression|Total \d|hint:)/

const deadlines = new WeakMap<AbortSignal, AbortSignal>()

/** Aborts a little after `stop` does, which leaves time to publish what is finished. */
export function deadlineAfter(stop: AbortSignal): AbortSignal {
  const known = deadlines.get(stop)
  if (known) return known

  const controller = new AbortController()
  const start = (): void => void setTimeout(() => controller.abort(stop.reason), GRACE_MS).unref()
  if (stop.aborted) start()
  else stop.addEventListener('abort', start)

  deadlines.set(stop, controller.signal)
  return controller.signal
}

export class Git {
  readonly directory: string
  readonly env: Environment
  readonly #redact: Secrets['redact']
  readonly #deadline: AbortSignal

  constructor(directory: string, secrets: Secrets, deadline: AbortSignal) {
    this.directory = directory
    this.env = { ...secrets.childEnvironment, ...UNATTENDED }
    this.#redact = secrets.redact
    this.#deadline = deadline
  }

  /** Returns however git exits. */
  async attempt(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    const { input, config = [], hidden = {}, silenceMs } = options
    const veiled = Object.entries(hidden).map(([name, value]) => [name, { toString: () => value }])
    const env = { ...this.env, ...Object.fromEntries(veiled) }
    const abort = AbortSignal.any([this.#deadline])
    const streams: NodeJS.ReadableStream[] = []
    let result: GitResult = { exitCode: null, stdout: Buffer.of(), stderr: '' }

    const git = simpleGit({
      baseDir: this.directory,
      config: [...ALWAYS, ...config],
      // The environment is the user's own, and the settings are this module's.
      allowEnvironment: Object.keys(env),
      allowConfig: ['*'],
      unsafe: { allowUnsafeConfigEnvCount: true },
      abort,
      timeout: silenceMs === undefined ? undefined : { block: silenceMs },
      // A helper that outlives git, such as a shared SSH connection, keeps its pipes open.
      completion: { onClose: true, onExit: silenceMs === undefined ? false : 50 },
      input: () => input,
      errors: (error, { exitCode, stdOut, stdErr }) => {
        const silent = error instanceof Error && 'plugin' in error && error.plugin === 'timeout'
        const said = silent ? `No answer within ${(silenceMs ?? 0) / 1000} s.` : Buffer.concat(stdErr).toString()
        result = { exitCode: silent ? null : exitCode, stdout: Buffer.concat(stdOut), stderr: this.#tidy(said) }
        return undefined
      },
    })

    await git
      .env(env)
      .outputHandler((_, stdout, stderr) => {
        streams.push(stdout, stderr)
        // simple-git sleeps for 50 ms after a command that it has heard nothing from, though the pipes have closed.
        process.nextTick(() => stderr.emit('data', Buffer.of()))
      })
      .raw([...args])
    for (const stream of streams) (stream as NodeJS.ReadStream).destroy()

    if (result.exitCode !== 0) this.#deadline.throwIfAborted()
    return result
  }

  async bytes(args: readonly string[], options?: GitOptions): Promise<Buffer> {
    const result = await this.attempt(args, options)
    if (result.exitCode === 0) return result.stdout
    throw gitFailure(args, result)
  }

  async text(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '')
  }

  /** For a command that says "no" by exiting with 1. */
  async answer(args: readonly string[]): Promise<string | undefined> {
    const result = await this.attempt(args)
    if (result.exitCode === 0) return result.stdout.toString().replace(/\n$/, '')
    if (result.exitCode === 1) return undefined
    throw gitFailure(args, result)
  }

  /** The output of a `-z` command. */
  async fields(args: readonly string[], options?: GitOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString().split('\0').slice(0, -1)
  }

  #tidy(stderr: string): string {
    const lines = stderr.split(/[\r\n]+/).filter((line) => line.trim() !== '' && !PROGRESS_LINE.test(line))
    return this.#redact(lines.map((line) => line.trimEnd()).join('\n')).slice(0, 2000)
  }
}

function gitFailure([command]: readonly string[], { stderr }: GitResult): DragomanError {
  return new DragomanError('GIT_FAILED', `\`git ${command}\` failed${stderr ? `:\n${stderr}` : '.'}`, {
    hint: 'Fix what git reports and run again. The translations are saved.',
  })
}
