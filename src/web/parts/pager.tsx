import type { VNode } from 'preact'
import { count } from './numbers.js'

interface PagerProps {
  /** The items on the pages before this one. */
  earlier: number
  shown: number
  /** Of all pages, if that is known. */
  total?: number
  hasMore: boolean
  labels: [back: string, forward: string]
  onTurn(step: -1 | 1): void
}

export function Pager({ earlier, shown, total, hasMore, labels: [back, forward], onTurn }: PagerProps): VNode | null {
  if (earlier === 0 && !hasMore) return null

  return (
    <nav class="toolbar pager" aria-label="Pages">
      <button type="button" disabled={earlier === 0} onClick={() => onTurn(-1)}>
        {back}
      </button>
      <span class="muted">
        {shown > 0 && `${count(earlier + 1)} to ${count(earlier + shown)}`}
        {shown > 0 && total !== undefined && ` of ${count(total)}`}
      </span>
      <button type="button" disabled={!hasMore} onClick={() => onTurn(1)}>
        {forward}
      </button>
    </nav>
  )
}
