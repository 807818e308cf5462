import { createReadStream } from 'node:fs'
import { open } from 'node:fs/promises'
import { DragomanError, UsageError } from '../../contracts/index.js'
import type { Workspace } from '../../core/workspace.js'
import { Cutter } from './cutter.js'
import { channelOf, MIXED_BLOCK, Mixer } from './mixer.js'
import type { SoundTrack, TrackSource } from './sound-track.js'
import { beginsWithBlock, readWavHeader, samplesOf, type WavHeader } from './wav.js'

const HEADER_BYTES = 64 * 1024
const BLOCK_BYTES = 512 * 1024
/** A program that writes WAV to a pipe cannot know the length, and puts a number at least this large instead. */
const UNKNOWN_LENGTH = 0x7fff_0000

type WavFile = WavHeader & { endsWithSamples: boolean }

export type MediaSource = Pick<TrackSource, 'path' | 'isUpload'>

/** Which of a file's sound is transcribed. Tracks and channels are counted from 1. */
export interface SoundChoice {
  track?: number
  channel?: number
  speakers?: 'channels'
}

export interface ImportedSound {
  choice: SoundChoice
  /** In each chunk. */
  channels: number
  /** The sound track that was taken. */
  track: number
  /** The language that the file gives for each of its sound tracks. */
  trackLanguages: (string | null)[]
}

export interface MediaFile extends AsyncDisposable {
  sound: ImportedSound
  /** Cut at pauses. Memory does not grow with their number. */
  chunks: AsyncIterable<Int16Array>
}

export async function openMediaFile(
  workspace: Workspace,
  source: MediaSource,
  choice: SoundChoice,
): Promise<MediaFile> {
  const track = await openTrack(workspace, source, choice.track)
  const problem = missingChannel(source.path, choice, track.channels)
  if (problem) {
    await track[Symbol.asyncDispose]()
    throw problem
  }

  const channels = choice.speakers ? track.channels : 1
  return {
    sound: { choice, channels, track: track.number, trackLanguages: track.languages },
    chunks: cut(channels === track.channels ? track.bytes : oneChannelOf(track, choice.channel), channels),
    [Symbol.asyncDispose]: track[Symbol.asyncDispose],
  }
}

export async function* chunksOfFile(
  workspace: Workspace,
  path: string,
  choice: SoundChoice = {},
): AsyncGenerator<Int16Array> {
  await using file = await openMediaFile(workspace, { path }, choice)
  yield* file.chunks
}

/** The chunks of an import that has no `sound` on record, as they were cut then. */
export async function* plainChunksOfFile(workspace: Workspace, path: string): AsyncGenerator<Int16Array> {
  const wav = await inspectWav(path)
  if (isReadyToCut(wav)) return yield* chunksOfFile(workspace, path)

  const { plainMixOf } = await import('./sound-track.js')
  yield* cut(plainMixOf(workspace, { path, ignoresLength: Boolean(wav?.endsWithSamples) }), 1)
}

async function openTrack(workspace: Workspace, source: MediaSource, number: number | undefined): Promise<SoundTrack> {
  const { path } = source
  const wav = await inspectWav(path)

  if (wav && isReadyToCut(wav) && (number ?? 1) === 1) {
    const bytes = createReadStream(path, { start: wav.dataOffset, highWaterMark: BLOCK_BYTES })
    return { channels: 1, number: 1, languages: [null], bytes, [Symbol.asyncDispose]: async () => void bytes.destroy() }
  }

  const { openSoundTrack } = await import('./sound-track.js')
  return openSoundTrack(workspace, { ...source, ignoresLength: Boolean(wav?.endsWithSamples) }, number)
}

function isReadyToCut(wav: WavFile | undefined): boolean {
  return wav?.channels === 1 && wav.isChunkEncoding && wav.endsWithSamples
}

function missingChannel(file: string, { channel, speakers }: SoundChoice, channels: number): UsageError | undefined {
  if (speakers && channels === 1) {
    return new UsageError(
      'AUDIO_CHANNEL_MISSING',
      'The sound has only one channel, which cannot tell speakers apart.',
      {
        file,
        hint: 'Transcribe it without speakers by channel, or choose another sound track.',
      },
    )
  }
  if ((channel ?? 1) <= channels) return undefined

  const message = `There is no channel ${channel}: the sound has ${channels === 1 ? 'only one' : channels}.`
  return new UsageError('AUDIO_CHANNEL_MISSING', message, { file, hint: 'Channels are counted from 1, the left.' })
}

/** The chosen channel, or else the mix. Its blocks do not depend on how the bytes arrive, so neither do hashes. */
async function* oneChannelOf({ bytes, channels, centre }: SoundTrack, chosen?: number): AsyncGenerator<Uint8Array> {
  const mixer = new Mixer(channels, centre)
  const blockBytes = 2 * channels * MIXED_BLOCK
  let held = Buffer.alloc(0)

  const take = (): Uint8Array => {
    const block = samplesOf(held.subarray(0, blockBytes))
    held = held.subarray(blockBytes)
    return new Uint8Array((chosen === undefined ? mixer.mix(block) : channelOf(block, chosen - 1, channels)).buffer)
  }

  for await (const more of bytes) {
    held = Buffer.concat([held, more])
    while (held.length >= blockBytes) yield take()
  }
  yield take()
}

async function* cut(stream: AsyncIterable<Uint8Array>, channels: number): AsyncGenerator<Int16Array> {
  const cutter = new Cutter(channels)

  for await (const bytes of stream) yield* cutter.push(bytes)
  yield* cutter.finish()
}

/** ffmpeg takes a WAV header at its word, and says nothing when there is less audio than it states, or more. */
async function inspectWav(path: string): Promise<WavFile | undefined> {
  await using file = await open(path)
  const read = async (position: number, length: number): Promise<Buffer> => {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position)
    return buffer.subarray(0, bytesRead)
  }

  const head = await read(0, HEADER_BYTES)
  if (head.length === 0) {
    throw new UsageError('AUDIO_UNREADABLE', 'The file is empty.', { file: path, hint: 'Copy or record it again.' })
  }

  const header = readWavHeader(head)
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
