import { DragomanError, SAMPLE_RATE } from '../../contracts/index.js'

export interface WavHeader {
  /** Whether the samples are 16 kHz mono 16-bit PCM. */
  isChunkFormat: boolean
  format: string
  dataOffset: number
  /** As the header states it, which need not be what the file holds. */
  dataBytes: number
}

const PCM = 1
const EXTENSIBLE = 0xfffe
const BLOCK_HEADER_BYTES = 8

const BROKEN_CHUNK_HINT =
  'Restore the file. If its recorder was cut off, `dragoman recordings repair` rescues the last chunk. Then retry the job.'

/** Undefined unless the bytes begin with a whole WAV header. */
export function readWavHeader(bytes: Buffer): WavHeader | undefined {
  if (bytes.toString('latin1', 0, 4) !== 'RIFF' || bytes.toString('latin1', 8, 12) !== 'WAVE') return undefined

  let format: Pick<WavHeader, 'isChunkFormat' | 'format'> | undefined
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
export function pcmOfChunk(bytes: Buffer, file: string): Buffer {
  const broken = (message: string): DragomanError =>
    new DragomanError('CHUNK_BROKEN', message, { file, hint: BROKEN_CHUNK_HINT })

  const header = readWavHeader(bytes)
  if (!header) throw broken('The WAV header is broken or incomplete.')
  assertChunkFormat(header, file)

  const { dataOffset, dataBytes } = header
  const held = bytes.length - dataOffset
  if (dataBytes > held) throw broken(`The file is truncated: it holds ${held} of the ${dataBytes} bytes in its header.`)
  if (dataBytes % 2 === 1) throw broken('The audio ends in half a sample.')
  if (dataBytes < held && !beginsWithBlock(bytes.subarray(dataOffset + dataBytes))) {
    throw broken(`The header is unfinished: it counts ${dataBytes} of the ${held} bytes that follow it.`)
  }
  return bytes.subarray(dataOffset, dataOffset + dataBytes)
}

export function assertChunkFormat({ isChunkFormat, format }: WavHeader, file: string): void {
  if (isChunkFormat) return

  throw new DragomanError('CHUNK_FORMAT', `The chunk is ${format}, not 16 kHz mono 16-bit PCM.`, {
    file,
    hint: 'Convert it with `ffmpeg -i IN -ar 16000 -ac 1 -c:a pcm_s16le OUT`, then retry the job.',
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

function readFormat(body: Buffer): Pick<WavHeader, 'isChunkFormat' | 'format'> | undefined {
  if (body.length < 16) return undefined

  const stated = body.readUInt16LE(0)
  const encoding = stated === EXTENSIBLE && body.length >= 26 ? body.readUInt16LE(24) : stated
  const [channels, rate, bits] = [body.readUInt16LE(2), body.readUInt32LE(4), body.readUInt16LE(14)]

  return {
    isChunkFormat: encoding === PCM && channels === 1 && rate === SAMPLE_RATE && bits === 16,
    format: `${rate} Hz ${channels}-channel ${bits}-bit ${encoding === PCM ? 'PCM' : `audio in encoding ${encoding}`}`,
  }
}
