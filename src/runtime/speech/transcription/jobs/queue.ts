// One job transcribes at a time, first in, first out, across all the processes that share a state folder.
import { and, eq, lt } from 'drizzle-orm'
import type { Lease } from '../../../core/lease.js'
import { waitFor } from '../../../core/wait.js'
import { jobs } from '../../transcripts/job-tables.js'
import type { Attempt } from './attempt.js'
import { jobLease } from './rows.js'

const WORKER_LEASE = 'transcription-worker'
const POLL_MS = 50

/** Waits for the right to use the engine. Release it to let the next job in. */
export function awaitTurn(attempt: Attempt): Promise<Lease> {
  const { workspace, signal } = attempt
  const { clock, reporter } = workspace
  const onWait = (): void => reporter.info('Waiting for an earlier transcription to finish.')

  async function takeIfFirst(): Promise<Lease | undefined> {
    signal.throwIfAborted()
    return (await isAnyAhead(attempt)) ? undefined : workspace.leases.tryAcquire(WORKER_LEASE)
  }
  return waitFor(takeIfFirst, { clock, signal, onWait, pollMs: POLL_MS })
}

/** A queued job holds its place only while it has an owner. */
async function isAnyAhead(attempt: Attempt): Promise<boolean> {
  const { workspace, database } = attempt
  const earlier = and(eq(jobs.status, 'queued'), lt(jobs.ticket, attempt.current().job.ticket))

  for (const { id } of database.select({ id: jobs.id }).from(jobs).where(earlier).all()) {
    if (await workspace.leases.isHeld(jobLease(id))) return true
  }
  return false
}
