import { DragomanError } from '../../../contracts/index.js'
import { storingHoldups } from '../../../core/holdups.js'
import type { Lease } from '../../../core/lease.js'
import { type Database, transact } from '../../../core/store/sqlite/database.js'
import { assertHeld } from '../../../core/store/sqlite/leases.js'
import type { Workspace } from '../../../core/workspace.js'
import type { Stage } from '../../transcripts/job-tables.js'
import { findRecording, type Recording } from '../../transcripts/recordings.js'
import { Stopwatch } from '../engine/stopwatch.js'
import { findJob, type TranscriptionJob, updateJob } from './rows.js'

const WATCH_MS = 200

/** The job was cancelled, restarted, taken over or deleted. Whoever did that has recorded it. */
export class StaleAttempt extends DragomanError {
  constructor() {
    super('ATTEMPT_STALE', 'The job no longer belongs to this attempt.')
  }
}

/** One owner's go at a job. All of its writes pass through `commit`. */
export class Attempt {
  /** Aborted by an interruption, and soon after the attempt goes stale. */
  readonly signal: AbortSignal
  /** Times inference. Each result takes its share, and what is left over was spent in vain. */
  readonly stopwatch = new Stopwatch()
  /** The workspace for calls to a model. What holds them up is stored in the job, where every process can read it. */
  readonly watched: Workspace

  readonly #stale = new AbortController()
  readonly #watch: NodeJS.Timeout

  constructor(
    readonly workspace: Workspace,
    readonly database: Database,
    private readonly jobId: string,
    private readonly lease: Lease,
    interruption: AbortSignal,
  ) {
    this.signal = AbortSignal.any([interruption, lease.signal, this.#stale.signal])
    this.watched = storingHoldups(workspace, (waiting) => this.commit('any', () => ({ waiting })))
    this.#watch = setInterval(() => this.#lookForLoss(), WATCH_MS).unref()
  }

  /** The job and its recording as they are now. Throws unless the job is still this attempt's. */
  current(): { job: TranscriptionJob; recording: Recording } {
    const job = findJob(this.database, this.jobId)
    const recording = job && findRecording(this.database, job.recordingId)

    if (!recording || job.attemptId !== this.lease.token) throw new StaleAttempt()
    return { job, recording }
  }

  /** One transaction, in the stage that is named. What `work` returns is stored in the job. */
  commit(
    stage: Stage | 'any',
    work: (job: TranscriptionJob, recording: Recording) => Partial<TranscriptionJob>,
  ): TranscriptionJob {
    return transact(this.database, () => {
      const { job, recording } = this.current()
      assertHeld(this.database, this.lease)
      if (stage !== 'any' && job.stage !== stage) throw new StaleAttempt()

      return updateJob(this.database, job.id, work(job, recording), this.workspace.clock.now())
    })
  }

  end(): void {
    clearInterval(this.#watch)
  }

  #lookForLoss(): void {
    try {
      this.current()
    } catch (error) {
      // A read that fails proves nothing, and the next commit checks again.
      if (error instanceof StaleAttempt) this.#stale.abort(error)
    }
  }
}
