import { expect, it } from 'vitest'
import { widthOf } from '../../../src/runtime/contracts/text-width.js'

it.each([
  ['Grüße', 5],
  ['Gru\u0308ße', 5],
  ['Привет', 6],
  ['日本語、', 8],
  ['한국어', 6],
  ['ｶﾅ', 2],
  ['ok 🎉', 5],
])('%s takes %i columns', (text, columns) => {
  expect(widthOf(text)).toBe(columns)
})
