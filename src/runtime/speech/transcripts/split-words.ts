import { widthOf } from '../../contracts/text-width.js'
import { UNSPACED_LETTER } from '../../contracts/writing-systems.js'

/** Every kind of space but those that do not break. */
const SPACES = /(?:[^\S\u00a0\u202f]|\p{Cc})+/gu
/** With any punctuation that stands apart from it, as French writes "?" and "«". */
const WORD = /(?:« )?[^ ]+(?: [?!:;»–—]+(?= |$))* ?/gu
/** A run of a script without spaces is split this many characters at a time, since the segmenter is quadratic. */
const SEGMENTED_AT_ONCE = /.{1,1000}/gsu
const OPENS = /^[\p{Ps}\p{Pi}]+$/u

export function oneLine(text: string): string {
  return text.replace(SPACES, ' ').trim()
}

/** The words of a text, each with its punctuation and the space after it. One that is wider than `widest` is broken up. */
export function splitWords(text: string, widest = Infinity): string[] {
  return (oneLine(text).match(WORD) ?? [])
    .flatMap((run) => (UNSPACED_LETTER.test(run) ? dictionaryWords(run) : run))
    .flatMap((word) => (2 * word.length > widest && widthOf(word.trimEnd()) > widest ? brokenUp(word, widest) : word))
    .filter((word) => word.trim() !== '')
}

/** Into parts that fit even if each character takes two columns. */
function brokenUp(word: string, widest: number): string[] {
  return word.match(new RegExp(String.raw`\p{M}*(?:\P{M}\p{M}*){0,${Math.floor(widest / 2)}} ?`, 'gu')) ?? []
}

let segmenter: Intl.Segmenter | undefined

/** Splits a script that has no spaces. Punctuation stays with the word that it belongs to. */
function dictionaryWords(run: string): string[] {
  segmenter ??= new Intl.Segmenter('und', { granularity: 'word' })
  const words: string[] = []
  let isOnlyOpened = false

  for (const part of run.match(SEGMENTED_AT_ONCE) ?? []) {
    for (const { segment, isWordLike } of segmenter.segment(part)) {
      const opens = OPENS.test(segment)
      const joins: boolean = words.length > 0 && (isOnlyOpened || !(isWordLike || opens))

      words.push(joins ? words.pop() + segment : segment)
      isOnlyOpened = opens
    }
  }
  return words
}
