import type { VNode } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { groupBy } from '../../../runtime/core/collections.js'
import { count, localeLabel } from '../../parts/index.js'
import type { Reviewer } from '../state/reviewer.js'
import type { UnitPage } from '../state/rows.js'
import { idOf, type UnitView } from '../units.js'
import { reveal, UnitRow } from './row.js'

interface UnitGroupsProps {
  reviewer: Reviewer
  page: UnitPage
  /** Goes into the current row. */
  details?: VNode
}

export function UnitGroups({ reviewer, page, details }: UnitGroupsProps): VNode {
  const { units, offset, total, gone } = page
  const current = units[reviewer.rows.index]
  const later = total - offset - units.length

  useLayoutEffect(
    () => reveal(document.querySelector('.unit[aria-current]'), reviewer.rows.isAtStart),
    [page.filterText],
  )

  function stepPast(edge: UnitView | undefined, step: 1 | -1): void {
    if (edge) reviewer.select(edge)
    reviewer.move(step)
  }

  return (
    <div class="units" aria-busy={!reviewer.rows.isSettled}>
      {offset > 0 && (
        <button type="button" onClick={() => stepPast(units[0], -1)}>
          {count(offset)} earlier
        </button>
      )}

      {[...groupBy(units, ({ file, locale }) => `${locale} ${file}`)].map(([name, group]) => (
        <section key={name} class="card">
          <h2>
            <code>{group[0]?.file}</code> <span class="muted">{group[0] && localeLabel(group[0].locale)}</span>
          </h2>
          <ol>
            {group.map((unit) => (
              <UnitRow
                key={unit.key}
                reviewer={reviewer}
                unit={unit}
                isCurrent={unit === current}
                isGone={idOf(unit) === gone}
              >
                {unit === current && details}
              </UnitRow>
            ))}
          </ol>
        </section>
      ))}

      {later > 0 && (
        <button type="button" onClick={() => stepPast(units.at(-1), 1)}>
          {count(later)} more
        </button>
      )}
    </div>
  )
}
