// Runs git so that nothing can hang a run: no hooks, no prompts, and a deadline after a stop signal.
import { execFile } from 'node:child_process'
import { DragomanError, type Environment } from '../contracts/index.js'
import type { Secrets } from '../core/process/secrets.js'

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
    const settings = { ...options, config: [...ALWAYS, ...(options.config ?? [])] }
    const { exitCode, stdout, stderr } = await (options.silenceMs === undefined
      ? this.#runLocal(args, settings)
      : this.#runWatched(args, settings, options.silenceMs))

    if (exitCode !== 0) this.#deadline.throwIfAborted()
    return { exitCode, stdout, stderr: this.#tidy(stderr) }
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

  /** Plumbing is often silent or very long. simple-git waits 50 ms after the one, and makes a string of the other. */
  #runLocal(args: readonly string[], { input, config = [], hidden }: GitOptions): Promise<GitResult> {
    const options = {
      cwd: this.directory,
      env: { ...this.env, ...hidden },
      signal: AbortSignal.any([this.#deadline]),
      encoding: 'buffer',
      maxBuffer: Number.POSITIVE_INFINITY,
    } as const

    return new Promise((resolve) => {
      const child = execFile(
        'git',
        [...config.flatMap((one) => ['-c', one]), ...args],
        options,
        (error, stdout, said) => {
          const hasExited = typeof error?.code !== 'string'
          resolve({
            exitCode: hasExited ? child.exitCode : null,
            stdout,
            stderr: String(hasExited ? said : error?.message),
          })
        },
      )
      // Git may fail before it has read its input, and says why.
      child.stdin?.on('error', () => {}).end(input)
    })
  }

  async #runWatched(args: readonly string[], options: GitOptions, silenceMs: number): Promise<GitResult> {
    const { simpleGit } = await import('simple-git')
    const { input, config = [], hidden = {} } = options
    const veiled = Object.entries(hidden).map(([name, value]) => [name, { toString: () => value }])
    const env = { ...this.env, ...Object.fromEntries(veiled) }
    const streams: NodeJS.ReadableStream[] = []
    let result: GitResult = { exitCode: null, stdout: Buffer.of(), stderr: '' }

    const git = simpleGit({
      baseDir: this.directory,
      config: [...config],
      // The environment is the user's own, and the settings are this module's.
      allowEnvironment: Object.keys(env),
      allowConfig: ['*'],
      unsafe: { allowUnsafeConfigEnvCount: true },
      abort: AbortSignal.any([this.#deadline]),
      timeout: { block: silenceMs },
      // A helper that outlives git, such as a shared SSH connection, keeps its pipes open.
      completion: { onClose: true, onExit: 50 },
      input: () => input,
      errors: (error, { exitCode, stdOut, stdErr }) => {
        const silent = error instanceof Error && 'plugin' in error && error.plugin === 'timeout'
        const stderr = silent ? `No answer within ${silenceMs / 1000} s.` : Buffer.concat(stdErr).toString()
        result = { exitCode: silent ? null : exitCode, stdout: Buffer.concat(stdOut), stderr }
        return undefined
      },
    })

    await git
      .env(env)
      .outputHandler((_, stdout, stderr) => streams.push(stdout, stderr))
      .raw([...args])
    for (const stream of streams) (stream as NodeJS.ReadStream).destroy()
    return result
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
