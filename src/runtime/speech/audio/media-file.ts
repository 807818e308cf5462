import { createReadStream } from 'node:fs'
import { open } from 'node:fs/promises'
import { DragomanError, UsageError } from '../../contracts/index.js'
import type { Workspace } from '../../core/workspace.js'
import { Cutter } from './cutter.js'
import { beginsWithBlock, readWavHeader, type WavHeader } from './wav.js'

const HEADER_BYTES = 64 * 1024
const BLOCK_BYTES = 512 * 1024
/** A program that writes WAV to a pipe cannot know the length, and puts a number at least this large instead. */
const UNKNOWN_LENGTH = 0x7fff_0000

/** The audio of any file, as chunks that are cut at pauses. Memory does not grow with its length. */
export async function* chunksOfFile(workspace: Workspace, path: string): AsyncGenerator<Int16Array> {
  const cutter = new Cutter()

  for await (const bytes of await samplesOfFile(workspace, path)) yield* cutter.push(bytes)
  yield* cutter.finish()
}

async function samplesOfFile(workspace: Workspace, path: string): Promise<AsyncIterable<Buffer>> {
  const wav = await inspectWav(path)
  if (wav?.isChunkFormat && wav.endsWithSamples)
    return createReadStream(path, { start: wav.dataOffset, highWaterMark: BLOCK_BYTES })

  const { decodeWithFfmpeg } = await import('./ffmpeg.js')
  return decodeWithFfmpeg(workspace, {
    // A playlist may name addresses, which only the user's own command may do.
    input: [
      '-protocol_whitelist',
      'file',
      ...(wav?.endsWithSamples ? ['-ignore_length', '1'] : []),
      '-i',
      `file:${path}`,
    ],
    keepTime: true,
    failure: (said) => {
      const [message, hint] = said.includes('does not contain any stream')
        ? ['It has no sound track.', 'Leave it out: there is nothing to transcribe.']
        : [`ffmpeg cannot read it: ${said}`, 'Give a whole audio or video file.']
      return new UsageError('AUDIO_UNREADABLE', message, { file: path, hint })
    },
    onComplaint: (said) => workspace.reporter.warn(`${path} is damaged, and some sound may be missing: ${said}`),
  })
}

/** ffmpeg takes a WAV header at its word, and says nothing when there is less audio than it states, or more. */
async function inspectWav(path: string): Promise<(WavHeader & { endsWithSamples: boolean }) | undefined> {
  await using file = await open(path)
  const read = async (position: number, length: number): Promise<Buffer> => {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position)
    return buffer.subarray(0, bytesRead)
  }

  const header = readWavHeader(await read(0, HEADER_BYTES))
  if (!header) return undefined

  const { dataOffset, dataBytes } = header
  const held = (await file.stat()).size - dataOffset
  if (dataBytes > held && dataBytes < UNKNOWN_LENGTH) {
    const message = `The file is truncated: it holds ${held} of ${dataBytes} bytes of audio.`
    throw new DragomanError('AUDIO_TRUNCATED', message, {
      file: path,
      hint: 'Copy it again. To transcribe the part that is there, first run `ffmpeg -i IN.wav OUT.wav`.',
    })
  }

  const blockOffset = dataBytes + (dataBytes % 2)
  return { ...header, endsWithSamples: !beginsWithBlock(await read(dataOffset + blockOffset, 8), held - blockOffset) }
}
