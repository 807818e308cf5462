// `sessions translate`: a pass that a person asks for. It takes turns with automatic ones, and leaves their state alone.

import type { Lease } from '../../core/lease.js'
import { redactedProblem } from '../../core/redacted-problem.js'
import { type Database, transact } from '../../core/store/sqlite/database.js'
import { waitFor } from '../../core/wait.js'
import type { Workspace } from '../../core/workspace.js'
import { requireSession, type Session } from '../transcripts/sessions.js'
import { readSurroundings } from './automation/unpause.js'
import { choose } from './choice.js'
import {
  createJob,
  endAbandonedJobs,
  endJob,
  findJob,
  newJobId,
  passLease,
  requireJob,
  type TranslationJob,
  updateJob,
} from './jobs.js'
import { languageMissing, type PassOptions, type PassResult, runPass } from './pass.js'
import { type OwnSettings, readOwnSettings } from './settings.js'
import { ensureTrack, reopenRejected } from './tracks.js'

export interface ManualJobOptions {
  language?: string
  model?: string
}

/** Returns the job once it has completed or been cancelled. Throws what made it fail. */
export async function runManualJob(
  workspace: Workspace,
  session: Session,
  options: ManualJobOptions,
): Promise<TranslationJob> {
  const { clock } = workspace
  const database = await workspace.database()
  const language =
    options.language ?? choose(readOwnSettings(database, session.id), await readSurroundings(workspace)).language
  if (language === undefined) throw languageMissing()

  const overrides: OwnSettings = {
    translation_language: language,
    ...(options.model && { translation_provider: options.model.split('/')[0], translation_model: options.model }),
  }
  const job = createJob(database, {
    id: newJobId(),
    sessionId: session.id,
    kind: 'manual',
    status: 'queued',
    createdAt: clock.now(),
  })

  try {
    const result = await runInTurn(workspace, database, job, { language, overrides, name: session.name })
    if ('error' in result) throw result.error
    endJob(database, job.id, 'completed', clock.now())
  } catch (error) {
    if (workspace.signal.aborted) endJob(database, job.id, 'interrupted', clock.now())
    else endJob(database, job.id, 'failed', clock.now(), redactedProblem(workspace, error))
    throw error
  }
  return requireJob(database, requireSession(database, session.id).id, job.id)
}

async function runInTurn(
  workspace: Workspace,
  database: Database,
  job: TranslationJob,
  { language, overrides, name }: { language: string; overrides: OwnSettings; name: string },
): Promise<PassResult> {
  const { clock, reporter, signal } = workspace
  const { id: jobId, sessionId } = job
  const isQueued = (): boolean => findJob(database, jobId)?.status === 'queued'

  await using lease = await waitFor<Lease | null>(
    () => (isQueued() ? workspace.leases.tryAcquire(passLease(sessionId)) : null),
    { clock, signal, onWait: () => reporter.info(`Waiting for the pass that is translating ${name}.`) },
  )
  if (!lease) return { ending: 'unwanted' }

  const options: PassOptions = {
    sessionId,
    jobId,
    lease,
    overrides,
    signal,
    download: true,
    isCancelled: () => findJob(database, jobId)?.status !== 'running',
    onProgress: (done, total) => reporter.progress({ label: `${name} → ${language}`, done, total }),
  }

  transact(database, () => {
    endAbandonedJobs(database, sessionId, clock.now())
    if (!isQueued()) return

    updateJob(database, jobId, { status: 'running' })
    reopenRejected(database, ensureTrack(database, sessionId, language))
  })

  for (;;) {
    const result = await runPass(workspace, database, options)
    if (result.ending !== 'settings changed') return result
  }
}
