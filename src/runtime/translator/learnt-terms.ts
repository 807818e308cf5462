// Works out which word people use for a word of the source: the one that turns up where it does, and seldom elsewhere.
// A small model often misses a term that it sees only inside a sentence.
import { getOrCreate } from '../core/collections.js'
import { ENGLISH_WORDS, NOT_WORDS, stemsOf } from './words.js'
import type { Example } from './work.js'

/** Not the first half of a contraction. */
const WORD = /\p{L}[\p{L}\p{M}]*(?:-\p{L}[\p{L}\p{M}]*)*(?![\p{L}\p{M}'’])/gu
/** Shorter words depend too much on their sentence. */
const SHORTEST_WORD = 4
/** Inflection may change the last two letters of a longer word. */
const SHORTEST_STEM = 5
const USES = { least: 2, most: 12 }
/** Of the uses of the source's word that must have the term, and of the term's uses that must have that word. */
const LEAST_SHARE = 0.7
/** As in "mot de passe". */
const MOST_WORDS = 3
/** How common a word is elsewhere shows in an even sample of this many translations. */
const MOST_COMPARED = 2048

/** People's translations whose source has a word of this stem, the shortest first, and how many the project has. */
export type UsesOfStem = (stem: string) => { uses: readonly Example[]; frequency: number }

export class LearntTerms {
  readonly #terms = new Map<string, Example | undefined>()
  readonly #stride: number
  #compared: Example[] | undefined

  constructor(
    private readonly translations: readonly Example[],
    private readonly usesOf: UsesOfStem,
  ) {
    this.#stride = Math.ceil(translations.length / MOST_COMPARED)
  }

  /** Each is a word of the source language with its translation. */
  foundIn(text: string): Example[] {
    const words = new Set(
      longWordsIn(text)
        .map(lowerCase)
        .filter((word) => !ENGLISH_WORDS.has(word)),
    )
    return [...words].flatMap((word) => getOrCreate(this.#terms, word, () => this.#learn(word)) ?? [])
  }

  #learn(word: string): Example | undefined {
    const [stem = '', compound] = stemsOf(word)
    const { uses: all, frequency } = this.usesOf(stem)
    const uses = all.slice(0, USES.most)
    if (compound || uses.length < USES.least || usuallyHasCompany(stem, uses)) return undefined

    // The pair is taken from one translation, so that both its sides have the same number.
    const shown = uses.find(({ source }) => longWordsIn(source).map(lowerCase).includes(word))
    if (!shown) return undefined

    const translations = uses.map(({ translation }) => lowerCase(translation))
    const isTerm = (phrase: string): boolean =>
      holdsForMost(translations, (own) => own.includes(withoutEnding(phrase))) &&
      longWordsIn(phrase).every((own) => this.#isRareElsewhere(own, stem, frequency))

    const core = longWordsIn(shown.translation).find(isTerm)
    const translation = core && phraseAround(core, wordsIn(shown.translation), isTerm)
    // A borrowed word would teach the model to leave its items as they are.
    if (!translation || lowerCase(translation) === word) return undefined

    const source = wordsIn(shown.source).find((own) => lowerCase(own) === word) ?? word
    return { source: translation === lowerCase(translation) ? word : source, translation }
  }

  #isRareElsewhere(term: string, stem: string, frequency: number): boolean {
    this.#compared ??= this.translations
      .filter((_, index) => index % this.#stride === 0)
      .map(({ source, translation }) => ({ source: lowerCase(source), translation: lowerCase(translation) }))

    const start = withoutEnding(term)
    let allowed = frequency * (1 / LEAST_SHARE - 1)

    return this.#compared.every(({ source, translation }) => {
      if (translation.includes(start) && !source.includes(stem)) allowed -= this.#stride
      return allowed >= 0
    })
  }
}

/** Then there is no telling which of the two words a term stands for. */
function usuallyHasCompany(stem: string, uses: readonly Example[]): boolean {
  const all = uses.map(({ source }) => longWordsIn(source).flatMap(stemsOf))
  return all.flat().some((own) => own !== stem && holdsForMost(all, (stems) => stems.includes(own)))
}

function holdsForMost<Use>(uses: readonly Use[], test: (use: Use) => boolean): boolean {
  return uses.filter(test).length >= LEAST_SHARE * uses.length
}

/** The longest run of words around this one that still passes for the term. */
function phraseAround(core: string, words: readonly string[], isTerm: (phrase: string) => boolean): string {
  const at = words.indexOf(core)

  for (let length = MOST_WORDS; length > 1; length--) {
    for (let start = Math.max(0, at - length + 1); start <= at && start + length <= words.length; start++) {
      const phrase = words.slice(start, start + length).join(' ')
      const endsOnShortWord = (words[start + length - 1] ?? '').length < SHORTEST_WORD
      if (!endsOnShortWord && isTerm(phrase)) return phrase
    }
  }
  return core
}

function withoutEnding(phrase: string): string {
  const lastWord = phrase.length - phrase.lastIndexOf(' ') - 1
  return lowerCase(phrase).slice(0, phrase.length - Math.min(2, Math.max(0, lastWord - SHORTEST_STEM)))
}

function wordsIn(text: string): string[] {
  return text.replace(NOT_WORDS, ' ').match(WORD) ?? []
}

function longWordsIn(text: string): string[] {
  return wordsIn(text).filter(({ length }) => length >= SHORTEST_WORD)
}

function lowerCase(text: string): string {
  return text.toLowerCase()
}
