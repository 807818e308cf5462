import { execa } from 'execa'
import { wasMissing } from './missing-program.js'
import type { Secrets } from './secrets.js'

export interface CommandOptions {
  cwd: string
  secrets: Secrets
  variables?: Record<string, string | undefined>
  timeoutMs: number
  signal: AbortSignal
}

export interface CommandResult {
  outcome: 'passed' | 'failed' | 'timed_out' | 'not_started'
  exitCode: number | undefined
  /** Both streams, with secrets removed and the middle cut out of a long one. */
  output: string
}

const KEPT_CHARACTERS = 4000
const DRAIN_MS = 500
const HAS_PROCESS_GROUPS = process.platform !== 'win32'

/** Runs one of the project's own commands, without a shell and without Dragoman's keys. */
export async function runProjectCommand(command: readonly string[], options: CommandOptions): Promise<CommandResult> {
  const { cwd, secrets, signal } = options
  const [program = '', ...args] = command
  const env = { ...secrets.childEnvironment, ...options.variables }
  signal.throwIfAborted()

  const child = execa(program, args, {
    cwd,
    env,
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    // A group of its own, so that stopping a build script stops its children too.
    detached: HAS_PROCESS_GROUPS,
  })

  let timedOut = false
  const stopListening = (): void => {
    child.stdout.destroy()
    child.stderr.destroy()
  }
  const stop = (): void => {
    killGroup(child.pid)
    stopListening()
  }
  // A build may leave a daemon behind that holds its output open.
  child.once('exit', () => setTimeout(stopListening, DRAIN_MS).unref())
  const deadline = setTimeout(() => {
    timedOut = child.exitCode === null
    stop()
  }, options.timeoutMs)
  signal.addEventListener('abort', stop)

  const result = await child
  clearTimeout(deadline)
  signal.removeEventListener('abort', stop)
  signal.throwIfAborted()

  const { exitCode } = result
  if (child.pid === undefined) return { outcome: 'not_started', exitCode, output: result.originalMessage ?? '' }

  const ending = result.signal && !timedOut ? `\nIt was ended by ${result.signal}.` : ''
  const output = shorten(secrets.redact(`${result.all ?? ''}${ending}`).trim())
  if (timedOut) return { outcome: 'timed_out', exitCode, output }
  if (await wasMissing(program, result, { cwd, env })) return { outcome: 'not_started', exitCode, output }
  return { outcome: exitCode === 0 ? 'passed' : 'failed', exitCode, output }
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid !== undefined) process.kill(HAS_PROCESS_GROUPS ? -pid : pid, 'SIGKILL')
  } catch {
    // It has already ended.
  }
}

function shorten(output: string): string {
  if (output.length <= KEPT_CHARACTERS) return output
  return `${output.slice(0, KEPT_CHARACTERS / 2)}\n[…]\n${output.slice(-KEPT_CHARACTERS / 2)}`
}
