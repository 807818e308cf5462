// Pseudo-localisation. Accents show text that was not extracted, padding shows tight layouts, and brackets show
// clipped or concatenated strings. Every character that it adds is outside ASCII, so none is syntax in any format.
import type { ProviderPlugin, RequestItem } from '../../runtime/contracts/index.js'
import { type Piece, piecesOf } from './shared/pieces.js'

const PLAIN = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'
const ACCENTED = 'áƀçďéƒĝĥíĵķľɱñóþǫŕšťúṽŵẋýžÁƁÇĎÉƑĜĤÍĴĶĽṀÑÓÞǪŔŠŤÚṼŴẊÝŽ'
const OPEN = '⟦'
const CLOSE = '⟧'
/** Translations from English run about a third longer, and short labels more than that. */
const GROWTH = { short: 0.5, long: 0.3 }
const SHORT_LETTERS = 20

/** Character references and backslash escapes are matched so that they can be passed over. */
const ESCAPE_OR_WORD = /&#?\w{1,32};|\\(?:u[\da-fA-F]{4}|.)|([A-Za-z]+)/g
const LETTER = /\p{L}/u
const VOWEL = /[aeiouy]/gi

const accent = (word: string): string => word.replace(/./g, (letter) => ACCENTED.charAt(PLAIN.indexOf(letter)))

/** Lengthens words by repeating their vowels, which keeps them readable and lets lines wrap as they would. */
function stretcher(prose: string): (word: string) => string {
  const letters = prose.replace(/[^a-z]/gi, '').length
  const growth = letters <= SHORT_LETTERS ? GROWTH.short : GROWTH.long
  const perVowel = (letters * growth) / (prose.match(VOWEL)?.length ?? 1)
  let owed = 0

  return (word) =>
    word.replace(VOWEL, (vowel) => {
      owed += perVowel
      const extra = Math.max(0, Math.round(owed))
      owed -= extra
      return vowel + vowel.toLowerCase().repeat(extra)
    })
}

/** White space at the ends stays outside, and so does a kept span, which may be syntax that must come first or last. */
function bracket(pieces: Piece[]): void {
  const worded = pieces.filter(({ text, kept }) => !kept && LETTER.test(text))
  const [first] = worded
  const last = worded.at(-1)
  if (!first || !last) return

  const start = first === pieces[0] ? first.text.length - first.text.trimStart().length : first.text.search(LETTER)
  first.text = first.text.slice(0, start) + OPEN + first.text.slice(start)

  const end = last.text.trimEnd().length
  last.text = last.text.slice(0, end) + CLOSE + last.text.slice(end)
}

export function pseudoLocalise(item: RequestItem): string {
  const pieces = piecesOf(item)
  const prose = pieces.filter(({ kept }) => !kept)
  const stretch = stretcher(prose.map(({ text }) => text).join(''))

  for (const piece of prose) {
    piece.text = piece.text.replace(ESCAPE_OR_WORD, (match, word?: string) => (word ? accent(stretch(word)) : match))
  }
  bracket(pieces)
  return pieces.map(({ text }) => text).join('')
}

export const pseudo: ProviderPlugin = {
  connect: () => ({
    async translate({ items }, signal) {
      signal.throwIfAborted()
      return { strings: items.map(pseudoLocalise) }
    },
  }),
}
