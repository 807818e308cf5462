import type { Readable } from 'node:stream'
import { execa } from 'execa'
import { type DragomanError, SAMPLE_RATE, UsageError } from '../../contracts/index.js'
import { wasMissing } from '../../core/process/missing-program.js'
import type { Workspace } from '../../core/workspace.js'

export interface Decoding {
  /** ffmpeg's options for the input, ending in `-i`'s value. */
  input: readonly string[]
  /** Keeps the samples in step with the container's clock, where the sound starts late or has holes. */
  keepTime?: boolean
  stdin?: Readable
  /** Ends the stream early and in good order: what ffmpeg has taken in still comes out. */
  stop?: AbortSignal
  failure(said: string): DragomanError
  /** ffmpeg finished, but had something to say. */
  onComplaint?(said: string): void
}

/** With no `-map`, ffmpeg takes the default one of several sound tracks, as a player does. */
const OUTPUT = ['-ac', '1', '-ar', String(SAMPLE_RATE), '-f', 's16le']
const KEEP_TIME = ['-af', 'aresample=async=1:first_pts=0']
const KEPT_CHARACTERS = 2000
const KEPT_LINES = 2
const STOP_GRACE_MS = 1000

/** Streams an input as 16 kHz mono 16-bit samples. Leaving the loop ends ffmpeg. */
export async function* decodeWithFfmpeg(workspace: Workspace, decoding: Decoding): AsyncGenerator<Buffer> {
  const { input, keepTime, stdin, stop } = decoding
  const { childEnvironment } = await workspace.secrets()
  const output = [...(keepTime ? KEEP_TIME : []), ...OUTPUT, '-flush_packets', keepTime ? '0' : '1', 'pipe:1']

  const child = execa('ffmpeg', ['-nostdin', '-loglevel', 'error', ...input, ...output], {
    env: childEnvironment,
    extendEnv: false,
    stdin: 'pipe',
    buffer: false,
    reject: false,
    forceKillAfterDelay: STOP_GRACE_MS,
    // Ctrl-C must reach this process alone. If it dies, the closed pipe ends ffmpeg.
    detached: process.platform !== 'win32',
  })

  let said = ''
  child.stderr.on('data', (text: Buffer) => {
    said = (said + text.toString()).slice(-KEPT_CHARACTERS)
  })
  if (stdin) stdin.pipe(child.stdin.on('error', () => {}))

  const end = (): void => void child.kill()
  stop?.addEventListener('abort', end)
  if (stop?.aborted) end()

  try {
    // execa throws away output that nobody reads, so nothing may be awaited before this.
    yield* child.stdout
    const result = await child

    if (await wasMissing('ffmpeg', result, { cwd: process.cwd(), env: childEnvironment })) throw missingFfmpeg()
    if (result.exitCode !== 0 && !stop?.aborted) throw decoding.failure(lastWords(said) || 'ffmpeg ended unexpectedly.')
    if (said.trim() !== '') decoding.onComplaint?.(lastWords(said))
  } finally {
    stop?.removeEventListener('abort', end)
    child.kill('SIGKILL')
  }
}

/** The end of ffmpeg's log as one line, without the names of its parts and of the input. */
function lastWords(said: string): string {
  const lines = said
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== '' && !line.includes('Last message repeated'))
    .slice(-KEPT_LINES)
  return lines.map((line) => line.replace(/^(\[[^\]]* @ \w+\] )+|^(file|pipe):.*: /, '').replace(/\.$/, '')).join('; ')
}

function missingFfmpeg(): UsageError {
  return new UsageError('FFMPEG_MISSING', 'This audio needs ffmpeg, which is not on the PATH.', {
    hint: 'Install it with `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`.',
  })
}
