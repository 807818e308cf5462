import { readFileSync } from 'node:fs'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { SAMPLE_RATE, wavOf } from '../../../../src/runtime/contracts/index.js'
import { chunksOfFile } from '../../../../src/runtime/speech/audio/media-file.js'
import { Project } from '../../../support/project.js'
import { concatenate, tone } from '../../../support/speech.js'

async function decode(project: Project, path: string) {
  const chunks = []
  for await (const chunk of chunksOfFile(project.workspace(), project.path(path))) chunks.push(chunk)
  return concatenate(...chunks)
}

function ffmpeg(project: Project, args: string, output: string) {
  return execa('ffmpeg', [...args.split(' '), `file:${output}`], { cwd: project.root, stdin: 'ignore' })
}

test.each(['stereo.wav', '-odd: name $(x) 100%.flac', 'talk.mp3', 'radio.ts'])('%s is decoded whole', async (name) => {
  const project = new Project()
  await ffmpeg(project, '-f lavfi -i sine=duration=35:sample_rate=44100 -ac 2', name)

  expect((await decode(project, name)).length / SAMPLE_RATE).toBeCloseTo(35, 1)
})

const VIDEO = '-f lavfi -i color=size=16x16:duration=16'

/** The half seconds, from the start, in whose middle there is sound. */
function soundingAt(samples: Int16Array) {
  const times = Array.from({ length: Math.round((2 * samples.length) / SAMPLE_RATE) }, (_, index) => index / 2)
  const around = (time: number) => samples.subarray((time + 0.2) * SAMPLE_RATE, (time + 0.3) * SAMPLE_RATE)

  return times.filter((time) => around(time).some((sample) => Math.abs(sample) > 100))
}

test.each(['mkv', 'mp4', 'ts', 'm2ts', 'mpg'])(
  "sound that starts late keeps the video's times in .%s",
  async (kind) => {
    const project = new Project()
    await ffmpeg(project, `${VIDEO} -itsoffset 12 -f lavfi -i sine=duration=1 -ac 2`, `late.${kind}`)

    expect(soundingAt(await decode(project, `late.${kind}`))).toEqual([12, 12.5])
  },
)

test.each(['mkv', 'mp4', 'ts'])("sound with a hole in its timestamps keeps the video's times in .%s", async (kind) => {
  const project = new Project()
  await ffmpeg(project, `${VIDEO} -f lavfi -i sine=duration=2 -af asetpts='PTS+gte(T,1)*13/TB'`, `gap.${kind}`)

  expect(soundingAt(await decode(project, `gap.${kind}`))).toEqual([0, 0.5, 14, 14.5])
})

test('sound keeps its times where it changes from stereo to 5.1', async () => {
  const project = new Project()
  for (const count of [2, 6]) await ffmpeg(project, `-f lavfi -i sine=duration=1 -ac ${count}`, `${count}.ac3`)
  project.write('both.ac3', Buffer.concat([2, 6].map((count) => readFileSync(project.path(`${count}.ac3`)))))

  expect(soundingAt(await decode(project, 'both.ac3'))).toEqual([0, 0.5, 1, 1.5])
})

test('of several sound tracks, the default one is taken', async () => {
  const project = new Project()
  const tracks = '-f lavfi -i sine=duration=1 -f lavfi -i sine=duration=2 -map 0 -map 1 -c:a flac'
  await ffmpeg(project, `${tracks} -disposition:a:0 0 -disposition:a:1 default`, 'dubbed.mkv')

  expect((await decode(project, 'dubbed.mkv')).length / SAMPLE_RATE).toBeCloseTo(2, 1)
})

test.each([0, 8000, 0xffff_ffff])('a WAV whose header says %d bytes loses no sound', async (stated) => {
  const project = new Project()
  await ffmpeg(project, '-f lavfi -i sine=duration=2', 'other.wav')

  for (const bytes of [wavOf(tone(2)), readFileSync(project.path('other.wav'))]) {
    bytes.writeUInt32LE(stated, bytes.indexOf('data') + 4)
    project.write('piped.wav', bytes)
    expect((await decode(project, 'piped.wav')).length).toBe(2 * SAMPLE_RATE)
  }
})

test('what holds no whole audio is refused, with its name', async () => {
  const project = new Project({
    'cut.wav': wavOf(tone(1)).subarray(0, 9000),
    'notes.mp3': 'Not sound',
    'empty.mp4': '',
  })
  await ffmpeg(project, '-f lavfi -i color=size=16x16:duration=1 -c:v ffv1', 'mute.mkv')

  await expect(decode(project, 'cut.wav')).rejects.toMatchObject({
    code: 'AUDIO_TRUNCATED',
    file: project.path('cut.wav'),
  })
  await expect(decode(project, 'notes.mp3')).rejects.toMatchObject({ code: 'AUDIO_UNREADABLE' })
  await expect(decode(project, 'empty.mp4')).rejects.toMatchObject({ code: 'AUDIO_UNREADABLE' })
  await expect(decode(project, 'empty.mp4')).rejects.toThrow('The file is empty.')
  await expect(decode(project, 'notes.mp3')).rejects.toThrow(/^ffmpeg cannot read it: [^\n@]+$/)
  await expect(decode(project, 'mute.mkv')).rejects.toThrow('It has no sound track.')
})
