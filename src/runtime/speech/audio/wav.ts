import { DragomanError, SAMPLE_RATE } from '../../contracts/index.js'

export interface ChannelLayout {
  channels: number
  /** Which of them, from 0, is the centre of surround sound. */
  centre?: number
}

interface SampleFormat extends ChannelLayout {
  /** Whether the samples are 16 kHz 16-bit PCM. */
  isChunkEncoding: boolean
  format: string
}

export interface WavHeader extends SampleFormat {
  dataOffset: number
  /** As the header states it, which need not be what the file holds. */
  dataBytes: number
}

const PCM = 1
const EXTENSIBLE = 0xfffe
const BLOCK_HEADER_BYTES = 8
/** The bits of front left, right and centre in a header's list of loudspeakers. */
const FRONT_THREE = 0b111
/** ffmpeg takes any four channels for 4.0, though they are more often four microphones. */
const FEWEST_IN_SURROUND = 5

const BROKEN_CHUNK_HINT =
  'Restore the file. If its recorder was cut off, `dragoman recordings repair` rescues the last chunk. Then retry the job.'

/** Undefined unless the bytes begin with a whole WAV header. */
export function readWavHeader(bytes: Buffer): WavHeader | undefined {
  if (bytes.toString('latin1', 0, 4) !== 'RIFF' || bytes.toString('latin1', 8, 12) !== 'WAVE') return undefined

  let format: SampleFormat | undefined
  for (let offset = 12; offset + BLOCK_HEADER_BYTES <= bytes.length; offset = blockEnd(bytes, offset)) {
    const name = bytes.toString('latin1', offset, offset + 4)
    const size = bytes.readUInt32LE(offset + 4)
    const body = offset + BLOCK_HEADER_BYTES

    if (name === 'fmt ') format = readFormat(bytes.subarray(body, body + size))
    if (name === 'data') return format && { ...format, dataOffset: body, dataBytes: size }
  }
  return undefined
}

/** Whether what follows the samples begins like a block of tags, rather than like more samples. */
export function beginsWithBlock(bytes: Buffer, bytesLeft = bytes.length): boolean {
  return (
    bytes.length >= BLOCK_HEADER_BYTES &&
    /^[\w ]{4}$/.test(bytes.toString('latin1', 0, 4)) &&
    BLOCK_HEADER_BYTES + bytes.readUInt32LE(4) <= bytesLeft
  )
}

/** The sample bytes of a chunk. Throws unless the file is whole and in the chunk format. */
export function pcmOfChunk(bytes: Buffer, file: string, channels = 1): Buffer {
  const broken = (message: string): DragomanError =>
    new DragomanError('CHUNK_BROKEN', message, { file, hint: BROKEN_CHUNK_HINT })

  const header = readWavHeader(bytes)
  if (!header) throw broken('The WAV header is broken or incomplete.')
  assertChunkFormat(header, file, channels)

  const { dataOffset, dataBytes } = header
  const held = bytes.length - dataOffset
  if (dataBytes > held) throw broken(`The file is truncated: it holds ${held} of the ${dataBytes} bytes in its header.`)
  if (dataBytes % (2 * channels) !== 0) throw broken('The audio ends in half a sample.')
  if (dataBytes < held && !beginsWithBlock(bytes.subarray(dataOffset + dataBytes))) {
    throw broken(`The header is unfinished: it counts ${dataBytes} of the ${held} bytes that follow it.`)
  }
  return bytes.subarray(dataOffset, dataOffset + dataBytes)
}

export function assertChunkFormat(header: WavHeader, file: string, channels: number): void {
  if (header.isChunkEncoding && header.channels === channels) return

  const expected = `16 kHz ${channels === 1 ? 'mono' : `${channels}-channel`} 16-bit PCM`
  throw new DragomanError('CHUNK_FORMAT', `The chunk is ${header.format}, not ${expected}.`, {
    file,
    hint: `Convert it with \`ffmpeg -i IN -ar 16000 -ac ${channels} -c:a pcm_s16le OUT\`, then retry the job.`,
  })
}

/** A copy of the whole samples in the bytes. */
export function samplesOf(pcm: Uint8Array): Int16Array {
  const samples = new Int16Array(pcm.length >> 1)
  new Uint8Array(samples.buffer).set(pcm.subarray(0, samples.byteLength))
  return samples
}

/** Blocks are padded to an even length. */
function blockEnd(bytes: Buffer, offset: number): number {
  const size = bytes.readUInt32LE(offset + 4)
  return offset + BLOCK_HEADER_BYTES + size + (size % 2)
}

function readFormat(body: Buffer): SampleFormat | undefined {
  if (body.length < 16) return undefined

  const stated = body.readUInt16LE(0)
  const encoding = stated === EXTENSIBLE && body.length >= 26 ? body.readUInt16LE(24) : stated
  const [channels, rate, bits] = [body.readUInt16LE(2), body.readUInt32LE(4), body.readUInt16LE(14)]
  const loudspeakers = stated === EXTENSIBLE && body.length >= 24 ? body.readUInt32LE(20) : 0

  return {
    channels,
    centre: channels >= FEWEST_IN_SURROUND && (loudspeakers & FRONT_THREE) === FRONT_THREE ? 2 : undefined,
    isChunkEncoding: encoding === PCM && rate === SAMPLE_RATE && bits === 16,
    format: `${rate} Hz ${channels}-channel ${bits}-bit ${encoding === PCM ? 'PCM' : `audio in encoding ${encoding}`}`,
  }
}
