import { Readable } from 'node:stream'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseAssignments, readLines } from '../../src/cli/session-input.js'
import { DragomanError } from '../../src/runtime/contracts/index.js'
import { WRITABLE_KEYS } from '../../src/runtime/speech/tracks/metadata.js'

const read = (...parts: Uint8Array[]) => readLines(Readable.from(parts.map((part) => Buffer.from(part))))

test('lines are the same under any line end, mark and division of the stream', async () => {
  const line = fc.string({ unit: 'grapheme', minLength: 1 }).map((text) => `a${text}z`)
  const ending = fc.constantFrom('\n', '\r\n', '\r', ' \n\n\t')
  const encoding = fc.constantFrom('utf8', 'utf16le')

  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 1 }), ending, encoding, fc.nat(50), async (lines, end, saved, cut) => {
      const bytes = Buffer.from(`\uFEFF${lines.join(end)}${end}`, saved)
      expect(await read(bytes.subarray(0, cut), bytes.subarray(cut))).toEqual(lines)
    }),
  )
})

test('any bytes give lines with text, or a clear refusal', async () => {
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.uint8Array(), fc.uint8Array({ max: 40 })), async (bytes) => {
      await read(bytes).then(
        (lines) => expect(lines.filter((line) => line.trim() === '')).toEqual([]),
        (error) => expect(error).toBeInstanceOf(DragomanError),
      )
    }),
  )
})

test.each([
  ['a\n'.repeat(100_001), '100,000 lines'],
  [`a\n${'b'.repeat(2 ** 20 + 1)}`, 'longer than 1 MB'],
])('input past a limit is refused (%#)', async (text, message) => {
  await expect(read(Buffer.from(text))).rejects.toThrow(message)
})

test('a refused setting is named as it was typed', () => {
  expect(() => parseAssignments(['auto_translate=maybe'])).toThrow(/^auto_translate: must be true or false$/)
  expect(() => parseAssignments(['colour=red'])).toThrow(/^There is no setting "colour"/)

  fc.assert(
    fc.property(fc.constantFrom(...WRITABLE_KEYS, '__proto__', ''), fc.string(), (key, value) => {
      try {
        expect(WRITABLE_KEYS).toEqual(expect.arrayContaining(Object.keys(parseAssignments([`${key}=${value}`]))))
      } catch (error) {
        expect(error).toBeInstanceOf(DragomanError)
        expect(error).toHaveProperty('message', expect.not.stringMatching(/^metadata/))
      }
    }),
  )
})
