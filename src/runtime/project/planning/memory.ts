// What one locale has already been given, anywhere in the project.

import type { Format } from '../../contracts/index.js'
import { addTo } from '../../core/collections.js'
import { findBrokenVariables } from '../../translator/checks/stored-text.js'
import type { Example } from '../../translator/work.js'
import { type Author, hashTranslation, type LockEntry, lockedModelName } from '../locks/lockfile.js'
import type { Target } from '../targets/target.js'
import type { InspectedUnit, Inspection } from './inspect.js'
import type { Result } from './tasks.js'

interface Donor extends Omit<Result, 'identity'> {
  /** The guidance that it holds under. Undefined for a translation whose unit has moved, which goes where that goes. */
  guidance: string | undefined
}

/** A word in more translations than this says nothing about which is closest. */
const COMMON_WORD = 40
const CANDIDATES = 5
const FEWEST_WORDS = 3
const LEAST_SIMILARITY = 0.6

export class Memory {
  readonly #byInput = new Map<string, Donor[]>()
  readonly #byWord = new Map<string, Example[]>()
  readonly #refresh: boolean

  constructor(refresh: boolean) {
    this.#refresh = refresh
  }

  learn({ target, units, reading, lock }: Inspection): void {
    for (const { unit, identity, decision } of units) {
      const [entry] = decision.entries
      const { translation } = unit
      if (!entry || !translation || translation.omitted || unit.verbatim || (translation.draft && !entry.flagged))
        continue

      // Text that a key held before the keys shifted belongs to the input that it was made from.
      const hasMoved = entry.input !== identity.input
      const guidance = 'guidance' in entry.author ? entry.author.guidance : target.policy.guidanceId
      this.#add(entry, translation.forms, hasMoved ? undefined : guidance)

      const [form] = unit.forms
      const isExample =
        decision.action === 'keep' && entry.author.kind !== 'pseudo' && unit.forms.length === 1 && !form?.masks?.length
      if (isExample && form) this.#index(form.text, translation.forms[0] ?? '')
    }

    for (const { id, forms } of reading.orphans) {
      const entries = lock.entriesOf(id)
      const unchanged = entries.find((entry) => entry.translation === hashTranslation(forms))
      const entry = unchanged ?? (entries[0] && { ...entries[0], author: { kind: 'person' as const } })
      if (entry) this.#add(entry, forms, undefined)
    }
  }

  /** Learns from an output whose source is gone, and which has been read as its own source. */
  learnOfMoved({ units, reading, lock }: Inspection): void {
    const texts = [
      ...units.flatMap(({ unit }) => (unit.translation ? [unit.translation.forms] : [])),
      ...reading.orphans.map(({ forms }) => forms),
    ]

    for (const forms of texts) {
      const entries = lock.idsTranslatedAs(forms).flatMap((id) => lock.entriesOf(id))
      for (const entry of entries) if (entry.translation === hashTranslation(forms)) this.#add(entry, forms, undefined)
    }

    // A correction that no run has recorded yet is known by its key.
    for (const { unit, identity } of units) {
      const { forms, draft } = unit.translation ?? {}
      const [entry] = lock.entriesOf(identity.id)
      if (entry && forms && !draft && lock.idsTranslatedAs(forms).length === 0)
        this.#add({ ...entry, author: { kind: 'person' }, flagged: false }, forms, undefined)
    }
  }

  /** A translation of the same input that can be used as it is, a person's first. */
  recall(target: Target, format: Format, { unit, identity }: InspectedUnit): Result | undefined {
    const { guidanceId, model } = target.policy
    const isCurrent = (author: Author): boolean =>
      !('model' in author) || (author.model === lockedModelName(model?.id ?? '') && author.guidance === guidanceId)

    const fits = ({ forms, author, guidance = guidanceId }: Donor): boolean =>
      guidance === guidanceId &&
      (!this.#refresh || isCurrent(author)) &&
      forms.length === unit.forms.length &&
      unit.forms.every((form, index) => forms[index] && !format.checkTranslation?.(forms[index], form, unit)) &&
      // Someone marked this very text as not good enough.
      !(unit.translation?.draft === 'unsure' && hashTranslation(forms) === hashTranslation(unit.translation.forms)) &&
      !findBrokenVariables(unit, forms)

    const donors = this.#byInput.get(identity.input + identity.note) ?? []
    const best = donors.find((donor) => donor.author.kind === 'person' && fits(donor)) ?? donors.find(fits)
    return best && { ...best, identity }
  }

  /** The translation of the most similar text, if one is close enough to help. */
  closest(text: string): Example | undefined {
    if (this.#byWord.size === 0) return undefined

    const words = wordsOf(text)
    const rareWordsShared = new Map<Example, number>()
    for (const word of words) {
      const examples = this.#byWord.get(word) ?? []
      if (examples.length > COMMON_WORD) continue
      for (const example of examples) rareWordsShared.set(example, (rareWordsShared.get(example) ?? 0) + 1)
    }

    const likeliest = [...rareWordsShared].sort(([, a], [, b]) => b - a).slice(0, CANDIDATES)
    const scored = likeliest.map(([example]) => ({ example, similarity: similarityOf(words, wordsOf(example.source)) }))
    // The same text that could not be reused stands in another context, and would mislead.
    const close = scored.filter(({ example, similarity }) => similarity >= LEAST_SIMILARITY && example.source !== text)

    return close.sort((a, b) => b.similarity - a.similarity)[0]?.example
  }

  #add({ input, note, author, flagged }: LockEntry, forms: readonly string[], guidance: string | undefined): void {
    if (author.kind === 'pseudo' || author.kind === 'copy') return
    addTo(this.#byInput, input + note, { forms, author, flagged, guidance })
  }

  #index(source: string, translation: string): void {
    const words = wordsOf(source)
    if (words.size < FEWEST_WORDS) return

    const example = { source, translation }
    for (const word of words) {
      if ((this.#byWord.get(word)?.length ?? 0) <= COMMON_WORD) addTo(this.#byWord, word, example)
    }
  }
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))
}

function similarityOf(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  return (2 * [...one].filter((word) => other.has(word)).length) / (one.size + other.size)
}
