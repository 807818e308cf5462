import type { Problem } from '../../contracts/index.js'
import type { InspectedUnit, Inspection } from '../../project/planning/inspect.js'
import type { Target } from '../../project/targets/target.js'
import type { UnitMatcher } from '../review/matcher.js'
import type { UnitIndex } from '../review/tables/unit-index.js'
import { UnitTable } from '../review/tables/unit-table.js'

export interface MatchingUnits {
  inspection: Inspection
  table: UnitTable
  /** The units that the filter asks for, in the file's order, each with its row of the table. */
  rows: Map<InspectedUnit, number>
}

/** A problem where the target's files cannot be read. */
export async function matchingUnits(
  index: UnitIndex,
  target: Target,
  matcher: UnitMatcher,
): Promise<MatchingUnits | Problem> {
  const table = await index.tableOf(target)
  if (!(table instanceof UnitTable)) return table

  const inspection = await index.inspect(target)
  if (!('units' in inspection)) return inspection

  const byKey = new Map(matcher.rowsOf(table).map((row) => [table.original.keys.at(row), row]))
  const rows = new Map<InspectedUnit, number>()

  for (const inspected of inspection.units) {
    const row = byKey.get(inspected.unit.key)
    if (row !== undefined) rows.set(inspected, row)
  }
  return { inspection, table, rows }
}
