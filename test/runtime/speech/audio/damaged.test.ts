import { readFileSync, rmSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DragomanError, wavOf } from '../../../../src/runtime/contracts/index.js'
import { ChunkFolder, chunkName } from '../../../../src/runtime/speech/audio/chunk-folder.js'
import { chunksOfFile } from '../../../../src/runtime/speech/audio/media-file.js'
import { rescueTail } from '../../../../src/runtime/speech/audio/salvage.js'
import { Project } from '../../../support/project.js'
import { tone } from '../../../support/speech.js'
import { marked, Studio } from '../../../support/transcription.js'

const RUNS = fc.readConfigureGlobal().numRuns!

/** A WAV file with words of its header replaced, its end cut off, or bytes added. */
const damagedWav = fc
  .record({
    words: fc.array(fc.tuple(fc.nat(10), fc.oneof(fc.nat(400), fc.constantFrom(2 ** 31, 2 ** 32 - 1, 0xfffe))), {
      maxLength: 2,
    }),
    length: fc.option(fc.nat(400), { freq: 2, nil: undefined }),
    added: fc.oneof(fc.constant(new Uint8Array()), fc.uint8Array()),
  })
  .map(({ words, length, added }) => {
    const bytes = wavOf(tone(0.01))
    for (const [word, value] of words) bytes.writeUInt32LE(value, 4 * word)
    return Buffer.concat([bytes.subarray(0, length), added])
  })

function refusal(error: unknown) {
  expect(error).toBeInstanceOf(DragomanError)
  expect(error).toHaveProperty('file', expect.any(String))
  return 'refused' as const
}

test('a repair leaves a chunk that can be read and keeps the original, or refuses and changes nothing', async () => {
  const project = new Project()
  const path = `audio/${chunkName(0)}`

  await fc.assert(
    fc.asyncProperty(damagedWav, async (bytes) => {
      rmSync(project.path('audio'), { recursive: true, force: true })
      project.write(path, bytes)
      const rescue = await rescueTail(project.path('audio')).catch(refusal)

      expect(readFileSync(typeof rescue === 'object' ? rescue.original : project.path(path)).equals(bytes)).toBe(true)
      if (rescue !== 'refused') await new ChunkFolder(project.path('audio')).read(0)
    }),
  )
})

test('a damaged WAV file is imported or refused by name', async () => {
  const project = new Project()
  const workspace = project.workspace()

  await fc.assert(
    fc.asyncProperty(damagedWav, async (bytes) => {
      project.write('talk.wav', bytes)
      let samples = 0

      try {
        for await (const chunk of chunksOfFile(workspace, project.path('talk.wav'))) samples += chunk.length
      } catch (error) {
        refusal(error)
      }
      // At the lowest rate that a header can state, each byte lasts a second.
      expect(samples).toBeLessThanOrEqual(16_000 * bytes.length)
    }),
    { numRuns: Math.ceil(RUNS / 5) },
  )
})

test('a folder with any chunks is transcribed whole, or its job is paused with the name of a file', async () => {
  const studio = new Studio()
  const workspace = studio.open()
  const name = fc.oneof(
    { arbitrary: fc.nat(2).map(chunkName), weight: 6 },
    {
      arbitrary: fc.constantFrom('chunk_1.wav', 'CHUNK_000000.WAV', 'chunk_999999999999.wav', 'chunk_000001.wav/inner'),
      weight: 1,
    },
  )
  const content = fc.oneof(
    { arbitrary: fc.constant(wavOf(marked(1, 0.1))), weight: 4 },
    { arbitrary: damagedWav, weight: 1 },
  )
  let folders = 0

  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(fc.tuple(name, content), { minLength: 1, selector: ([file]) => file.split('/')[0] }),
      async (files) => {
        const path = `folder-${++folders}`
        for (const [file, bytes] of files) studio.write(`${path}/${file}`, bytes)
        const job = await studio.transcribe({ path }, workspace)

        expect(job).toMatchObject(
          job.status === 'complete'
            ? { chunksDone: files.length }
            : {
                status: 'paused',
                reason: { code: expect.stringMatching(/^CHUNK_/), file: expect.stringContaining(path) },
              },
        )
      },
    ),
    { numRuns: Math.ceil(RUNS / 2) },
  )
})
