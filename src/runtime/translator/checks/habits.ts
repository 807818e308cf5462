// What people's translations into one locale show of how the project writes. Nothing is worked out until it is asked.
import { getOrCreate } from '../../core/collections.js'
import type { Example } from '../work.js'

/** A habit shows in an even sample of at most this many, which bounds the time and memory that it takes. */
const MOST_SAMPLES = 4096
/** Inflection may change the end of a borrowed word. */
const STEM_LENGTH = 5

export class Habits {
  #samples: Example[] = []
  #offered = 0
  #stride = 1
  readonly #learnt = new Map<unknown, unknown>()

  add(source: string, translation: string): void {
    if (this.#offered++ % this.#stride !== 0 || this.#samples.push({ source, translation }) <= MOST_SAMPLES) return

    this.#samples = this.#samples.filter((_, index) => index % 2 === 0)
    this.#stride *= 2
  }

  /** What a function makes of the samples. It runs once. */
  learn<Habit>(study: (samples: readonly Example[]) => Habit): Habit {
    return getOrCreate(this.#learnt, study, () => study(this.#samples)) as Habit
  }

  /** How many samples show a trait. Each trait is counted once. */
  count<Trait extends object>(trait: Trait, isShownBy: (trait: Trait, sample: Example) => boolean): number {
    return getOrCreate(this.#learnt, trait, () => this.#samples.filter((own) => isShownBy(trait, own)).length) as number
  }

  /** How often people have translated a word of the source language, and how often they have left it as it is. */
  treatmentOf(word: string): Treatment {
    return getOrCreate(this.#learnt, word, () => treatmentIn(this.#samples, word)) as Treatment
  }
}

export interface Treatment {
  translated: number
  kept: number
}

/** `word` is in lower case, and holds nothing but letters. */
function treatmentIn(samples: readonly Example[], word: string): Treatment {
  const pattern = new RegExp(String.raw`(?<![\w{%$])${word}s?(?![\w}])`, 'i')
  const uses = samples.filter(({ source }) => pattern.test(source))
  const stem = word.slice(0, Math.max(STEM_LENGTH, word.length - 2))
  const kept = uses.filter(({ translation }) => translation.toLowerCase().includes(stem)).length

  return { translated: uses.length - kept, kept }
}
