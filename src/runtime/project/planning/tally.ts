import { isPersons } from '../locks/lockfile.js'
import type { Decision } from './decide.js'
import type { Examination } from './inspect.js'

export const UNIT_STATES = ['flagged', 'stale', 'missing', 'machine', 'approved'] as const
export type UnitState = (typeof UNIT_STATES)[number]

export interface Counts {
  units: number
  /** Those that are flagged count too. */
  translated: number
  missing: number
  stale: number
  flagged: number
  /** Translations that only the output has. */
  extra: number
}

export interface Tally extends Counts {
  /** Made by another model or under other guidance. */
  refreshable: number
  /** A model's texts that are neither approved nor flagged. */
  machine: number
}

export const NO_UNITS: Tally = {
  units: 0,
  translated: 0,
  missing: 0,
  stale: 0,
  flagged: 0,
  extra: 0,
  refreshable: 0,
  machine: 0,
}

export function stateOf({ state, flag, origin }: Decision): UnitState {
  if (state !== 'translated') return state
  if (flag) return 'flagged'

  return !origin || isPersons(origin) ? 'approved' : 'machine'
}

export function tallyOf({ units, reading, rest }: Pick<Examination, 'units' | 'reading' | 'rest'>): Tally {
  const tally = { ...(rest?.tally ?? NO_UNITS) }
  tally.extra += reading.extras?.length ?? 0

  for (const { unit, decision } of units) {
    const state = stateOf(decision)
    if (state === 'flagged') tally.flagged++
    if (unit.verbatim) continue

    tally.units++
    tally[decision.state]++
    if (state === 'machine') tally.machine++
    if (decision.refreshable) tally.refreshable++
  }
  return tally
}
