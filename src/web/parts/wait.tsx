import type { VNode } from 'preact'
import type { StoredHoldup } from '../../runtime/core/holdups.js'
import { Hint } from './notice.js'
import { Countdown } from './numbers.js'

const ORDINARY_WAITS = ['REPLY_AWAITED', 'DOWNLOADING', 'LOCALE_BUSY']

export function toneOfWait(waiting: StoredHoldup | null | undefined): 'warn' | 'busy' {
  return waiting && !ORDINARY_WAITS.includes(waiting.code) ? 'warn' : 'busy'
}

/** Why work stands still, and until when. `next` says what happens then. */
export function Wait({ waiting, next }: { waiting: StoredHoldup; next?: string }): VNode {
  const { code, message, hint, until } = waiting

  return (
    <div class={`notice ${toneOfWait(waiting)}`}>
      <p role="status">{message}</p>
      {hint && <Hint text={hint} />}
      {until && (
        <p class="muted">
          {next ?? (code === 'REPLY_AWAITED' ? 'Without one, it asks again' : 'Next try')} <Countdown to={until} />.
        </p>
      )}
    </div>
  )
}
