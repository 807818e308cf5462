// A person may correct a translation on one side while the other side renames or removes its key.
import type { Orphan, Problem } from '../contracts/index.js'
import { hashTranslation, isLive, isPersons } from '../project/locks/lockfile.js'
import { identityOfOrphan, originOfOrphan } from '../project/planning/displaced.js'
import type { InspectedUnit } from '../project/planning/inspect.js'
import type { MergeSide } from './merge-units.js'
import type { MergedUnit } from './unit-standing.js'

/** Has the ancestor and their side hold such a translation under its new key, so that it merges as any other. */
export function followRenamedKeys(ancestor: MergeSide, ours: MergeSide, theirs: MergeSide): void {
  const edited = new Map(
    editedOrphans(ancestor, theirs).flatMap((orphan) =>
      theirs.lock
        .entriesOf(orphan.id)
        .filter(isLive)
        .map(({ input }) => [input, orphan] as const),
    ),
  )

  for (const inspected of edited.size > 0 ? ours.units : []) {
    const { key, translation } = inspected.unit
    const orphan = edited.get(inspected.identity.input)
    if (!orphan || !translation || theirs.byKey.get(key)?.unit.translation) continue

    const before = ancestor.reading.orphans.find(({ id }) => id === orphan.id)
    if (before) ancestor.byKey.set(key, holding(inspected, before, ours))
    theirs.byKey.set(key, holding(inspected, orphan, ours))
  }
}

/** People's corrections to keys that are gone, and whose text the merged file holds nowhere. */
export function lostOrphans(ancestor: MergeSide, theirs: MergeSide, merged: MergeSide): Problem[] {
  const edited = editedOrphans(ancestor, theirs)
  if (edited.length === 0) return []

  const held = [...merged.units.map(({ unit }) => unit.translation), ...merged.reading.orphans]
  const kept = new Set(held.map((translation) => hashTranslation(translation?.forms ?? [])))

  return edited
    .filter(({ forms }) => !kept.has(hashTranslation(forms)))
    .map(({ forms }) => ({
      code: 'EDIT_CONFLICT',
      message: `A person changed this ${merged.target.locale} translation, but its key has been removed or changed.`,
      file: merged.target.output,
      hint: `It is in the archive: ${quoted(forms)}`,
    }))
}

export function quoted(forms: readonly string[]): string {
  return forms.join(' / ').replace(/\s+/g, ' ').slice(0, 300)
}

function editedOrphans(ancestor: MergeSide, { reading, lock }: MergeSide): Orphan[] {
  const old = new Set(ancestor.reading.orphans.map(identityOfOrphan))

  return reading.orphans.filter((orphan) => {
    if (orphan.retired || !orphan.forms.some(Boolean) || old.has(identityOfOrphan(orphan))) return false

    const origin = originOfOrphan(lock, orphan)
    return !origin || isPersons(origin)
  })
}

/** With no lock line, the text counts as a person's. */
function holding({ unit, identity }: InspectedUnit, { forms }: Orphan, { lock }: MergeSide): MergedUnit {
  return {
    textHash: lock.hashOf(forms),
    unit: { ...unit, translation: { forms } },
    identity,
    lines: [],
    decision: { action: 'keep', state: 'translated' },
  }
}
