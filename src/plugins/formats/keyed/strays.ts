// Decides about the entries of a target that its source lacks. One that came from the source goes when its key does.
// Any other is the locale's own, and stays.
import type { Orphan, Pair, Unit } from '../../../runtime/contracts/index.js'
import type { WantedEntry } from './matching.js'
import { type Entry, keyOfForm } from './outline.js'
import { CATEGORIES } from './plurals.js'

const EMPTY_VALUE = /^(\{\s*\}|\[\s*\])?$/

/** The keys that an entry stands for: its own, or all of its plural message's. */
function keysOf({ key, model: { plural } }: WantedEntry<unknown>): string[] {
  return plural ? CATEGORIES.map((category) => keyOfForm(plural, category)) : [key]
}

function unitsIn(slot: WantedEntry<unknown>): Unit[] {
  return slot.unit ? [slot.unit] : (slot.children ?? []).flatMap(unitsIn)
}

export function straysAmong<Node>(entries: readonly Entry<Node>[], slots: readonly WantedEntry<Node>[]): Entry<Node>[] {
  // Mostly the target has its source's order, and nothing else.
  const inOrder = slots.reduce((count, { found }) => count + Number(found === entries[count]), 0)
  if (inOrder >= entries.length) return []

  const used = new Set<string>()

  for (const slot of slots) {
    if (slot.found) used.add(slot.key)
    // A form that the locale's rules do not ask for may still be wanted, such as one for zero.
    if (slot.model.plural?.category === 'other') for (const key of keysOf(slot)) used.add(key)
  }
  return entries.filter(({ key }) => !used.has(key))
}

interface Found {
  readonly units: readonly Unit[]
  readonly orphans: Orphan[]
  readonly extras: Orphan[]
}

export class StraySorter {
  private readonly sorted = new Set<Unit>()
  private byKey: Map<string, Unit> | undefined

  constructor(
    private readonly found: Found,
    private readonly pair: Pick<Pair<unknown>, 'locked' | 'prunes' | 'ignores'>,
  ) {}

  /** Notes in the group what it must drop. `slots` are its stray entries, read as their own source. */
  sort<Node>(group: WantedEntry<Node>, entries: readonly Entry<Node>[], slots: readonly WantedEntry<Node>[]): void {
    const wanted = new Set(group.children?.map(({ key }) => key))
    const dropped = new Set(entries.map(({ key }) => key))
    // What belongs to another entry, such as its metadata, follows that one.
    const ownersFirst = slots.toSorted(
      (a, b) => Number(a.model.owner !== undefined) - Number(b.model.owner !== undefined),
    )

    for (const slot of ownersFirst) {
      const { local, owner, isReferenced } = slot.model
      const units = unitsIn(slot)
      const governed = units.filter(({ key }) => !this.pair.ignores?.(key))
      const isIgnored = units.length > 0 && governed.length === 0
      const isTied = governed.some((unit) => this.isTied(unit))
      const isOwn = local || isIgnored || (owner !== undefined && wanted.has(owner))
      const isUnwanted =
        isTied || (units.length > 0 ? this.pair.prunes && !isOwn : !isOwn && dropped.has(owner ?? '\0'))
      const goes = isUnwanted && !isReferenced
      // The source's entry of that name has another shape, and needs the place.
      const isInTheWay = wanted.has(slot.key)

      if (goes && !isInTheWay && this.keepsSome(group, slot)) dropped.delete(slot.key)
      else if (goes || isInTheWay) this.record(units, this.found.orphans)
      else {
        if (!isOwn) this.record(units, this.found.extras)
        for (const key of keysOf(slot)) dropped.delete(key)
      }
    }
    if (dropped.size > 0) group.dropped = dropped
  }

  /** Sorts the entries of a stray group one by one. The group stays if any of its translations does. */
  private keepsSome<Node>(parent: WantedEntry<Node>, slot: WantedEntry<Node>): boolean {
    const { key, model, children } = slot
    if (!children || !model.inner || model.list || model.whole) return false

    // The source has no such group, so its model is an empty one.
    const group: WantedEntry<Node> = { key, model: { ...model, children: [] }, found: model, children: [] }
    this.sort(group, model.children ?? [], children)

    const stays = children.some((child) => !group.dropped?.has(child.key) && unitsIn(child).length > 0)
    if (stays) parent.children?.push(group)
    return stays
  }

  private isTied({ key, translation }: Unit): boolean {
    const { locked } = this.pair
    const id = locked.idOf(key)
    if (!locked.had(id)) return false

    // A flat key "a.b" and a nested one share an id. Only the text can say that this is the one which was locked.
    this.byKey ??= new Map(this.found.units.map((unit) => [unit.key, unit]))
    const twin = this.byKey.get(key)
    return !twin || (!twin.translation && locked.idsTranslatedAs(translation?.forms ?? []).includes(id))
  }

  private record(units: readonly Unit[], list: Orphan[]): void {
    for (const unit of units) {
      const { key, translation } = unit
      // An empty group or a null is read as a value, but nobody's words are in it.
      const isEmpty = unit.verbatim && EMPTY_VALUE.test(translation?.forms[0] ?? '')

      if (!isEmpty && !this.sorted.has(unit))
        list.push({ id: this.pair.locked.idOf(key), key, forms: translation?.forms ?? [''] })
      this.sorted.add(unit)
    }
  }
}
