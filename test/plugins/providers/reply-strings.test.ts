import fc from 'fast-check'
import { expect, it } from 'vitest'
import { stringsIn } from '../../../src/plugins/providers/common/reply-strings.js'

const WRAPPERS = [
  (json: string) => json,
  (json: string) => `{"t":${json}}`,
  (json: string) => `{"language":"de","translations":${json}}`,
  (json: string) => `\`\`\`json\n${json}\n\`\`\`\n`,
  (json: string) => `\`\`\`\`\r\n${json}\r\n\`\`\`\``,
  (json: string) => `Here you are:\n\`\`\`\n${json}\n\`\`\`\nEnjoy.`,
  (json: string) => `<think>Perhaps ["no"]?</think>\n${json}`,
  (json: string) => `<think>\`\`\`json\n["no"]\n\`\`\`</think>\`\`\`json\n${json}\`\`\``,
  (json: string) => `A thought that the template opened: \`\`\`["no"]\`\`\`</think>${json}`,
]

const awkward = fc.string({ unit: fc.constantFrom('```', '<think>', '</think>', '"', '[', ']', '\n', '\\', 'ä', ' ') })

it('reads any strings through any wrapping', () => {
  fc.assert(
    fc.property(fc.array(awkward), (strings) => {
      for (const wrap of WRAPPERS) expect(stringsIn(wrap(JSON.stringify(strings)))).toEqual({ strings })
    }),
  )
})

it('reads nothing from a reply that is cut off anywhere', () => {
  fc.assert(
    fc.property(fc.array(awkward, { minLength: 1 }), fc.nat(), (strings, cut) => {
      const json = JSON.stringify({ t: strings })

      expect(stringsIn(json.slice(0, cut % json.length))).toHaveProperty('unusable')
    }),
  )
})

it('does not take a string of a reply that broke off for the answer after a thought', () => {
  expect(stringsIn('["</think>","```[]```","')).toHaveProperty('unusable')
})

it('gives only strings, or a reason, for any reply', () => {
  const unit = fc.constantFrom('```', '</think>', '[', ']', '{"t":', '{"text":', '}', '"a"', ',', 'null', '1', '\n')

  fc.assert(
    fc.property(fc.string({ unit, maxLength: 7 }), (content) => {
      const outcome = stringsIn(content)
      if ('strings' in outcome) expect(outcome.strings.filter((text) => text !== 'a')).toEqual([])
      else expect(outcome.unusable.reason).toBe('malformed')
    }),
  )
})

it('takes the text of items that come back as objects', () => {
  expect(stringsIn('[{"text":"Mai","context":"month"},"Juni"]')).toEqual({ strings: ['Mai', 'Juni'] })
})

it.each([
  '',
  'null',
  '"Hallo"',
  'I cannot do that.',
  '["a",]',
  "['a']",
  '["a", 2]',
  '["a", null]',
  '[["a"]]',
  '[{"source":"a"}]',
  '{"source":["a"],"target":["b"]}',
  '{"0":"a"}',
  '["Write ```[]```',
  'Perhaps ```["a"]```</think>["b",',
  '["a"]\n["b"]',
  '```json\n["a"]\n```\nor\n```json\n["b"]\n```',
  '<think>So far: ```["a"]```',
])('does not guess at %j', (content) => {
  expect(stringsIn(content)).toMatchObject({ unusable: { reason: 'malformed' } })
})
