import fc from 'fast-check'
import { expect, it } from 'vitest'
import { pseudoLocalise } from '../../../src/plugins/providers/pseudo.js'
import { connect, item, NEVER, requestFor } from './connect.js'

it('needs no key and no network', async () => {
  const provider = await connect('pseudo')

  expect(provider.endpoint).toBeUndefined()
  expect(await provider.translate(requestFor(['Save', 'Hello %s']), NEVER)).toEqual({
    strings: ['⟦Šááṽéé⟧', '⟦Ĥééľľóóó %s⟧'],
  })
})

it.each([
  [' of \n', ' ⟦óóƒ⟧ \n'],
  ['<b>{name}</b> left', '⟦<b>{name}</b> ľéééƒť⟧'],
  ['See https://example.com', '⟦Šéééé https://example.com ⟧'],
  ['%s: %d', '%s: %d'],
  ['保存', '⟦保存⟧'],
])('turns %j into %j', (text, expected) => {
  expect(pseudoLocalise(item(text))).toBe(expected)
})

it('leaves character references and escapes whole', () => {
  expect(pseudoLocalise(item('Cut&nbsp;it\\n'))).toMatch(/^⟦Çú+ť&nbsp;í+ť\\n⟧$/)
})

it('makes a sentence about a third longer', () => {
  const text = 'The selected messages will be removed from every folder.'

  expect(pseudoLocalise(item(text)).length / text.length).toBeCloseTo(1.3, 1)
})

it('keeps every kept span, and neither adds nor drops punctuation', () => {
  const unit = fc.oneof(fc.constantFrom('%s', '{name}', '<b>', 'word', ' '), fc.string({ maxLength: 2 }))
  const spansOf = (text: string) => item(text).keep.map(({ start, end }) => text.slice(start, end))
  const syntaxOf = (text: string) => text.replace(/[\p{L}⟦⟧]/gu, '')

  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const result = pseudoLocalise(item(text))

      expect(spansOf(result)).toEqual(spansOf(text))
      expect(syntaxOf(result)).toBe(syntaxOf(text))
    }),
  )
})
