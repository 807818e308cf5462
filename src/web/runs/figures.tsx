import type { VNode } from 'preact'
import { count } from '../parts/index.js'

/** Amounts under their names. Those that are undefined are left out. */
export function Figures({ amounts }: { amounts: Record<string, number | string | undefined> }): VNode {
  return (
    <dl class="figures">
      {Object.entries(amounts).map(
        ([name, amount]) =>
          amount !== undefined && (
            <div key={name}>
              <dt class="muted">{name}</dt>
              <dd>{typeof amount === 'number' ? count(amount) : amount}</dd>
            </div>
          ),
      )}
    </dl>
  )
}

/** In the currency of the configured price. A small cost is not shown as none. */
export function formatCost(cost: number | undefined): string | undefined {
  return cost?.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)
}
