// A source's units are mostly the same in each of its locales, and before and after a write, so they are hashed once.
import type { Unit } from '../../contracts/index.js'
import type { Lock } from '../locks/lock.js'
import { hashInput, hashNote } from '../locks/lockfile.js'
import type { Target } from '../targets/target.js'
import type { IdentifiedUnit, Identity } from './lineage.js'

/** A unit's identity, with all that it was made from. */
interface Hashed extends Pick<Unit, 'key' | 'forms' | 'context' | 'note'> {
  identity: Identity
}

/** For fewer, remembering costs about as much as hashing. */
const LEAST_UNITS = 50

export class Identities {
  /** For each source, by the units' places in it. */
  readonly #latest = new Map<string, Hashed[]>()

  identify({ family, source }: Target, units: readonly Unit[], lock: Lock): IdentifiedUnit[] {
    const latest = this.#latest.get(family ?? source) ?? []
    if (units.length >= LEAST_UNITS) this.#latest.set(family ?? source, latest)

    return units.map((unit, place) => {
      const earlier = latest[place]
      const hashed = earlier && isSameSource(earlier, unit) ? earlier : hash(unit, lock)

      latest[place] = hashed
      return { unit, identity: hashed.identity, lines: lock.entriesOf(hashed.identity.id) }
    })
  }
}

function hash(unit: Unit, lock: Lock): Hashed {
  const { key, forms, context, note } = unit
  return { key, forms, context, note, identity: { id: lock.idOf(key), input: hashInput(unit), note: hashNote(unit) } }
}

function isSameSource({ key, forms, context, note }: Hashed, unit: Unit): boolean {
  return (
    key === unit.key &&
    context === unit.context &&
    note === unit.note &&
    forms.length === unit.forms.length &&
    forms.every(({ text }, index) => text === unit.forms[index]?.text)
  )
}
