import { expect, it } from 'vitest'
import { json } from '../../../src/plugins/formats/json/index.js'
import { markdown } from '../../../src/plugins/formats/markdown/format.js'
import { plainText } from '../../../src/plugins/formats/text/index.js'

it.each([
  ['250,000 entries', json, `[${'1,'.repeat(250_000)}1]`],
  ['100,000 passages', plainText, 'a\n\n'.repeat(100_001)],
  ['400,000 lines of Markdown', markdown, 'a\n'.repeat(400_001)],
])('refuses a file with more than %s', (limit, format, text) => {
  expect(() => format.parse(text, { path: 'a', locale: 'en' })).toThrow(`more than ${limit}`)
})
