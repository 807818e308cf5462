import { LONGEST_HINT_MS } from '../contracts/index.js'

export interface RetryPolicy {
  /** The wait after each failure in a row. The failure after the last one ends the chain. */
  delaysMs: readonly number[]
}

/** When to try again, in milliseconds since the epoch, or undefined when the policy is spent. */
export function nextRetryAt(policy: RetryPolicy, failures: number, now: number, hintMs = 0): number | undefined {
  const delayMs = policy.delaysMs[failures - 1]
  return delayMs === undefined ? undefined : now + Math.ceil(Math.max(delayMs, Math.min(hintMs, LONGEST_HINT_MS)))
}
