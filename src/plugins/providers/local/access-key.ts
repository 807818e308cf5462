// Desktop toolkits mark the letter that picks a menu item, as in "Pre_view" and "E&xit". The model cannot read such words.
import type { Item } from './passage.js'

const LONGEST_LABEL = 60
/** A marker counts only in a capitalised word, so "my_file", "_id" and "R&D" have none. */
const MARKER = /(?<=(?:^|\s)[A-Z][a-z]*)[_&](?=[a-z]+\b)|(?<=^|\s)[_&](?=[A-Z][a-z]*\b)/

/** The item without its marker, and a function that marks the same letter of a translation, or else its first. */
export function liftAccessKey(item: Item): { plain: Item; mark(translation: string): string } {
  const { text, keep } = item
  const at =
    text.length <= LONGEST_LABEL && keep.length === 0 && text.match(/[_&]/g)?.length === 1 ? text.search(MARKER) : -1
  if (at < 0) return { plain: item, mark: (translation) => translation }

  const sameLetter = new RegExp(text.charAt(at + 1), 'i')
  return {
    plain: { text: text.slice(0, at) + text.slice(at + 1), keep },
    mark: (translation) =>
      translation.replace(sameLetter.test(translation) ? sameLetter : /\p{L}/u, (letter) => text[at] + letter),
  }
}
