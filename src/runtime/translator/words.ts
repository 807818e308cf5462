// The words by which two source texts are found to be related.
import { UNSPACED_LETTER } from '../contracts/writing-systems.js'

/** Enough to tell most words apart, and few enough that "select" and "selection" are one in any language. */
const STEM_LETTERS = 6
/** Tags, addresses, entities and the usual shapes of variables. */
export const NOT_WORDS = /<[^<>]*>|\w+:\/\/\S+|&\w+;|\{+[^{} ]*\}+|\{\{[^{}]*\}\}|%\(\w+\)\w|[%$][\w$.@#]+|(?<!\w):\w+/g
/** Common in English, and hardly words of another language. */
export const ENGLISH_WORDS = new Set(
  'the this that these you your with from and not cannot could should would been have has please which'.split(' '),
)
const WORD = /\p{L}[\p{L}\p{M}]*/gu
const UNSPACED_RUN = new RegExp(`((?:${UNSPACED_LETTER.source}|[ー\\p{M}])+)`, 'u')

/** In order. A script without spaces gives each pair of letters, which needs no dictionary. */
export function stemsOf(text: string): string[] {
  const words = text.replace(NOT_WORDS, ' ').toLowerCase().match(WORD) ?? []
  if (!UNSPACED_LETTER.test(text)) return words.map(stemOf)

  return words.flatMap((word) =>
    word.split(UNSPACED_RUN).flatMap((run, index) => (index % 2 === 1 ? pairsIn(run) : run ? [stemOf(run)] : [])),
  )
}

/** English, which most sources are in, also loses the endings of its short words. */
function stemOf(word: string): string {
  return (word.length > 3 ? word.replace(/(?:e?s|ed?|ing)$/, '') : word).slice(0, STEM_LETTERS)
}

function pairsIn(run: string): string[] {
  const letters = [...run]
  return letters.length === 1 ? letters : letters.slice(1).map((letter, index) => letters[index] + letter)
}
