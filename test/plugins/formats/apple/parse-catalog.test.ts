import fc from 'fast-check'
import { expect, it } from 'vitest'
import { parseStringCatalog, type StringCatalog } from '../../../../src/plugins/formats/apple/parse-catalog.js'

const unit = (value: string) => ({ localizations: { de: { stringUnit: { state: 'translated', value } } } })
const strings = { 'a {': unit('}"\\'), empty: {}, count: 1, last: unit('Ende') }
const CATALOG = JSON.stringify({ sourceLanguage: 'en', strings, version: '1.0' }, null, 2)

function outcomeOf(text: string, earlier?: StringCatalog) {
  try {
    const { members, sourceLanguage, lineAt } = parseStringCatalog(text, earlier)
    const places = members.map(({ entry, shift }) => [entry.key, entry.start + shift, entry.end + shift])

    return { sourceLanguage, places, lines: members.map(({ entry, shift }) => lineAt(entry.start + shift)) }
  } catch (error) {
    return error
  }
}

it('takes over the strings that have not changed', () => {
  const text = CATALOG.replace('"count": 1', '"count": {}')
  const earlier = parseStringCatalog(text)
  const { members } = parseStringCatalog(text.replace('"empty": {}', '"empty": { "comment": "}" }'), earlier)

  expect(members.map(({ entry }, at) => entry === earlier.members[at]?.entry)).toEqual([true, false, true, true])
})

it('reads an edited catalog as it would with no earlier version', () => {
  const edit = fc.record({
    at: fc.nat(CATALOG.length),
    removed: fc.nat(3),
    added: fc.constantFrom('', ' ', '\n', 'x', '"', '\\', '{', '}', ',', '"k": {},', '/*}*/', '//'),
  })

  fc.assert(
    fc.property(fc.boolean(), edit, (onlyObjects, { at, removed, added }) => {
      const before = onlyObjects ? CATALOG.replace('"count": 1', '"count": {}') : CATALOG
      const after = before.slice(0, at) + added + before.slice(at + removed)

      expect(outcomeOf(after, parseStringCatalog(before))).toEqual(outcomeOf(after))
    }),
  )
})
