import { readFileSync, truncateSync } from 'node:fs'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { SAMPLE_RATE, wavOf } from '../../../../src/runtime/contracts/index.js'
import { clipAt } from '../../../../src/runtime/service/server/audio.js'
import { hashOfSamples } from '../../../../src/runtime/speech/audio/chunk-folder.js'
import { exportRecording, repairRecording } from '../../../../src/runtime/speech/transcription/operations/recordings.js'
import { concatenate, interleave, scaled, silence, tone } from '../../../support/speech.js'
import { marked, Studio, said } from '../../../support/transcription.js'

function ffmpeg(studio: Studio, args: string) {
  return execa('ffmpeg', args.split(' '), { cwd: studio.root, stdin: 'ignore', encoding: 'buffer' })
}

/** A film whose first track has the marks 2 and 4 in its two channels, and whose second and default track has 7. */
async function withFilm() {
  const studio = new Studio([1])
  studio.write('first.wav', wavOf(interleave(marked(2), marked(4)), 2))
  studio.write('second.wav', wavOf(marked(7)))

  const tracks = '-disposition:a:0 0 -disposition:a:1 default -metadata:s:a:1 language=spa'
  const video = '-f lavfi -i color=size=16x16:duration=1'
  await ffmpeg(
    studio,
    `${video} -i first.wav -i second.wav -map 0 -map 1 -map 2 -c:v ffv1 -c:a flac ${tracks} film.mkv`,
  )
  return studio
}

function firstChunkOf(studio: Studio, recordingId: string) {
  return studio.path(studio.chunkPath(0, `.dragoman/state/audio/${recordingId}`))
}

test('each choice of track and channel is a recording of its own, which the same choice finds again', async () => {
  const studio = await withFilm()
  const choices = [{}, { track: 1 }, { track: 1, channel: 1 }, { track: 1, channel: 2 }]

  for (const choice of [...choices, ...choices]) await studio.transcribe({ path: 'film.mkv', ...choice })

  expect(studio.engine.received).toEqual([7, 3, 2, 4])
  expect((await studio.texts()).sort()).toEqual(said(2, 3, 4, 7))
})

test('a file with several sound tracks says each time which was taken', async () => {
  const studio = await withFilm()
  const told: string[] = []
  const workspace = studio.open({ reporter: { info: (line) => void told.push(line), warn() {}, progress() {} } })

  for (const input of [{}, {}, { track: 1 }, { path: 'first.wav' }])
    await studio.transcribe({ path: 'film.mkv', ...input }, workspace)

  expect(told.filter((line) => line.includes('track'))).toEqual([
    'Taking sound track 2 (spa) of film.mkv. --track chooses another: 1.',
    'Taking sound track 2 (spa) of film.mkv. --track chooses another: 1.',
    'Taking sound track 1 of film.mkv. --track chooses another: 2 (spa).',
  ])
})

test('a choice that the input does not offer is refused, and stores nothing', async () => {
  const studio = await withFilm()
  const refused = (input: object) => expect(studio.transcribe({ path: 'film.mkv', ...input })).rejects

  await refused({ track: 3 }).toThrow('There is no sound track 3: the file has 2.')
  await refused({ path: 'second.wav', track: 2 }).toMatchObject({ code: 'AUDIO_TRACK_MISSING' })
  await refused({ track: 1, channel: 3 }).toThrow('There is no channel 3: the sound has 2.')
  await refused({ speakers: 'channels' }).toMatchObject({ code: 'AUDIO_CHANNEL_MISSING' })
  await refused({ speakers: 'channels', channel: 1 }).toMatchObject({ code: 'USAGE' })
  await refused({ path: 'audio', channel: 1 }).toMatchObject({ code: 'USAGE' })
  expect(await studio.jobs()).toEqual([])
})

test.each([{ track: 1 }, { track: 1, channel: 2 }, { track: 1, speakers: 'channels' }])(
  'a broken chunk is cut again with the choice %o',
  async (choice) => {
    const studio = await withFilm()
    const { recordingId } = await studio.transcribe({ path: 'film.mkv', ...choice })
    const chunk = firstChunkOf(studio, recordingId)
    const whole = readFileSync(chunk)

    truncateSync(chunk, 1000)
    expect(await studio.perform(repairRecording, { id: recordingId })).toMatchObject({ restored: 1, rescued: null })
    expect(readFileSync(chunk).equals(whole)).toBe(true)
  },
)

