// Qt marks the letter that picks a menu item with an ampersand, as in "E&xit", and shows `&&` as an ampersand.

import { type Fault, isChoice, type MessagePart } from '../../../runtime/contracts/index.js'
import { countDenseLetters } from '../../../runtime/contracts/writing-systems.js'
import { warning } from './parts.js'

const AMPERSAND = /&&|&#?\w{1,10};|&([\p{L}\p{N}])?/gu
const LONGEST_LABEL = 80
const TYPED_LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u
const ENDING = /(?:\.{3}|[…:：])?\s*$/
/** Text that must stay whole: tags, entities and escapes. */
const WORD_OR_OTHER = /<[^<>]*>|&#?\w{1,10};|\\.|\p{L}/gu

function keysIn(text: string): string[] {
  return Array.from(text.matchAll(AMPERSAND), ([, key]) => key).filter((key) => key !== undefined)
}

function keyOf(source: string): string | undefined {
  const [key, second] = source.length <= LONGEST_LABEL ? keysIn(source) : []
  // "R&D" is a name.
  return second === undefined && !/\p{Lu}&\p{Lu}/u.test(source) ? key : undefined
}

export function acceleratorFaults(text: string, source: string): Fault[] {
  const count = keyOf(source) ? keysIn(text).length : 1
  return count === 1 ? [] : [warning('accelerator', `it marks ${count} letters with &, and the source marks one`)]
}

/** Leaves a translation with one marked letter if its source has one, and doubles every other ampersand. */
export function withAccelerator(parts: readonly MessagePart[], source: string): readonly MessagePart[] {
  const key = keyOf(source)
  if (!key) return parts

  let isMarked = false
  const changeText = (own: readonly MessagePart[], change: (text: string) => string): MessagePart[] =>
    own.map((part) => (typeof part === 'string' ? change(part) : part))

  const escaped = changeText(parts, (text) =>
    text.replace(AMPERSAND, (found, letter?: string) => {
      if (found !== '&' && letter === undefined) return found
      if (isMarked || letter === undefined) return `&${found}`

      isMarked = true
      return found
    }),
  )
  if (isMarked || parts.some(isChoice)) return escaped

  const markFirst = (own: readonly MessagePart[], fits: (letter: string) => boolean): MessagePart[] =>
    changeText(own, (text) =>
      text.replace(WORD_OR_OTHER, (found) => {
        if (isMarked || found.length > 1 || !fits(found)) return found

        isMarked = true
        return `&${found}`
      }),
    )
  const isDense = parts.some((part) => typeof part === 'string' && countDenseLetters(part) > 0)
  const sameLetter = markFirst(escaped, (letter) => !isDense && letter.toLowerCase() === key.toLowerCase())
  const marked = markFirst(sameLetter, (letter) => !isDense && TYPED_LETTER.test(letter))
  if (isMarked) return marked

  // Scripts that are not typed letter by letter show the key in brackets.
  const last = marked.at(-1)
  const bracketed = `(&${key.toUpperCase()})`
  return typeof last === 'string'
    ? marked.with(
        -1,
        last.replace(ENDING, (ending) => bracketed + ending),
      )
    : [...marked, bracketed]
}
