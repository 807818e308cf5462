// Runs git so that nothing can hang a run: no hooks, no prompts, and a deadline after a stop signal.
import { Readable } from 'node:stream'
import { GitError, GitPluginError, type SimpleGit, type SimpleGitOptions, simpleGit } from 'simple-git'
import { DragomanError, type Environment } from '../contracts/index.js'
import { queryGit } from '../core/files/listing.js'
import type { Secrets } from '../core/process/secrets.js'
import { StopRequest } from '../core/process/stop-request.js'

export interface GitOptions {
  input?: string | Buffer
  config?: readonly string[]
  env?: Environment
  /** For a command that waits for something outside: gives up after this long without output. */
  silenceMs?: number
}

/** A stopped process ends two seconds after its last reply. Git gets this much, and the rest is for recording the run. */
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
  /^(remote: )?((Enumerating|Counting|Compressing|Writing|Receiving|Unpacking) objects|Resolving deltas|Delta compression|Total \d|hint:|Pushing to |POST git-)/

const deadlines = new WeakMap<AbortSignal, AbortSignal>()

/** Aborts a little after `stop` does, which leaves time to publish what is finished. */
export function deadlineAfter(stop: AbortSignal): AbortSignal {
  const known = deadlines.get(stop)
  if (known) return known

  const controller = new AbortController()
  const abort = (): void => controller.abort(stop.reason)

  async function start(): Promise<void> {
    if (stop.reason instanceof StopRequest) {
      stop.reason.urgent.addEventListener('abort', abort)
      await stop.reason.collected
    }
    setTimeout(abort, GRACE_MS).unref()
  }

  if (stop.aborted) void start()
  else stop.addEventListener('abort', start)

  deadlines.set(stop, controller.signal)
  return controller.signal
}

export class GitFailure extends DragomanError {
  /** Undefined when git did not exit by itself. */
  readonly exitCode: number | undefined
  /** Git's complaint, with secrets removed. */
  readonly reason: string

  constructor(reason: string, exitCode?: number) {
    super('GIT_FAILED', `Git failed${reason ? `:\n${reason}` : '.'}`, {
      hint: 'Fix what git reports and run again. The translations are saved.',
    })
    this.exitCode = exitCode
    this.reason = reason
  }
}

/** For `catch`: returns git's failure, and throws any other. */
export function asGitFailure(error: unknown): GitFailure {
  if (error instanceof GitFailure) return error
  throw error
}

export class Git {
  readonly directory: string
  readonly env: Environment
  readonly #secrets: Secrets
  readonly #deadline: AbortSignal

  constructor(directory: string, secrets: Secrets, deadline: AbortSignal, env: Environment = {}) {
    this.directory = directory
    this.env = { ...secrets.childEnvironment, ...UNATTENDED, ...env }
    this.#secrets = secrets
    this.#deadline = deadline
  }

  /** Git for another working tree. */
  at(directory: string, env?: Environment): Git {
    return new Git(directory, this.#secrets, this.#deadline, env)
  }

  /** Throws a `GitFailure` unless git exits with 0. */
  async run<Result>(task: (git: SimpleGit) => Promise<Result>, options: GitOptions = {}): Promise<Result> {
    const { input, config = [], silenceMs } = options
    const env = { ...this.env, ...options.env }
    const pipes: unknown[] = []

    const git = simpleGit({
      baseDir: this.directory,
      config: [...ALWAYS, ...config],
      // The environment is the user's own, and the settings are Dragoman's.
      allowEnvironment: Object.keys(env),
      allowConfig: ['*'],
      unsafe: { allowUnsafeConfigEnvCount: true },
      abort: AbortSignal.any([this.#deadline]),
      timeout: { block: silenceMs ?? 0 },
      // A helper that outlives git, such as a shared SSH connection, keeps its pipes open.
      completion: { onClose: true, onExit: silenceMs === undefined ? false : 50 },
      input: () => input,
      errors: failUnlessZero,
    })

    try {
      return await task(git.env(env).outputHandler((_, stdout, stderr) => pipes.push(stdout, stderr)))
    } catch (error) {
      this.#deadline.throwIfAborted()
      if (error instanceof ExitError) throw new GitFailure(this.#tidy(error.message), error.exitCode)
      if (!(error instanceof GitPluginError) || error.plugin !== 'timeout') throw error
      throw new GitFailure(`No answer within ${Number(silenceMs) / 1000} s.`)
    } finally {
      for (const pipe of pipes) if (pipe instanceof Readable) pipe.destroy()
    }
  }

  /** For plumbing, which simple-git has no methods for. */
  async text(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.run((git) => git.raw([...args]), options)).replace(/\n$/, '')
  }

  /** The output of a `-z` command. */
  async fields(args: readonly string[], options?: GitOptions): Promise<string[]> {
    return (await this.text(args, options)).split('\0').slice(0, -1)
  }

  /** For a question that usually has an empty answer. That takes 55 ms through simple-git, and 2 ms directly. */
  query(args: readonly string[]): string {
    const answer = queryGit(this.directory, this.env, args)
    if (!answer) throw new GitFailure(`git ${args.join(' ')}`)
    return answer.toString().trimEnd()
  }

  #tidy(stderr: string): string {
    const lines = stderr.split(/[\r\n]+/).filter((line) => line.trim() !== '' && !PROGRESS_LINE.test(line))
    return this.#secrets.redact(lines.map((line) => line.trimEnd()).join('\n')).slice(0, 2000)
  }
}

class ExitError extends GitError {
  exitCode: number | undefined
}

/** By default, simple-git takes a command that fails without a word for a success. */
const failUnlessZero: SimpleGitOptions['errors'] = (error, { exitCode, stdOut, stdErr }) => {
  if (exitCode === 0 || error instanceof GitPluginError) return error

  // `push --porcelain` gives its reasons on stdout.
  const rejections =
    Buffer.concat(stdOut)
      .toString()
      .match(/^!\t.*/gm) ?? []
  return Object.assign(new ExitError(undefined, [Buffer.concat(stdErr), ...rejections].join('\n')), { exitCode })
}
