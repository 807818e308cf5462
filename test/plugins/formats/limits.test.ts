import { expect, it } from 'vitest'
import { formats } from '../../../src/plugins/formats/index.js'

const parse = async (name: string, text: string) =>
  (await formats.find((entry) => entry.name === name)!.load()).parse(text, { path: 'a', locale: 'en' })

it.each([
  ['2,000,000 lines', 'json', () => `{${'\n'.repeat(2_000_001)}}`],
  ['2,000,000 escapes', 'json', () => `["${'\\n'.repeat(2_000_001)}"]`],
  ['1,000,000 comments', 'strings', () => '/**/'.repeat(1_000_001)],
  ['1,000,000 keys in a string catalog', 'xcstrings', () => `{${'"a":1,'.repeat(1_000_001)}}`],
  ['1,000,000 XML elements', 'android', () => `<resources>${'<a/>'.repeat(1_000_001)}</resources>`],
  ['400,000 lines of Markdown', 'markdown', () => 'a\n'.repeat(400_001)],
  ['1,000,000 punctuation marks', 'php', () => `<?php return [${'1,'.repeat(1_000_001)}];`],
  ['1,000,000 punctuation marks', 'javascript', () => `export default { a: [${'1,'.repeat(1_000_001)}] }`],
  ['1,000,000 punctuation marks', 'toml', () => `a = [${'1,'.repeat(1_000_001)}]`],
  ['250,000 entries', 'resx', () => `<root>${'<data/>'.repeat(250_001)}</root>`],
  ['250,000 entries', 'qt', () => `<TS>${'<message/>'.repeat(250_001)}</TS>`],
  ['1,000 spaces', 'fluent', () => `a = b${' '.repeat(1001)}c`],
])('refuses a file with more than %s', async (limit, name, text) => {
  await expect(parse(name, text())).rejects.toThrow(`more than ${limit}`)
})

it.each([
  ['properties', `a=b\nc=${'d\\n'.repeat(3_000_000)}`],
  ['fluent', `a = b\nc = ${'{$d}'.repeat(2_000_000)}`],
  ['strings', `a = b;\nc = "${'d\\n'.repeat(3_000_000)}";`],
  ['yaml', `a: b\nc: "${'d\\n'.repeat(3_000_000)}"`],
  ['gettext', `msgid "a"\nmsgstr "${'d\\n'.repeat(3_000_000)}"`],
])('refuses a very long string of %s before it decodes it, and names its line', async (name, text) => {
  await expect(parse(name, text)).rejects.toMatchObject({ message: 'This string is longer than 1 MB.', line: 2 })
})
