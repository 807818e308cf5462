// On this machine one job transcribes at a time, first in, first out, across all the processes that share a state folder.
import { and, eq, lt } from 'drizzle-orm'
import type { TranscriptionEngine } from '../../../contracts/index.js'
import type { Lease } from '../../../core/lease.js'
import { waitFor } from '../../../core/wait.js'
import { jobs } from '../../transcripts/job-tables.js'
import { runsOnServer } from '../engine/choice.js'
import { discardEngine, type EngineRequest, openEngine, sharedEngine } from '../engine/engine.js'
import type { Attempt } from './attempt.js'
import { jobLease } from './rows.js'

const WORKER_LEASE = 'transcription-worker'
const POLL_MS = 50

export type EngineOpener = (request: EngineRequest) => Promise<TranscriptionEngine>

/** Does the work when the job may use its engine. A job for a server takes no turn, so one that hangs holds up no other. */
export async function inTurn(attempt: Attempt, work: (open: EngineOpener) => Promise<void>): Promise<void> {
  const { workspace } = attempt
  if (await runsOnServer(workspace, attempt.current().job.settings.model)) return withOwnEngine(attempt, work)

  await using _turn = await awaitTurn(attempt)

  try {
    await work((request) => sharedEngine(workspace, request))
  } catch (error) {
    // Its call may still be running, or it may be broken. The next job waits for it and opens another.
    void discardEngine(workspace)
    throw error
  }
}

async function withOwnEngine({ workspace }: Attempt, work: (open: EngineOpener) => Promise<void>): Promise<void> {
  let engine: TranscriptionEngine | undefined

  try {
    await work(async (request) => {
      engine = await openEngine(workspace, request)
      return engine
    })
  } finally {
    await engine?.close()
  }
}

/** Waits for the right to use the shared engine. Release it to let the next job in. */
function awaitTurn(attempt: Attempt): Promise<Lease> {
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
