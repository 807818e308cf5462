// One sound track of a file, with all its channels, on the clock of the file's video.
import { open } from 'node:fs/promises'
import { SAMPLE_RATE, UsageError } from '../../contracts/index.js'
import type { Workspace } from '../../core/workspace.js'
import { type Decoding, decodeWithFfmpeg, MONO_SAMPLES } from './ffmpeg.js'
import { type ChannelLayout, readWavHeader } from './wav.js'

export interface SoundTrack extends ChannelLayout, AsyncDisposable {
  /** From 1, among the file's sound tracks. */
  number: number
  /** The language that the file gives for each of its sound tracks. */
  languages: (string | null)[]
  /** 16 kHz 16-bit samples, interleaved. */
  bytes: AsyncIterable<Buffer>
}

export interface TrackSource {
  path: string
  /** Whether a WAV file's samples go on past the length in its header. */
  ignoresLength: boolean
  /** Whether it must hold its sound itself. A playlist would have ffmpeg read other files of this machine. */
  isUpload?: boolean
}

/** The formats of an upload, by ffmpeg's names. `mov` is also MP4, M4A and 3GP, `matroska` WebM, and `asf` WMA and WMV. */
const UPLOAD_FORMATS = [
  ...['aac', 'ac3', 'aiff', 'amr', 'ape', 'au', 'caf', 'dss', 'dts', 'eac3', 'flac', 'gsm', 'mp3', 'w64', 'wav', 'wv'],
  ...['asf', 'avi', 'dv', 'flv', 'matroska', 'mov', 'mpeg', 'mpegts', 'mxf', 'ogg', 'rm', 'wtv'],
]

/**
 * Fills holes in the timestamps, and logs the first sample's time. ffmpeg can pad a late start itself, but it pads all
 * over again whenever the format changes, as from stereo to 5.1 in a broadcast.
 */
const KEEP_TIME = `aresample=${SAMPLE_RATE}:async=1,asetpts='if(N,PTS,print(PTS,32))'`
const FIRST_SAMPLE = /^(-?\d+)\.0+$/
const SOUND_STREAM = /^ *Stream #0:(\d+)(?:\[\w+\])?(?:\(([\w-]+)\))?: Audio:/
const TAKEN_STREAM = /^ *Stream #0:(\d+) -> #0:0 /

/** An MPEG stream has no index, so sound that starts late must be looked for, and a hole is taken for a splice. */
const MPEG_INPUT = ['-analyzeduration', '120M', '-probesize', '64M', '-dts_delta_threshold', '600']
/** Its clock starts with the first of the streams in use. This output uses the video, and writes nothing. */
const MPEG_OUTPUT = ['-map', '0:V:0?', '-c', 'copy', '-t', '0', '-f', 'null', '-']
const MPEG_PACK = 0x1ba
const MPEG_SYNC = 0x47
/** Where the first three packets of a transport stream have that byte, without and with a camera's timecodes. */
const SYNC_OFFSETS = [
  [0, 188, 376],
  [4, 196, 388],
]

/** Without a number, ffmpeg takes the default track, as a player does. */
export async function openSoundTrack(workspace: Workspace, source: TrackSource, number?: number): Promise<SoundTrack> {
  const isMpeg = await isMpegStream(source.path)
  const log = new TrackLog()
  const { input, failure, onComplaint } = fileDecoding(workspace, source)

  const output = decodeWithFfmpeg(workspace, {
    input: [...(isMpeg ? MPEG_INPUT : []), ...input],
    output: [
      ...(number === undefined ? [] : ['-map', `0:a:${number - 1}`]),
      ...['-af', KEEP_TIME, '-map_metadata', '-1', '-flush_packets', '0', '-f', 'wav', 'pipe:1'],
      ...(isMpeg ? MPEG_OUTPUT : []),
    ],
    failure: (said) => {
      const { length } = log.languages
      if (length === 0 || length >= (number ?? 1)) return failure(said)

      const message = `There is no sound track ${number}: the file has ${length === 1 ? 'only one' : length}.`
      return new UsageError('AUDIO_TRACK_MISSING', message, { file: source.path, hint: 'Tracks are counted from 1.' })
    },
    onComplaint,
    onInfo: (line) => log.read(line),
  })

  const { layout, firstBytes } = await readHeader(output)
  const lateBy = firstBytes.length > 0 ? await log.firstSample : 0

  async function* bytes(): AsyncGenerator<Buffer> {
    for (let left = lateBy; left > 0; left -= SAMPLE_RATE) {
      yield Buffer.alloc(2 * layout.channels * Math.min(left, SAMPLE_RATE))
    }
    yield firstBytes
    yield* output
  }

  return {
    ...layout,
    number: log.number,
    languages: log.languages,
    bytes: bytes(),
    [Symbol.asyncDispose]: async () => void (await output.return(undefined)),
  }
}

