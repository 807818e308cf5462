// Tools fill new files and keys with the source's text. People also leave a name or a short label as it is.

import type { Unit } from '../../contracts/index.js'
import { UNSPACED_LETTER } from '../../contracts/writing-systems.js'
import { NOT_WORDS } from '../../translator/words.js'
import { piecesOf } from '../locks/source-text.js'

const SENTENCE_WORDS = 3
/** Such as the `dd` and `yyyy` of a date format. */
const PATTERN_LETTERS = /^\P{L}*(\p{L})\1+\P{L}*$/u

let segmenter: Intl.Segmenter | undefined

export function isBlank({ forms }: Unit): boolean {
  return forms.every(({ text }) => text.trim() === '')
}

export function equalsSource({ forms }: Unit, translation: readonly string[]): boolean {
  return translation.every((text, index) => text === '' || text.trim() === forms[index]?.text.trim())
}

/** In the longest of the source's forms. */
export function wordCount({ forms }: Unit): number {
  const prose = forms.map((form) => piecesOf(form).filter((_, index) => index % 2 === 0))
  return Math.max(0, ...prose.map((pieces) => wordsIn(pieces.join(' ').replace(NOT_WORDS, ' ')).length))
}

/** A shorter text may mean different things under different keys, and may be the same in two languages. */
export function isSentence(unit: Unit): boolean {
  return wordCount(unit) >= SENTENCE_WORDS
}

function wordsIn(text: string): string[] {
  const isWord = (word: string): boolean => /\p{L}/u.test(word) && !PATTERN_LETTERS.test(word)
  if (!UNSPACED_LETTER.test(text)) return text.split(/\s+/).filter(isWord)

  segmenter ??= new Intl.Segmenter('und', { granularity: 'word' })
  // The start is enough to tell a sentence, and segmenting is slow.
  return Array.from(segmenter.segment(text.slice(0, 200)), ({ segment }) => segment).filter(isWord)
}
