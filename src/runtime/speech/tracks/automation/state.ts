// Every transition of automatic translation, as a pure function. One that changes nothing returns what it was given.
import type { Problem } from '../../../contracts/index.js'
import { nextRetryAt, type RetryPolicy } from '../../../core/retry-schedule.js'

export const STATES = ['pending', 'running', 'retry_wait', 'completed', 'blocked', 'disabled', 'cancelled'] as const

export type AutomationState = (typeof STATES)[number]

const RETRIES: RetryPolicy = { delaysMs: [30_000, 60_000, 120_000] }
export const MAX_ATTEMPTS = RETRIES.delaysMs.length + 1

/** Fingerprints of what a pass that did not succeed ran under. When they change, the cause may have been fixed. */
export interface Basis {
  settings: string
  /** The provider's address and key. Null when there is no usable one. */
  account: string | null
}

export interface Automation {
  state: AutomationState
  /** Counted as a pass begins, so that one cut off by a crash counts too. */
  attempts: number
  nextRetryAt: number | null
  reason: string | null
  error: Problem | null
  jobId: string | null
  basis: Basis | null
}

export interface PassFailure {
  reason: string
  error: Problem
  /** `elsewhere`: nothing was tried, because this process may not download the model. */
  cure: 'waiting' | 'fix' | 'elsewhere'
  waitMs?: number
}

/** Undefined for a session that has never been marked. */
type Before = Automation | undefined

function afresh(before: Before, state: AutomationState): Automation {
  return { state, attempts: 0, nextRetryAt: null, reason: null, error: null, jobId: before?.jobId ?? null, basis: null }
}

export function isUnfinished({ state }: Automation): boolean {
  return state === 'pending' || state === 'running' || state === 'retry_wait'
}

/** Whether there is work that automation has taken on and not done. */
export function isOwned(automation: Automation): boolean {
  return isUnfinished(automation) || automation.state === 'blocked'
}

/** A `running` record is due as well: whoever gets its lease knows that its job has died. */
export function isDue(automation: Automation, now: number): boolean {
  return isUnfinished(automation) && (automation.nextRetryAt ?? now) <= now
}

export function isRunBy(before: Before, jobId: string): before is Automation {
  return before?.state === 'running' && before.jobId === jobId
}

/**
 * Notes that the source has changed. A session that is waiting or blocked stays so, and covers the change when it goes
 * on.
 */
export function marked(before: Before): Automation {
  return before && isOwned(before) ? before : afresh(before, 'pending')
}

/** After an edit of the settings or `providers repair`. A job that is running no longer owns the record, and stops. */
export function restarted(before: Before): Automation {
  return afresh(before, 'pending')
}

export function disabled(before: Before): Automation {
  return afresh(before, 'disabled')
}

export function cancelled(before: Before): Before {
  return before && isOwned(before) ? afresh(before, 'cancelled') : before
}

export function completed(before: Before): Automation {
  return afresh(before, 'completed')
}

/** Begins a pass, unless interruptions have used up the attempts. */
export function begun(before: Automation, jobId: string): Automation {
  if (before.attempts < MAX_ATTEMPTS) return { ...afresh(before, 'running'), attempts: before.attempts + 1, jobId }

  const error = { code: 'INTERRUPTED', message: `The last of ${MAX_ATTEMPTS} attempts was cut off.` }
  return { ...before, state: 'blocked', nextRetryAt: null, reason: 'RETRY_EXHAUSTED', error }
}

export function failed(running: Automation, failure: PassFailure, basis: Basis, now: number): Automation {
  const { reason, error, cure, waitMs } = failure
  const after = { ...running, reason, error, basis }

  if (cure === 'elsewhere') return { ...after, state: 'pending', attempts: running.attempts - 1 }
  if (cure === 'fix') return { ...after, state: 'blocked' }

  const deadline = nextRetryAt(RETRIES, running.attempts, now, waitMs)
  return deadline === undefined
    ? { ...after, state: 'blocked', reason: 'RETRY_EXHAUSTED' }
    : { ...after, state: 'retry_wait', nextRetryAt: deadline }
}

export function interrupted(running: Automation, basis: Basis): Automation {
  return { ...running, state: 'pending', basis }
}

/** Whether the record is the retry that a job left behind, rather than work that was taken up afresh. */
export function isRetryOf(automation: Automation, jobId: string): boolean {
  return automation.jobId === jobId && isOwned(automation) && automation.attempts > 0
}

/** A key that has merely gone missing, as it does under cron, does not count as a change. */
export function mayBeFixed(then: Basis, now: Basis): boolean {
  return now.settings !== then.settings || (now.account !== null && now.account !== then.account)
}