/** The default track as ffmpeg mixes it. The hashes of imports that the first release made are of these samples. */
export function plainMixOf(workspace: Workspace, source: TrackSource): AsyncGenerator<Buffer> {
  const output = ['-af', 'aresample=async=1:first_pts=0', ...MONO_SAMPLES, '-flush_packets', '0', 'pipe:1']
  return decodeWithFfmpeg(workspace, { ...fileDecoding(workspace, source), output })
}

function fileDecoding(workspace: Workspace, { path, ignoresLength, isUpload }: TrackSource): Omit<Decoding, 'output'> {
  return {
    input: [
      // A playlist may name addresses, which only the user's own command may do.
      ...['-protocol_whitelist', 'file'],
      ...(isUpload ? ['-format_whitelist', UPLOAD_FORMATS.join(',')] : []),
      ...(ignoresLength ? ['-ignore_length', '1'] : []),
      ...['-i', `file:${path}`],
    ],
    failure: (said) => {
      const [message, hint] = /does not contain any stream|matches no streams/.test(said)
        ? ['It has no sound track.', 'Leave it out: there is nothing to transcribe.']
        : [`ffmpeg cannot read it: ${said}`, 'Give a whole audio or video file.']
      return new UsageError('AUDIO_UNREADABLE', message, { file: path, hint })
    },
    onComplaint: (said) => workspace.reporter.warn(`${path} is damaged, and some sound may be missing: ${said}`),
  }
}

async function isMpegStream(path: string): Promise<boolean> {
  await using file = await open(path)
  const { buffer } = await file.read(Buffer.alloc(512))

  return buffer.readUInt32BE(0) === MPEG_PACK || SYNC_OFFSETS.some((all) => all.every((at) => buffer[at] === MPEG_SYNC))
}

/** Reads up to the first samples, or else to the end. */
async function readHeader(wav: AsyncIterator<Buffer>): Promise<{ layout: ChannelLayout; firstBytes: Buffer }> {
  let head = Buffer.alloc(0)

  for (;;) {
    const next = await wav.next()
    if (!next.done) head = Buffer.concat([head, next.value])

    const header = readWavHeader(head)
    const firstBytes = head.subarray(header?.dataOffset ?? head.length)
    if (next.done || firstBytes.length > 0)
      return { layout: { channels: header?.channels ?? 1, centre: header?.centre }, firstBytes }
  }
}

/** What ffmpeg says as it starts. Asking ffprobe instead would cost every file a second process. */
class TrackLog {
  readonly #languages = new Map<number, string | null>()
  #taken: number | undefined
  #begin: (sample: number) => void = () => {}

  /** All else is known by the time that this is. */
  readonly firstSample = new Promise<number>((resolve) => {
    this.#begin = resolve
  })

  get languages(): (string | null)[] {
    return this.#streams.map((stream) => this.#languages.get(stream) ?? null)
  }

  get number(): number {
    return this.#streams.filter((stream) => stream < (this.#taken ?? 0)).length + 1
  }

  get #streams(): number[] {
    return [...this.#languages.keys()].sort((stream, other) => stream - other)
  }

  read(line: string): void {
    const [sound, taken, first] = [SOUND_STREAM.exec(line), TAKEN_STREAM.exec(line), FIRST_SAMPLE.exec(line)]

    // The streams that are listed after the mapping are those of the output.
    if (sound && this.#taken === undefined)
      this.#languages.set(Number(sound[1]), sound[2] === 'und' ? null : (sound[2] ?? null))
    if (taken) this.#taken = Number(taken[1])
    if (first) this.#begin(Number(first[1]))
  }
}
