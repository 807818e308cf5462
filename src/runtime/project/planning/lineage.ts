// What the rest of a file says about one unit's text. Keys are renamed and arrays shift, in the source, in the output
// or in both, so a text's lock line may stand under another unit's id.
import type { Reading, Unit } from '../../contracts/index.js'
import { finderBy, getOrCreate } from '../../core/collections.js'
import type { Lock } from '../locks/lock.js'
import { isLive, type LockEntry } from '../locks/lockfile.js'
import { equalsSource } from './copies.js'

export interface Identity {
  id: string
  input: string
  note: string
}

export interface IdentifiedUnit {
  unit: Unit
  identity: Identity
  /** The lockfile's lines under its id. */
  lines: readonly LockEntry[]
}

/** Each answer is worked out on first use, since most runs need none. */
export class Lineage {
  readonly lock: Lock
  readonly #units: readonly IdentifiedUnit[]
  readonly #reading: Reading
  #elsewhere: Set<LockEntry> | undefined
  readonly #withId: (id: string) => readonly IdentifiedUnit[]
  readonly #withInput: (input: string) => readonly IdentifiedUnit[]
  readonly #arrivals = new Map<string, boolean>()
  #hasShifted: boolean | undefined
  #followed: Set<string> | undefined
  #holdsPeoplesText: boolean | undefined
  #hasLostTrack: boolean | undefined
  readonly #unheld = new Map<string, Map<string, LockEntry>>()

  constructor(lock: Lock, units: readonly IdentifiedUnit[], reading: Reading) {
    this.#reading = reading
    this.lock = lock
    this.#units = units
    this.#withId = finderBy(units, ({ identity }) => identity.id)
    this.#withInput = finderBy(units, ({ identity }) => identity.input)
  }

  /** The unit's lines, and those of the unit that stood in its place. */
  knownOf({ unit, identity, lines }: IdentifiedUnit): readonly LockEntry[] {
    return unit.formerId && unit.formerId !== identity.id ? [...this.lock.entriesOf(unit.formerId), ...lines] : lines
  }

  /** The line of a text that has moved to this unit together with its source. */
  movedTo({ unit, identity }: IdentifiedUnit): LockEntry | undefined {
    const entry = this.#leftBy(unit.translation?.forms ?? []).get(identity.input)
    return entry?.former === undefined && entry?.id !== identity.id ? entry : undefined
  }

  /** The line of this text under a unit that no longer holds it, whatever that was made from. */
  leftBehind(forms: readonly string[]): LockEntry | undefined {
    const entries = [...this.#leftBy(forms).values()]
    return entries.find(({ former }) => former === undefined) ?? entries[0]
  }

  /** Whether another unit holds this text as its own translation. */
  isHeld(forms: readonly string[]): boolean {
    return this.lock.translatedAs(forms).some((entry) => this.#isHeld(entry))
  }

  /** Whether the output still has the line's text, though not in its unit's place. Nobody has deleted it, then. */
  isElsewhere(entry: LockEntry): boolean {
    const { orphans, extras = [] } = this.#reading
    const strayTexts = (): (readonly string[])[] => [
      ...[...orphans, ...extras].flatMap(({ forms, retired }) => (retired ? [] : [forms])),
      ...this.#units.flatMap(({ unit: { translation }, lines }) => {
        const isOwn = translation && this.lock.matching(lines, translation.forms).some(isLive)
        return translation && !translation.draft && !isOwn ? [translation.forms] : []
      }),
    ]

    this.#elsewhere ??= new Set([
      ...orphans.flatMap(({ id, forms }) => this.lock.matching(this.lock.entriesOf(id), forms)),
      ...strayTexts().flatMap((forms) => this.leftBehind(forms) ?? []),
    ])
    return this.#elsewhere.has(entry)
  }

  /** Whether this source text has newly appeared under some key of the file. */
  hasArrived(input: string): boolean {
    const isNew = ({ lines }: IdentifiedUnit): boolean => !lines.some((entry) => isLive(entry) && entry.input === input)
    return getOrCreate(this.#arrivals, input, () => this.#withInput(input).some(isNew))
  }

  /** Whether someone has moved translations within the output, as when inserting an item into both files' arrays. */
  get hasShifted(): boolean {
    this.#hasShifted ??= this.#units.some((own) => this.#unitOf(this.movedTo(own)?.id ?? ''))
    return this.#hasShifted
  }

  /**
   * Whether a translation seems to have followed this source text to its new place, and been corrected on the way. The
   * output has then gained an item too, and every text from here to that one is new.
   */
  wasFollowed(input: string): boolean {
    if (!this.#followed) {
      const rewritten = this.#units.filter(
        ({ unit: { translation } }) =>
          translation?.forms.some(Boolean) && this.lock.translatedAs(translation.forms).length === 0,
      )
      const lastInputOf = ({ lines }: IdentifiedUnit): string => lines.find(isLive)?.input ?? ''
      const thatHeld = finderBy(rewritten, lastInputOf)

      this.#followed = new Set(thatHeld('').map(({ identity }) => identity.input))
      for (const moved of this.#followed) for (const { identity } of thatHeld(moved)) this.#followed.add(identity.input)
    }
    return this.#followed.has(input)
  }

  /**
   * Whether a page's recorded text has vanished with nothing in its unit's place. Any new text may be what became of it.
   */
  get hasLostTrack(): boolean {
    const { keyless, orphans } = this.#reading
    if (!keyless) return false

    if (this.#hasLostTrack === undefined) {
      const texts = [...this.#units.flatMap(({ unit }) => unit.translation ?? []), ...orphans]
      const present = new Set(texts.flatMap(({ forms }) => this.lock.hashesOf(forms)))
      const isLost = ({ id, translation, author }: LockEntry): boolean =>
        author.kind !== 'copy' && !present.has(translation) && !this.#unitOf(id)?.unit.translation

      this.#hasLostTrack = this.lock.entries.filter(isLive).some(isLost)
    }
    return this.#hasLostTrack
  }

  get holdsPeoplesText(): boolean {
    this.#holdsPeoplesText ??= this.#units.some((own) => {
      const { verbatim, translation } = own.unit
      if (verbatim || !translation || equalsSource(own.unit, translation.forms)) return false

      return this.lock.matching(this.knownOf(own), translation.forms).every(({ author }) => author.kind === 'person')
    })
    return this.#holdsPeoplesText
  }

  /** The lines of this text whose units no longer hold it, by input. A current line counts before a former one. */
  #leftBy(forms: readonly string[]): Map<string, LockEntry> {
    const text = forms.join('\0')
    let entries = this.#unheld.get(text)
    if (entries) return entries

    const unheld = this.lock.translatedAs(forms).filter((entry) => !entry.pending && !this.#isHeld(entry))
    entries = new Map(unheld.sort((a, b) => Number(isLive(a)) - Number(isLive(b))).map((entry) => [entry.input, entry]))
    if (this.lock.entries.length > 0) this.#unheld.set(text, entries)
    return entries
  }

  #isHeld(entry: LockEntry): boolean {
    const own = this.#unitOf(entry.id)
    const translation = own?.unit.translation
    if (!translation || translation.draft === 'guessed' || own.identity.input !== entry.input) return false

    return this.lock.matching([entry], translation.forms).length > 0
  }

  #unitOf(id: string): IdentifiedUnit | undefined {
    return this.#withId(id).at(-1)
  }
}
