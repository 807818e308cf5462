// How one run follows another. These are pure functions of runs and time.
import { randomBytes } from 'node:crypto'
import { LONGEST_HINT_MS, localeKey } from '../contracts/index.js'
import { nextRetryAt, type RetryPolicy } from '../core/retry-schedule.js'
import type { Run, RunStatus, Selection } from '../core/run/run.js'

const CONTINUATION_POLICY: RetryPolicy = { delaysMs: [1, 2, 3, 4, 5, 5].map((minutes) => minutes * 60_000) }

export const ACTIVE_STATUSES: readonly RunStatus[] = ['scheduled', 'running']

export function isoTime(time: number): string {
  return new Date(time).toISOString()
}

export function newRunId(): string {
  return randomBytes(5).toString('hex')
}

export function isActive({ status }: Run): boolean {
  return ACTIVE_STATUSES.includes(status)
}

export function firstRun(id: string, selection: Selection, now: number): Run {
  return { id, status: 'running', selection, continuation: 0, createdAt: isoTime(now), startedAt: isoTime(now) }
}

/** Undefined when the chain has had all its continuations. A dead process is no reason to wait. */
export function continuationOf(
  run: Run,
  id: string,
  now: number,
  cause: { hintMs?: number } | 'died',
): Run | undefined {
  const continuation = run.continuation + 1
  const dueAt = nextRetryAt(CONTINUATION_POLICY, continuation, now, cause === 'died' ? 0 : cause.hintMs)
  if (dueAt === undefined) return undefined

  // A budget is for the whole chain.
  const { inputTokens = 0, outputTokens = 0 } = run.summary?.usage ?? {}
  const { maxTokens } = run.selection
  const selection = { ...run.selection, maxTokens: maxTokens && Math.max(1, maxTokens - inputTokens - outputTokens) }
  const until = isoTime(cause === 'died' ? now : dueAt)

  return {
    id,
    status: 'scheduled',
    selection,
    previousId: run.id,
    continuation,
    createdAt: isoTime(now),
    dueAt: until,
    waiting: run.reason && { code: run.reason.code, message: run.reason.message, until },
  }
}

export function finishedAt(run: Run, now: number): Run {
  return { ...run, progress: undefined, waiting: undefined, finishedAt: isoTime(now) }
}

/** Advice to run again is wrong for a run that goes on by itself. */
export function continuedBy(run: Run, { id }: Run): Run {
  const { reason } = run
  const isNeedless = reason?.code === 'INTERRUPTED'

  return { ...run, nextId: id, reason: reason && isNeedless ? { ...reason, hint: undefined } : reason }
}

/** Whether a run for `wider` does all the work of one for `narrower`. */
export function covers(wider: Selection, narrower: Selection): boolean {
  const includes = (
    own: readonly string[],
    others: readonly string[],
    holds: (one: string, other: string) => boolean,
  ): boolean => own.length === 0 || (others.length > 0 && others.every((other) => own.some((one) => holds(one, other))))

  return (
    wider.publish === narrower.publish &&
    JSON.stringify(wider.branches) === JSON.stringify(narrower.branches) &&
    (wider.refresh || !narrower.refresh) &&
    includes(wider.locales, narrower.locales, (one, other) => localeKey(one) === localeKey(other)) &&
    includes(wider.paths, narrower.paths, (one, other) => one === '' || other === one || other.startsWith(`${one}/`))
  )
}

/** A deadline further off than any delay means that the clock has been set back since, and is not waited for. */
export function untilDueMs({ dueAt }: Run, now: number): number {
  const leftMs = Date.parse(dueAt ?? '') - now
  return leftMs > 2 * LONGEST_HINT_MS ? 0 : leftMs
}
