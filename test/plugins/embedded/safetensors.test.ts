import { truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it, onTestFinished } from 'vitest'
import { MalformedWeights, SafetensorsFile } from '../../../src/plugins/embedded/safetensors.js'
import { temporaryFolder } from '../../support/project.js'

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

it('gives as many values as the shape says, or names the fault, whatever the header holds', () => {
  const path = join(temporaryFolder(), 'model.safetensors')
  const count = fc.oneof(fc.constantFrom(0, 1, 2, 4, 8), fc.constantFrom(-4, 3, 0.5, 2 ** 33, 2 ** 53, 1e300))
  const mostly = <Value>(right: fc.Arbitrary<Value>) => fc.oneof(right, right, right, fc.jsonValue({ maxDepth: 1 }))
  const entry = fc.record({
    dtype: mostly(fc.constantFrom('F32', 'F16', 'BF16', 'constructor')),
    shape: mostly(fc.array(count, { maxLength: 2 })),
    data_offsets: mostly(fc.tuple(count, count)),
  })

  fc.assert(
    fc.property(
      mostly(fc.record({ weight: mostly(entry) })),
      fc.option(fc.bigInt(0n, 2n ** 64n - 1n)),
      (header, stated) => {
        const text = Buffer.from(JSON.stringify(header))
        const length = BigUint64Array.of(stated ?? BigInt(text.length))
        writeFileSync(path, Buffer.concat([Buffer.from(length.buffer), text, Buffer.alloc(16)]))
        let file: SafetensorsFile | undefined

        try {
          file = new SafetensorsFile(path)
          const { values, shape } = file.read('weight')
          expect(values).toHaveLength(shape.reduce((total, size) => total * size, 1))
        } catch (error) {
          expect(error).toBeInstanceOf(MalformedWeights)
        } finally {
          file?.close()
        }
      },
    ),
    { numRuns: 10 * fc.readConfigureGlobal().numRuns! },
  )
})
