import { truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { SafetensorsFile } from '../../../../../src/plugins/transcription/whisper/network/safetensors.js'
import { temporaryFolder } from '../../../../support/project.js'

function fileWith(dtype: string, data: Float32Array | Uint16Array, missingBytes = 0) {
  const header = JSON.stringify({ weight: { dtype, shape: [data.length], data_offsets: [0, data.byteLength] } })
  const bytes = Buffer.concat(
    [BigUint64Array.of(BigInt(header.length)).buffer, header, data.buffer].map((part) => Buffer.from(part as string)),
  )
  const path = join(temporaryFolder(), 'model.safetensors')
  writeFileSync(path, bytes)
  truncateSync(path, bytes.length - missingBytes)

  const file = new SafetensorsFile(path)
  onTestFinished(() => file.close())
  return file
}

it.each([
  ['F32', Float32Array.of(1, -2.5, 0, 2 ** -24)],
  ['F16', Uint16Array.of(0x3c00, 0xc100, 0, 1)],
  ['BF16', Uint16Array.of(0x3f80, 0xc020, 0, 0x3380)],
])('reads %s', (type, data) => {
  expect(fileWith(type, data).read('weight')).toEqual({ values: Float32Array.of(1, -2.5, 0, 2 ** -24), shape: [4] })
})

it('names what is wrong with a file', () => {
  expect(() => fileWith('F32', Float32Array.of(1)).read('bias')).toThrow('no tensor bias')
  expect(() => fileWith('I16', Uint16Array.of(1)).read('weight')).toThrow('its weights are I16')
  expect(() => fileWith('F32', Float32Array.of(1), 2).read('weight')).toThrow('cut short')
})
