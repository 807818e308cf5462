// Finds a translation of a similar text, to show the model.
import { addTo } from '../../core/collections.js'
import type { Example } from '../../translator/work.js'

/** A word in more translations than this says nothing about which is closest. */
const COMMON_WORD = 40
const CANDIDATES = 5
const FEWEST_WORDS = 3
const LEAST_SIMILARITY = 0.6

export class Examples {
  readonly #byWord = new Map<string, Example[]>()
  readonly #short = new Map<string, Example>()

  add(source: string, translation: string): void {
    const words = wordsOf(source)
    const example = { source, translation }
    if (words.size < FEWEST_WORDS) this.#short.set(source, example)

    for (const word of words.size < FEWEST_WORDS ? [] : words) {
      if ((this.#byWord.get(word)?.length ?? 0) <= COMMON_WORD) addTo(this.#byWord, word, example)
    }
  }

  /** The translation of the same short text under another key, or of the most similar text if one is close enough. */
  closest(text: string): Example | undefined {
    if (this.#short.has(text) || this.#byWord.size === 0) return this.#short.get(text)

    const words = wordsOf(text)
    const rareWordsShared = new Map<Example, number>()
    for (const word of words) {
      const examples = this.#byWord.get(word) ?? []
      if (examples.length > COMMON_WORD) continue
      for (const example of examples) rareWordsShared.set(example, (rareWordsShared.get(example) ?? 0) + 1)
    }

    const likeliest = [...rareWordsShared].sort(([, a], [, b]) => b - a).slice(0, CANDIDATES)
    const scored = likeliest.map(([example]) => ({ example, similarity: similarityOf(words, wordsOf(example.source)) }))
    // The same sentence that could not be reused stands in another context, and would mislead.
    const close = scored.filter(({ example, similarity }) => similarity >= LEAST_SIMILARITY && example.source !== text)

    return close.sort((a, b) => b.similarity - a.similarity)[0]?.example
  }
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))
}

function similarityOf(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  return (2 * [...one].filter((word) => other.has(word)).length) / (one.size + other.size)
}
