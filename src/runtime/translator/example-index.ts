// Finds the few texts that together show the most of another text's wording.
import { addTo, getOrCreate, sum } from '../core/collections.js'
import { stemsOf } from './words.js'

const MOST_RELATED = 6
/** So many entries are kept for a word. It bounds the time of a search, whatever the size of the project. */
const ENTRIES_PER_STEM = 128
/** A search looks at about so many entries, by the rarest words first, and compares the likeliest of them closely. */
const ENTRIES_PER_SEARCH = 256
const CANDIDATES = 24
/** What two words in a row count for, against the two apart. */
const PAIR_WEIGHT = 0.25
/** What a word still counts for once an example shows it. */
const SHOWN_WEIGHT = 0.3
/** What a model's translation counts for, against a person's. */
const MODEL_WEIGHT = 0.35
/** An entry that is just the text's one word, and the only one to hold that word, is worth 1. */
const LEAST_WORTH = 0.12
/** Looking for this few words in an entry is quicker than dividing it into its own. */
const FEW_STEMS = 100
const ENTRIES_BETWEEN_FILTERS = 2048

export class ExampleIndex<Entry extends { source: string; byModel?: boolean }> {
  readonly #entries: readonly Entry[]
  readonly #places = new Map<string, number[]>()
  /** For a word that has filled its list: in how many entries it is likely to be. */
  readonly #frequencies = new Map<string, number>()
  readonly #features = new Map<number, ReadonlySet<string>>()

  /** Only the words of `texts` can be searched for. Of two entries that serve equally well, the earlier is chosen. */
  constructor(entries: readonly Entry[], texts: readonly string[]) {
    const wanted = new Set(entries.length > 0 ? texts.flatMap(stemsOf) : [])
    const letters = sum(entries, ({ source }) => source.length)
    let lettersRead = 0
    let filter: RegExp | undefined
    this.#entries = entries

    for (const [place, { source }] of entries.entries()) {
      if (wanted.size === 0) break
      if (place % ENTRIES_BETWEEN_FILTERS === 0 && wanted.size <= FEW_STEMS) filter = new RegExp([...wanted].join('|'))

      lettersRead += source.length
      if (filter && !filter.test(source.toLowerCase())) continue

      for (const stem of new Set(stemsOf(source))) {
        if (!wanted.has(stem)) continue

        addTo(this.#places, stem, place)
        if (this.#places.get(stem)?.length !== ENTRIES_PER_STEM) continue

        this.#frequencies.set(stem, (ENTRIES_PER_STEM * letters) / lettersRead)
        wanted.delete(stem)
      }
    }
  }

  /** The best first. Each further one is chosen for the words that those before it do not show. */
  relatedTo(text: string): Entry[] {
    if (this.#places.size === 0) return []

    const weights = this.#weigh(stemsOf(text))
    const candidates = new Set(this.#candidatesFor(weights))
    const related: Entry[] = []

    while (related.length < MOST_RELATED) {
      const best = this.#bestOf(candidates, weights)
      if (best === undefined) break

      candidates.delete(best)
      related.push(this.#entries[best] as Entry)
      for (const feature of this.#featuresAt(best)) {
        const weight = weights.get(feature)
        if (weight) weights.set(feature, weight * SHOWN_WEIGHT)
      }
    }
    return related
  }

  /** The earliest of them. */
  entriesWith(stem: string): Entry[] {
    return (this.#places.get(stem) ?? []).map((place) => this.#entries[place] as Entry)
  }

  /** In how many entries a word is. For a common one, it is an estimate. */
  frequencyOf(stem: string): number {
    return this.#frequencies.get(stem) ?? this.#places.get(stem)?.length ?? 1
  }

  /** From 0 to 1, for each word and each pair of words. */
  #weigh(stems: readonly string[]): Map<string, number> {
    const { length } = this.#entries
    const weights = new Map<string, number>()

    for (const stem of stems) weights.set(stem, Math.log(1 + length / this.frequencyOf(stem)) / Math.log(1 + length))
    for (const pair of pairsOf(stems))
      weights.set(pair, PAIR_WEIGHT * sum(pair.split(' '), (stem) => weights.get(stem) ?? 0))

    return weights
  }

  #candidatesFor(weights: ReadonlyMap<string, number>): number[] {
    const shared = new Map<number, number>()

    for (const [stem, weight] of [...weights].sort(([, a], [, b]) => b - a)) {
      if (shared.size >= ENTRIES_PER_SEARCH) break
      for (const place of this.#places.get(stem) ?? []) shared.set(place, (shared.get(place) ?? 0) + weight)
    }
    return [...shared]
      .sort(([one, a], [other, b]) => b - a || one - other)
      .slice(0, CANDIDATES)
      .map(([place]) => place)
      .sort((a, b) => a - b)
  }

  /** A short entry is worth more: it costs less, and leaves no doubt which word translates which. */
  #bestOf(candidates: Iterable<number>, weights: ReadonlyMap<string, number>): number | undefined {
    let best: { place?: number; worth: number } = { worth: LEAST_WORTH }

    for (const place of candidates) {
      const features = this.#featuresAt(place)
      const trust = this.#entries[place]?.byModel ? MODEL_WEIGHT : 1
      const worth = (trust * sum(features, (feature) => weights.get(feature) ?? 0)) / Math.sqrt((features.size + 1) / 2)
      if (worth > best.worth) best = { place, worth }
    }
    return best.place
  }

  #featuresAt(place: number): ReadonlySet<string> {
    return getOrCreate(this.#features, place, () => {
      const stems = stemsOf(this.#entries[place]?.source ?? '')
      return new Set([...stems, ...pairsOf(stems)])
    })
  }
}

function pairsOf(stems: readonly string[]): string[] {
  return stems.slice(1).map((stem, index) => `${stems[index]} ${stem}`)
}
