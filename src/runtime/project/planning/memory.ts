// What one locale has already been given, anywhere in the project or its archive.
import { addTo } from '../../core/collections.js'
import { digest } from '../../core/digest.js'
import { Habits } from '../../translator/checks/habits.js'
import type { Archived } from '../locks/archive.js'
import { isLive, isPersons, type LockEntry, PERSON } from '../locks/lockfile.js'
import type { Target } from '../targets/target.js'
import { isSentenceCopied, type Text, textOf } from './decide.js'
import { originOfOrphan } from './displaced.js'
import { Examples } from './examples.js'
import type { Inspection } from './inspect.js'
import { type Sample, samplesIn } from './samples.js'

/** A translation that another unit with the same source text might take. */
export interface Donor extends Text {
  id: string
  key: string | undefined
  /** Undefined when it is not known. */
  note: string | undefined
  /** The lockfile of the target that it comes from. */
  lock: string
  /** The guidance that it holds under. Undefined for a text that has lost its unit, and goes where its source went. */
  guidance: string | undefined
  /** It may go only to other targets under `local_only`. */
  isPrivate: boolean
  /** Its output holds it still, but will not once that has been written. */
  isLeaving?: boolean
}

export class Memory {
  readonly habits = new Habits()
  readonly #byInput = new Map<string, Donor[]>()
  readonly examples = new Examples()
  readonly #sought: ReadonlySet<string>

  /** It holds donors only for the `sought` inputs. */
  constructor(sought: ReadonlySet<string>) {
    this.#sought = sought
  }

  learn(inspection: Inspection): void {
    const { target, units, reading, lock, lineage, rest } = inspection
    if (rest) this.learnSamples(target, samplesIn(inspection))
    else this.examples.add(target, samplesIn(inspection))

    for (const { unit, identity, decision } of units) {
      const { origin } = decision
      const { forms, draft, omitted } = unit.translation ?? {}
      if (!origin || !forms || omitted || (unit.verbatim && !isPersons(origin))) continue

      const hasLostItsUnit = origin.input !== identity.input || (Boolean(draft) && origin.id !== identity.id)
      if (hasLostItsUnit) {
        const isOwnGuess = draft && !origin.marked && origin.id === identity.id && !lock.has(origin.id)
        if (!isOwnGuess) this.#add(target, origin, forms, { key: unit.key, isLeaving: true })
        continue
      }
      if (decision.provisional || decision.spared || unit.verbatim || isSentenceCopied(unit, forms)) continue

      const guidance = 'guidance' in origin.author ? origin.author.guidance : target.policy.guidanceId
      this.#add(target, origin, forms, { key: unit.key, guidance })

      const [form] = unit.forms
      if (form && forms[0] && isPersons(origin) && !draft && !rest) this.habits.add(form.text, forms[0])
    }

    for (const orphan of reading.orphans) {
      const origin = originOfOrphan(lock, orphan)
      if (origin) this.#add(target, origin, orphan.forms, { key: orphan.key, isLeaving: !orphan.retired })
    }

    // The key was renamed in the output alone.
    for (const { key, forms } of reading.extras ?? []) {
      const origin = lineage.leftBehind(forms)
      if (origin) this.#add(target, origin, forms, { key })
    }
  }

  /** For a target that has not been read whole, because it has none of the texts that are wanted. */
  learnSamples(target: Target, samples: readonly Sample[]): void {
    this.examples.add(target, samples)
    for (const { source, translation, byModel } of samples) if (!byModel) this.habits.add(source, translation)
  }

  /** Learns from an output whose source is gone, and which has been read as its own source. */
  learnOfMoved({ target, units, reading, lock }: Inspection): void {
    for (const { unit, identity } of units) {
      const { forms, draft } = unit.translation ?? {}
      if (!forms) continue

      // A key says which line is the text's, even after a correction. A page has none, and only its text can say.
      const byKey = lock.has(identity.id) && originOfOrphan(lock, { id: identity.id, forms })
      if (byKey && (!draft || byKey.marked)) this.#add(target, byKey, forms, { key: unit.key })
      if (!byKey) for (const entry of lock.translatedAs(forms).filter(isLive)) this.#add(target, entry, forms, {})
    }

    for (const { forms } of reading.orphans)
      for (const entry of lock.translatedAs(forms).filter(isLive)) this.#add(target, entry, forms, {})
  }

  /** `texts` come latest first, and only the latest for a key counts. */
  learnArchive(lock: string, texts: readonly Archived[], isPrivate: boolean): void {
    const seen = new Set<string>()

    for (const { key, input, translation: forms, flag, approved, author } of texts) {
      if (!input || !this.#sought.has(input) || seen.has(input + key)) continue
      seen.add(input + key)

      const standing = { author: author && approved ? { kind: 'model' as const, ...author } : PERSON, flag, approved }
      const place = { id: digest(key ?? ''), key, lock, note: undefined, guidance: undefined, isPrivate }
      addTo(this.#byInput, input, { forms, ...standing, ...place })
    }
  }

  /** In the order in which they were learnt. */
  donorsOf(input: string): readonly Donor[] {
    return this.#byInput.get(input) ?? []
  }

  #add(target: Target, entry: LockEntry, forms: readonly string[], rest: Partial<Donor>): void {
    const { id, input, note, author } = entry
    if (!this.#sought.has(input) || author.kind === 'pseudo' || (author.kind === 'copy' && !entry.approved)) return

    const place = { id, note, lock: target.lock, isPrivate: Boolean(target.policy.localOnly) }
    addTo(this.#byInput, input, { key: undefined, guidance: undefined, ...textOf(forms, entry), ...place, ...rest })
  }
}
