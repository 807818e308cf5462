import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DragomanError, wavOf } from '../../../../src/runtime/contracts/index.js'
import { pcmOfChunk, samplesOf } from '../../../../src/runtime/speech/audio/wav.js'
import { temporaryFolder } from '../../../support/project.js'
import { tone, writeAudio } from '../../../support/speech.js'

const read = (bytes: Buffer) => samplesOf(pcmOfChunk(bytes, 'chunk.wav'))

test('a chunk reads back as it was written, and no part of it passes for a whole one', () => {
  fc.assert(
    fc.property(fc.int16Array(), fc.nat(), (samples, at) => {
      const bytes = wavOf(samples)

      expect(read(bytes)).toEqual(samples)
      expect(() => read(bytes.subarray(0, at % bytes.length))).toThrow(
        expect.objectContaining({ code: 'CHUNK_BROKEN' }),
      )
    }),
  )
})

test('any damage to a header gives the same samples, or an error that names the file', () => {
  const samples = tone(0.01)

  fc.assert(
    fc.property(fc.nat(43), fc.nat(255), (at, value) => {
      const bytes = wavOf(samples)
      bytes[at] = value

      try {
        expect(read(bytes)).toEqual(samples)
      } catch (error) {
        expect(error).toBeInstanceOf(DragomanError)
        expect(error).toMatchObject({ file: 'chunk.wav' })
      }
    }),
    { numRuns: 1000 },
  )
})

test('tags before and after the samples are passed over', () => {
  const path = join(temporaryFolder(), 'tagged.wav')
  writeAudio(path, tone(0.1))
  const tagged = Buffer.concat([readFileSync(path), Buffer.from('id3 \x03\0\0\0abc\0', 'latin1')])

  expect(tagged.includes('LIST')).toBe(true)
  expect(read(tagged)).toEqual(tone(0.1))
})
