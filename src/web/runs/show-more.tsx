import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { count } from '../parts/index.js'

const ITEMS_AT_ONCE = 100

/** The first items of a long list, and the button that shows more of them. */
export function useShowMore<Item>(items: readonly Item[]): { shown: Item[]; more: VNode | false } {
  const [limit, setLimit] = useState(ITEMS_AT_ONCE)

  const more = items.length > limit && (
    <p class="toolbar show-more">
      <span class="muted">
        {count(limit)} of {count(items.length)} shown
      </span>
      <button type="button" onClick={() => setLimit(limit * 3)}>
        Show more
      </button>
    </p>
  )
  return { shown: items.slice(0, limit), more }
}
