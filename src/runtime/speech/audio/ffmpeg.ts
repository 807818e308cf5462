import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { execa } from 'execa'
import { type DragomanError, SAMPLE_RATE, UsageError } from '../../contracts/index.js'
import { wasMissing } from '../../core/process/missing-program.js'
import type { Workspace } from '../../core/workspace.js'

export interface Decoding {
  /** ffmpeg's options for the input, ending in `-i`'s value. */
  input: readonly string[]
  /** Its options for the output, which goes to `pipe:1`. By default, live 16 kHz mono 16-bit samples. */
  output?: readonly string[]
  stdin?: Readable
  /** Ends the stream early and in good order: what ffmpeg has taken in still comes out. */
  stop?: AbortSignal
  failure(said: string): DragomanError
  /** ffmpeg finished, but had something to say. */
  onComplaint?(said: string): void
  /** Gets each line in which ffmpeg describes its work. */
  onInfo?(line: string): void
}

export const MONO_SAMPLES = ['-ac', '1', '-ar', String(SAMPLE_RATE), '-f', 's16le']
const LIVE_OUTPUT = [...MONO_SAMPLES, '-flush_packets', '1', 'pipe:1']
const LOGGING = ['-hide_banner', '-nostats', '-loglevel', 'level+info']
/** The names of the parts that speak, and the level. A line without them goes on from the one before. */
const LINE_PREFIX = /^(?:\[[^\]]* @ \w+\] )*\[(info|warning|error|fatal|panic)\] /
const KEPT_CHARACTERS = 1000
const KEPT_LINES = 2
const STOP_GRACE_MS = 1000

/** Streams what ffmpeg makes of an input. Leaving the loop ends ffmpeg. */
export async function* decodeWithFfmpeg(workspace: Workspace, decoding: Decoding): AsyncGenerator<Buffer> {
  const { input, output = LIVE_OUTPUT, stdin, stop } = decoding
  const { childEnvironment } = await workspace.secrets()

  const child = execa('ffmpeg', ['-nostdin', ...LOGGING, ...input, ...output], {
    env: childEnvironment,
    extendEnv: false,
    stdin: 'pipe',
    buffer: false,
    reject: false,
    forceKillAfterDelay: STOP_GRACE_MS,
    // Ctrl-C must reach this process alone. If it dies, the closed pipe ends ffmpeg.
    detached: process.platform !== 'win32',
  })

  const errors = readLog(child.stderr, decoding.onInfo)
  if (stdin) stdin.pipe(child.stdin.on('error', () => {}))

  const end = (): void => void child.kill()
  stop?.addEventListener('abort', end)
  if (stop?.aborted) end()

  try {
    // execa throws away output that nobody reads, so nothing may be awaited before this.
    yield* child.stdout
    const result = await child
    const said = errors.join('; ')

    if (await wasMissing('ffmpeg', result, { cwd: process.cwd(), env: childEnvironment })) throw missingFfmpeg()
    if (result.exitCode !== 0 && !stop?.aborted) throw decoding.failure(said || 'ffmpeg ended unexpectedly.')
    if (said !== '') decoding.onComplaint?.(said)
  } finally {
    stop?.removeEventListener('abort', end)
    child.kill('SIGKILL')
  }
}

/** Returns a list that holds the last errors so far, without the names of ffmpeg's parts and of the input. */
function readLog(log: Readable, onInfo: Decoding['onInfo']): string[] {
  const errors: string[] = []
  let level = 'error'

  createInterface({ input: log, crlfDelay: Infinity }).on('line', (line) => {
    level = LINE_PREFIX.exec(line)?.[1] ?? level
    const text = line.replace(LINE_PREFIX, '')

    if (level === 'info') return onInfo?.(text)
    if (level === 'warning' || text.trim() === '' || text.includes('Last message repeated')) return

    errors.push(text.replace(/^(file|pipe):.*: |\.$/g, '').slice(-KEPT_CHARACTERS))
    if (errors.length > KEPT_LINES) errors.shift()
  })
  return errors
}

function missingFfmpeg(): UsageError {
  return new UsageError('FFMPEG_MISSING', 'This audio needs ffmpeg, which is not on the PATH.', {
    hint: 'Install it with `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`.',
  })
}
