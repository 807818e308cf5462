// Chooses which of memory's translations each unit takes. A text that has lost its unit goes to one unit, the likeliest.
import { distance } from 'fastest-levenshtein'
import { groupBy } from '../../core/collections.js'
import { isPersons, lockedModelName } from '../locks/lockfile.js'
import { whyUnsound } from '../syntax/faults.js'
import { isSentence } from './copies.js'
import type { InspectedUnit, Inspection } from './inspect.js'
import type { Donor, Memory } from './memory.js'

interface Seeker extends InspectedUnit {
  inspection: Inspection
  inspected: InspectedUnit
}

/** Beyond this many pairs of equal texts, keys are not compared for likeness, and their order decides. */
const MOST_PAIRS = 10_000

/** Whether a translation from elsewhere could fill the unit. A person's edit of copied text comes back too. */
export function seeksText({ unit, decision }: InspectedUnit): boolean {
  return decision.action === 'translate' ? !decision.partial : Boolean(unit.verbatim && decision.action === 'rewrite')
}

export function recall(
  memory: Memory,
  inspections: readonly Inspection[],
  refresh: boolean,
): Map<InspectedUnit, Donor> {
  const chosen = new Map<InspectedUnit, Donor>()
  const seekers = inspections.flatMap((inspection) =>
    inspection.units
      .filter((own) => seeksText(own) && memory.donorsOf(own.identity.input).length > 0)
      .map((inspected): Seeker => ({ ...inspected, inspected, inspection })),
  )

  for (const [input, own] of groupBy(seekers, ({ identity }) => identity.input)) {
    const donors = memory.donorsOf(input)
    const accepts = (seeker: Seeker, donor: Donor): boolean => fits(seeker, donor, refresh)
    const homeless = donors.filter(({ guidance }) => guidance === undefined)
    const heirs = pairOff(own, homeless, accepts)
    const peopleFirst = [...donors.filter(isPersons), ...donors.filter((donor) => !isPersons(donor))]
    const byId = groupBy(peopleFirst, ({ id }) => id)

    for (const seeker of own) {
      const { unit, identity, inspected } = seeker
      // A word or two may mean something else under another key.
      const others = unit.verbatim ? [] : isSentence(unit) ? peopleFirst : (byId.get(identity.id) ?? [])
      const donor = heirs.get(seeker) ?? others.find((other) => accepts(seeker, other))
      if (donor) chosen.set(inspected, donor)
    }
  }
  return chosen
}

/** Gives each remembered text to one unit at most: under its own key if it can, and else under the key that is most like it. */
function pairOff(
  seekers: readonly Seeker[],
  donors: readonly Donor[],
  accepts: (seeker: Seeker, donor: Donor) => boolean,
): Map<Seeker, Donor> {
  const heirs = new Map<Seeker, Donor>()
  const left = new Set(donors)
  const byPlace = groupBy(donors, ({ lock, id }) => lock + id)
  const byId = groupBy(donors, ({ id }) => id)

  const give = (seeker: Seeker, donor: Donor): boolean => {
    if (heirs.has(seeker) || !left.has(donor) || !accepts(seeker, donor)) return false

    heirs.set(seeker, donor)
    // The other texts of that key are older versions of this one.
    for (const version of byPlace.get(donor.lock + donor.id) ?? []) left.delete(version)
    return true
  }

  if (seekers.length * donors.length <= MOST_PAIRS) {
    const pairs = seekers.flatMap((seeker) =>
      donors.map((donor) => ({ seeker, donor, rank: rankOf(seeker, donor), gap: gapBetween(seeker, donor) })),
    )
    for (const { seeker, donor } of pairs.sort((a, b) => a.rank - b.rank || a.gap - b.gap)) give(seeker, donor)
    return heirs
  }

  for (const seeker of seekers) byId.get(seeker.identity.id)?.some((donor) => give(seeker, donor))
  for (const seeker of seekers) for (const donor of left) if (heirs.has(seeker) || give(seeker, donor)) break
  return heirs
}

/** A sentence means the same under any key, so whose it is counts for more. An archived one in doubt is a last resort. */
function rankOf({ unit }: Seeker, donor: Donor): number {
  if (!isSentence(unit)) return 0
  if (!isPersons(donor)) return 2

  return donor.flag && donor.note === undefined ? 1 : 0
}

/** A text that is only now losing its unit is a likelier match than one from the archive, unless that has the very key. */
function gapBetween({ unit, identity, inspection }: Seeker, donor: Donor): number {
  const unlike = (one: string, other: string): number => distance(one, other) / Math.max(1, one.length, other.length)
  const fileGap = unlike(inspection.target.lock, donor.lock)
  if (donor.id === identity.id && fileGap === 0) return 0

  const keyGap = donor.id === identity.id ? 0 : 0.1 + unlike(unit.key.slice(-200), donor.key?.slice(-200) ?? '')
  return 4 * keyGap + fileGap + (donor.note === undefined ? 1 : 0)
}

function fits({ unit, identity, decision, inspection }: Seeker, donor: Donor, refresh: boolean): boolean {
  const { target, format, lock } = inspection
  const { guidanceId, model, localOnly } = target.policy
  const { forms, author, guidance = guidanceId } = donor
  const { translation } = unit
  // Someone deleted this very text, or marked it as not good enough.
  const isRefused =
    lock.matching(decision.rejected ?? [], forms).length > 0 ||
    (translation?.draft === 'unsure' && lock.hashOf(forms) === lock.hashOf(translation.forms))

  if (isRefused || (donor.isPrivate && !localOnly) || guidance !== guidanceId || forms.length !== unit.forms.length)
    return false

  const suitsFormat = (): boolean =>
    unit.forms.every((form, index) => !forms[index] || !format.checkTranslation?.(forms[index], form, unit))
  // A person's text returns as they wrote it, faults and all.
  if (isPersons(donor) && donor.guidance === undefined) return donor.id === identity.id || suitsFormat()

  const isOutdated =
    'model' in author && (author.model !== lockedModelName(model?.id ?? '') || author.guidance !== guidanceId)
  return (
    !unit.verbatim &&
    donor.note === identity.note &&
    !(refresh && isOutdated && !donor.approved) &&
    forms.every(Boolean) &&
    suitsFormat() &&
    !whyUnsound(target, unit, forms)
  )
}
