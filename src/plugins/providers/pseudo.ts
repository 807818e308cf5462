// Pseudo-localisation. Accents show text that was not extracted, padding shows tight layouts, and brackets show
// clipped or concatenated strings. Its letters and brackets are outside ASCII, so none is syntax in any format.
import type { ProviderPlugin, RequestItem } from '../../runtime/contracts/index.js'
import { piecesOf } from './common/pieces.js'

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
/** A URL runs on to the next space, and would swallow the bracket. */
const OPEN_ENDED = /(:\/\/|^www\.|^mailto:)[^\s<>]*$/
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

export function pseudoLocalise(item: RequestItem): string {
  const pieces = piecesOf(item)
  const prose = pieces.filter(({ kept }) => !kept)
  const words = prose.map(({ text }) => text).join('')
  if (!LETTER.test(words)) return item.text

  const stretch = stretcher(words)
  for (const piece of prose) {
    piece.text = piece.text.replace(ESCAPE_OR_WORD, (match, word?: string) => (word ? accent(stretch(word)) : match))
  }

  const text = pieces.map((piece) => piece.text).join('')
  const start = pieces[0]?.kept ? 0 : text.length - text.trimStart().length
  const end = pieces.at(-1)?.kept ? text.length : text.trimEnd().length
  const lastSpan = pieces.findLast((piece) => piece.kept || piece.text.trim() !== '')
  const gap = lastSpan?.kept && OPEN_ENDED.test(lastSpan.text) ? ' ' : ''

  return text.slice(0, start) + OPEN + text.slice(start, end) + gap + CLOSE + text.slice(end)
}

export const pseudo: ProviderPlugin = {
  connect: () => ({
    async translate({ items }, signal) {
      signal.throwIfAborted()
      return { strings: items.map(pseudoLocalise) }
    },
  }),
}
