// A page with no lockfile is matched with its source by position, which is right only for the source that it was
// translated from. The best witness of that is the commit that last changed the translation.
import type { Unit } from '../../contracts/index.js'
import type { Flag } from './flags.js'
import type { Examination, InspectedUnit } from './inspect.js'

/** Flags each adopted text, unless it translated the same words when it was `committed`. */
export function flagOutdated({ units, lock }: Examination, committed: Examination | 'out-of-reach'): InspectedUnit[] {
  const pairingOf = ({ forms, translation }: Unit): string =>
    lock.hashOf(forms.map(({ text }) => text)) + lock.hashOf(translation?.forms ?? [])
  const isUnknown = committed === 'out-of-reach'
  // Nothing speaks against a page that has every block, so it is taken as it would be outside git.
  if (isUnknown && units.every(({ unit }) => unit.translation)) return [...units]

  const confirmed = new Set(isUnknown || committed.reading.doubt ? [] : committed.reading.units.map(pairingOf))
  const flag: Flag = isUnknown ? 'no-history' : 'source-newer'

  return units.map((inspected) => {
    const { unit, decision } = inspected
    if (!decision.adopted || !decision.origin || unit.verbatim || confirmed.has(pairingOf(unit))) return inspected

    return { ...inspected, decision: { ...decision, flag, origin: { ...decision.origin, flag } } }
  })
}
