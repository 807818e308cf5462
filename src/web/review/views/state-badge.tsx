import type { VNode } from 'preact'
import { Badge } from '../../parts/index.js'
import { STATE_LABELS, type UnitView } from '../units.js'

/** A person's text counts as approved, which must not hide that it would break the program. */
export function StateBadge({ unit: { state, error } }: { unit: UnitView }): VNode {
  return error && !error.waived ? (
    <Badge state="failed" label="Broken" />
  ) : (
    <Badge state={state} label={STATE_LABELS[state]} />
  )
}
