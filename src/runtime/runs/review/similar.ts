import { localeKey } from '../../contracts/index.js'
import { UNIT_STATES } from '../../project/planning/tally.js'
import type { Target } from '../../project/targets/target.js'
import { ExampleIndex } from '../../translator/example-index.js'
import { rowOf } from './matcher.js'
import type { ReviewedProject } from './open-review.js'
import type { UnitDetails, UnitView } from './schemas.js'
import { UnitTable } from './tables/unit-table.js'

interface Entry {
  source: string
  byModel: boolean
  table: UnitTable
  row: number
}

const [MACHINE, APPROVED] = [UNIT_STATES.indexOf('machine'), UNIT_STATES.indexOf('approved')]

/** The locale's other translations that show the most of a unit's wording, found as those for the model are. */
export async function findSimilar(
  { index, targets }: ReviewedProject,
  target: Target,
  { key, source }: UnitView,
): Promise<UnitDetails['similar']> {
  const entries: Entry[] = []

  for (const other of targets.filter(({ locale }) => localeKey(locale) === localeKey(target.locale))) {
    const table = await index.tableOf(other)
    if (!(table instanceof UnitTable)) continue

    const ownRow = other === target ? rowOf(table, key) : undefined
    for (let row = 0; row < table.states.length; row++) {
      const state = table.states[row]
      if (row !== ownRow && (state === MACHINE || state === APPROVED))
        entries.push({ source: table.original.sources.at(row), byModel: state === MACHINE, table, row })
    }
  }

  const text = [source].flat().join(' ')
  return new ExampleIndex(entries, [text]).relatedTo(text).map(({ table, row }) => {
    const { source, translation = '' } = table.factsAt(row)
    return { source: [source].flat()[0] ?? '', translation: [translation].flat()[0] ?? '' }
  })
}
