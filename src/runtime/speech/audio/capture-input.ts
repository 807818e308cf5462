import { PassThrough, Readable } from 'node:stream'
import { DragomanError, UsageError } from '../../contracts/index.js'
import type { Workspace } from '../../core/workspace.js'
import { decodeWithFfmpeg } from './ffmpeg.js'

export interface CaptureInput {
  /** Takes the place of the microphone. */
  stream?: Readable
  /** As ffmpeg names them, with `-i` and `-f`. */
  device?: string
  format?: string
}

const MICROPHONES: Partial<Record<NodeJS.Platform, { format: string; device?: string }>> = {
  darwin: { format: 'avfoundation', device: ':default' },
  win32: { format: 'dshow' },
}
const OTHER_MICROPHONE = { format: 'alsa', device: 'default' }

/** How WAV, Ogg, FLAC, tagged MP3, WebM, AIFF, AU, CAF and AMR begin. Taken for raw samples, they would be noise. */
const CONTAINERS = ['RIFF', 'RF64', 'OggS', 'fLaC', 'ID3', '\x1aE\xdf\xa3', 'FORM', '.snd', 'caff', '#!AMR']
/** MP4 and M4A have their mark after a length. */
const MP4 = { mark: 'ftyp', offset: 4 }
const SIGNATURE_BYTES = 8
/** Ctrl-C also reaches the program that feeds the pipe, and its last samples are still on their way. */
const DRAIN_MS = 200

/** Live 16 kHz mono 16-bit samples, until the input ends or `stop` is aborted. */
export function captureSamples(workspace: Workspace, input: CaptureInput, stop: AbortSignal): AsyncGenerator<Buffer> {
  return input.stream ? fromStream(workspace, input.stream, input.format, stop) : fromDevice(workspace, input, stop)
}

function fromDevice(workspace: Workspace, input: CaptureInput, stop: AbortSignal): AsyncGenerator<Buffer> {
  const usual = MICROPHONES[process.platform] ?? OTHER_MICROPHONE
  const { format = usual.format, device = usual.device } = input
  const hint = `Name the microphone with --device and --input-format. \`ffmpeg -sources ${format}\` lists devices.`
  if (device === undefined) throw new UsageError('DEVICE_REQUIRED', 'This system has no default microphone.', { hint })

  return decodeWithFfmpeg(workspace, {
    input: ['-f', format, '-i', device],
    stop,
    failure: (said) => new DragomanError('CAPTURE_FAILED', `ffmpeg cannot record from ${device}: ${said}`, { hint }),
  })
}

async function* fromStream(
  workspace: Workspace,
  stream: Readable,
  format: string | undefined,
  stop: AbortSignal,
): AsyncGenerator<Buffer> {
  const gate = stream.pipe(new PassThrough())
  const close = (): void => {
    stream.unpipe(gate).destroy()
    gate.end()
  }
  const drain = (): void => void setTimeout(close, DRAIN_MS)

  stream.on('error', (error) => gate.destroy(error))
  stop.addEventListener('abort', drain)
  if (stop.aborted) drain()

  try {
    const { signature, blocks } = await peek(gate)
    const isContainer =
      CONTAINERS.some((mark) => signature.startsWith(mark)) || signature.startsWith(MP4.mark, MP4.offset)
    if (format === undefined && !isContainer) {
      yield* blocks
      return
    }

    // A recorder that writes WAV to a pipe cannot know the length that its header states.
    const endless = signature.startsWith('RIFF') ? ['-ignore_length', '1'] : []
    yield* decodeWithFfmpeg(workspace, {
      input: ['-protocol_whitelist', 'pipe', ...(format ? ['-f', format] : endless), '-i', 'pipe:0'],
      stdin: Readable.from(blocks).on('error', close),
      failure: (said) =>
        new DragomanError('CAPTURE_FAILED', `ffmpeg cannot read standard input: ${said}`, {
          hint: 'Send WAV or raw 16 kHz mono 16-bit samples, or name the format with --input-format. Give a whole file to `dragoman transcribe`.',
        }),
      onComplaint: (said) => workspace.reporter.warn(`Some sound from standard input may be missing: ${said}`),
    })
  } finally {
    stop.removeEventListener('abort', drain)
    close()
  }
}

/** A stream's first bytes, and the whole of it. */
async function peek(stream: Readable): Promise<{ signature: string; blocks: AsyncIterable<Buffer> }> {
  const rest = stream[Symbol.asyncIterator]() as AsyncIterableIterator<Buffer>
  let head = Buffer.alloc(0)

  while (head.length < SIGNATURE_BYTES) {
    const next = await rest.next()
    if (next.done) break
    head = Buffer.concat([head, next.value])
  }

  async function* blocks(): AsyncGenerator<Buffer> {
    if (head.length > 0) yield head
    yield* rest
  }
  return { signature: head.toString('latin1', 0, SIGNATURE_BYTES), blocks: blocks() }
}