test("a broken chunk of the first release's import is cut again as ffmpeg mixed it then", async () => {
  const studio = new Studio()
  await ffmpeg(studio, '-f lavfi -i aevalsrc=sin(2000*t)|-0.5*sin(2000*t):duration=1 talk.flac')
  const { stdout } = await ffmpeg(studio, '-i talk.flac -af aresample=async=1:first_pts=0 -ac 1 -ar 16000 -f s16le -')

  const { recordingId } = await studio.transcribe({ path: 'talk.flac' })
  await studio.execute(
    `update recordings set sound = null; update transcription_chunks set hash = '${hashOfSamples(stdout)}'`,
  )

  expect(await studio.perform(repairRecording, { id: recordingId })).toMatchObject({ restored: 1 })
  expect(readFileSync(firstChunkOf(studio, recordingId)).subarray(44).equals(stdout)).toBe(true)
})

describe('channels as speakers', () => {
  const word = (text: string, start: number, end: number) => ({ text, start, end })

  /** The left speaker asks, waits for the answer, and thanks before it has ended. The right one ends the call. */
  async function call() {
    const studio = new Studio()
    const left = concatenate(tone(1), silence(3), tone(1))
    const right = concatenate(silence(1.5), tone(3, 700), silence(27.5), tone(1, 700))
    const replies = [
      {
        start: 0,
        end: 5,
        text: 'Which day? Thanks.',
        words: [word('Which', 0, 0.5), word('day?', 0.5, 1), word('Thanks.', 4, 5)],
      },
      { start: 1.5, end: 4.5, text: 'On Monday, I think.' },
      { start: 2, end: 3, text: 'Goodbye.' },
    ]

    studio.write('call.wav', wavOf(interleave(left, right), 2))
    studio.engine.hook = () => ({ segments: replies.splice(0, 1), language: 'en' })
    return { studio, job: await studio.transcribe({ path: 'call.wav', speakers: 'channels' }) }
  }

  test('take turns in order of time, with overlaps kept, and are named in each export', async () => {
    const { studio, job } = await call()
    const exported = async (format: string) =>
      (await studio.perform(exportRecording, { id: job.recordingId, format })).content

    expect(JSON.parse(await exported('json')).turns).toMatchObject([
      { speaker: 'Speaker 1', startMs: 0, endMs: 1000 },
      { speaker: 'Speaker 2', startMs: 1500, endMs: 4500 },
      { speaker: 'Speaker 1', startMs: 4000, endMs: 5000 },
      { speaker: 'Speaker 2', startMs: 32_000, endMs: 33_000 },
    ])
    expect(await exported('txt')).toBe(
      'Speaker 1: Which day?\nSpeaker 2: On Monday, I think.\nSpeaker 1: Thanks.\nSpeaker 2: Goodbye.\n',
    )
    expect(await exported('srt')).toMatch(/Speaker 1: Which day\?.+Speaker 2: On Monday.+Speaker 1: Thanks/s)
    expect(await exported('vtt')).toMatch(/<v Speaker 1>Which day\?.+<v Speaker 2>On Monday.+<v Speaker 1>Thanks/s)
  })

  test.each([
    [0.2, 'see you on Monday', 1],
    [0.2, 'That suits me well.', 2],
    [0.2, 'On Monday.', 2],
    [1, 'See you on Monday.', 2],
  ])('at %d of the level, "%s" beside "I will see you on Monday." makes %d turns', async (level, text, count) => {
    const studio = new Studio()
    const texts = ['I will see you on Monday.', text]
    // The first one's pause shows that the second channel does not merely follow it.
    const left = concatenate(tone(0.5), silence(2), tone(0.5))

    studio.write('call.wav', wavOf(interleave(left, scaled(tone(3, 700), level)), 2))
    studio.engine.hook = () => ({ segments: [{ start: 0, end: 3, text: texts.shift()! }] })
    await studio.transcribe({ path: 'call.wav', speakers: 'channels' })

    expect(studio.engine.requests).toHaveLength(2)
    expect(await studio.texts()).toHaveLength(count)
  })

  test('keep the length of the call, are played together, and cost nothing while silent', async () => {
    const { studio, job } = await call()
    const clip = await clipAt(studio.open(), { recording: job.recordingId, atMs: 32_000 })

    expect(job).toMatchObject({ status: 'complete', audioMs: 33_000 })
    expect(studio.engine.requests.map(({ samples }) => samples.length / SAMPLE_RATE)).toEqual([30, 30, 3])
    expect(clip).toMatchObject({ startMs: 30_000, endMs: 33_000, wav: { length: 44 + 2 * 3 * SAMPLE_RATE } })
  })
})
