import fc from 'fast-check'
import { expect, it } from 'vitest'
import { json } from '../../../src/plugins/formats/json/index.js'
import { Abridgement } from '../../../src/runtime/project/planning/excerpts/abridgement.js'

const key = fc.stringMatching(/^[a-f]{1,3}$/)
const { group } = fc.letrec((tie) => ({
  group: fc.dictionary(key, fc.oneof({ maxDepth: 3 }, fc.constant('text'), tie('group')), { minKeys: 1, maxKeys: 6 }),
}))

const blocksOf = (text: string) => json.blocks!(json.parse(text, { path: 'en.json', locale: 'en' }), 'en')
const placesOf = (blocks: ReturnType<typeof blocksOf>) => blocks.map(({ name, start, end }) => [name, start, end])

it('gives back the text, blocks and lines of the whole, whatever is cut and edited', () => {
  fc.assert(
    fc.property(group, fc.func(fc.boolean()), (messages, isChosen) => {
      const whole = JSON.stringify(messages, null, 2)
      const abridged = Abridgement.of(whole, blocksOf(whole), ({ name, stays }) => !stays && isChosen(name))

      expect(abridged.wholeText()).toBe(whole)
      expect(
        abridged
          .wholeLines()
          .slice(1)
          .map((line) => whole.split('\n')[line - 1]),
      ).toEqual(abridged.text.split('\n'))

      const text = abridged.text.replaceAll('"text"', '"a longer text"')
      const edited = abridged.edited(text, blocksOf(abridged.text), blocksOf(text))!

      expect(edited.wholeText().replaceAll('a longer ', '')).toBe(whole)
      expect(placesOf(edited.wholeBlocks(blocksOf(text)))).toEqual(placesOf(blocksOf(edited.wholeText())))
    }),
  )
})

it('gives up when the block after a cut is gone', () => {
  const whole = JSON.stringify({ a: 'one', b: 'two', c: 'three', d: 'four' }, null, 2)
  const abridged = Abridgement.of(whole, blocksOf(whole), ({ name }) => name === 'b')
  const text = abridged.text.replace(/ {2}"c".*\n/, '')

  expect(abridged.edited(text, blocksOf(abridged.text), blocksOf(text))).toBeUndefined()
})
