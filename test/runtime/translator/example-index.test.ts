import { expect, it } from 'vitest'
import { ExampleIndex } from '../../../src/runtime/translator/example-index.js'
import { stemsOf } from '../../../src/runtime/translator/words.js'
import { seededRandom } from '../../support/simulator.js'

function related(sources: string[], text: string, others: string[] = []) {
  const entries = sources.map((source) => ({ source }))
  return new ExampleIndex(entries, [text, ...others]).relatedTo(text).map(({ source }) => source)
}

it('takes a word in any of its forms, and no variable or tag, for a word', () => {
  expect(new Set(stemsOf('Delete deleted DELETING deletes')).size).toBe(1)
  expect(stemsOf('<link>{count} %(name)s</link> https://example.com/path')).toEqual([])
  expect(stemsOf('PDFを保存')).toEqual(['pdf', 'を保', '保存'])
})

it('shows each rare word before it shows one twice', () => {
  const sources = ['Ledger', 'New ledger', 'Old ledger', 'Lock the vault', 'The end', 'Quit']
  expect(related(sources, 'Ledger vault').slice(0, 2).sort()).toEqual(['Ledger', 'Lock the vault'])
})

it('finds a rare word among thousands of texts, whatever else is searched for', () => {
  const random = seededRandom(1)
  const letter = () => 'abcdfhklmnoprtuw'[Math.floor(random() * 16)]
  const words = Array.from({ length: 300 }, () => Array.from({ length: 5 }, letter).join(''))
  const word = () => words[Math.floor(random() ** 3 * words.length)]!
  const sources = [...Array.from({ length: 5000 }, () => `the ${word()} ${word()}`), 'the zither']

  for (const text of Array.from({ length: 5 }, () => `${word()} the zithers ${word()}`)) {
    expect(related(sources, text)[0]).toBe('the zither')
    expect(related(sources, text, words)).toEqual(related(sources, text))
  }
})
