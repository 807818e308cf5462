// Takes up the jobs that have no owner, for `recover` and `serve`.
import { inArray } from 'drizzle-orm'
import { explain } from '../../../core/problems.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { purgeDiscardedAudio } from '../../sessions/deletion.js'
import { jobs, type Status } from '../../transcripts/job-tables.js'
import { runsOnServer } from '../engine/choice.js'
import { keepingEngine } from '../engine/engine.js'
import { type JobView, viewJob } from '../operations/views.js'
import { makeDueTitles } from '../rewriting/titles.js'
import { findJob, jobLease, type TranscriptionJob } from './rows.js'

/** A `running` job is resumed only if its owner has died. */
const RESUMABLE: Status[] = ['queued', 'running', 'interrupted']
const LOOK_EVERY_MS = 500
/** For each model of a server. This bounds memory; the requests themselves are paced. */
const SERVER_JOBS_AT_ONCE = 16
const THIS_MACHINE = ''

/** Runs the due jobs, then makes the titles that are due. Returns each job as it ended. It is safe to run twice at once. */
export async function resumeTranscription(workspace: Workspace): Promise<JobView[]> {
  const resumed: JobView[] = []

  await runDueJobs(workspace, (job) => resumed.push(job))
  await tidyAfterJobs(workspace)
  return resumed
}

export async function tidyAfterJobs(workspace: Workspace): Promise<void> {
  if (!workspace.hasDatabase()) return

  await purgeDiscardedAudio(workspace)
  await makeDueTitles(workspace, { signal: workspace.signal, download: false })
}

/** Runs the queued and interrupted jobs that have no live owner, oldest first, and those that are queued meanwhile. */
export async function runDueJobs(workspace: Workspace, onEnded: (job: JobView) => void): Promise<void> {
  if (!workspace.hasDatabase()) return

  const dispatcher = new JobDispatcher(workspace, await workspace.database(), onEnded)
  await keepingEngine(workspace, () => dispatcher.run())
}

/** Starts each job as soon as its engine has room, so that none waits for a server that only another job needs. */
class JobDispatcher {
  /** By job. Its queue is the name of a server's model, or `THIS_MACHINE`. */
  readonly #underWay = new Map<string, { queue: string; ended: Promise<void> }>()
  readonly #begun = new Set<string>()
  readonly #faults = new Map<string, unknown>()
  #wakeUp = new AbortController()

  constructor(
    private readonly workspace: Workspace,
    private readonly database: Database,
    private readonly onEnded: (job: JobView) => void,
  ) {}

  async run(): Promise<void> {
    const { clock, signal } = this.workspace

    try {
      while (!signal.aborted) {
        this.#wakeUp = new AbortController()
        await this.#startDue()
        if (this.#underWay.size === 0 && !this.#wakeUp.signal.aborted) break

        // The only rejection is that of a job's end, which an interruption also brings about.
        await clock.sleep(LOOK_EVERY_MS, this.#wakeUp.signal).catch(() => {})
      }
    } finally {
      await Promise.all(Array.from(this.#underWay.values(), ({ ended }) => ended))
    }

    signal.throwIfAborted()
    if (this.#faults.size > 0) throw [...this.#faults.values()][0]
  }

  async #startDue(): Promise<void> {
    const due = this.database.select().from(jobs).where(inArray(jobs.status, RESUMABLE)).orderBy(jobs.ticket).all()
    const queues = new Map<string, string>()
    for (const model of new Set(due.map(({ settings }) => settings.model))) {
      queues.set(model, (await runsOnServer(this.workspace, model)) ? model : THIS_MACHINE)
    }

    // A job that is being polished, or is telling of its end, has given its engine up.
    const occupied = due
      .filter(({ stage }) => stage === 'transcribing')
      .map(({ id }) => this.#underWay.get(id)?.queue)
      .filter((queue) => queue !== undefined)

    for (const job of due.filter((one) => this.#mayStart(one))) {
      const queue = queues.get(job.settings.model) ?? THIS_MACHINE
      const room = queue === THIS_MACHINE ? 1 : SERVER_JOBS_AT_ONCE
      if (occupied.filter((other) => other === queue).length >= room) continue
      if (await this.workspace.leases.isHeld(jobLease(job.id))) continue

      occupied.push(queue)
      this.#begun.add(job.id)
      this.#underWay.set(job.id, { queue, ended: this.#runToEnd(job.id) })
    }
  }

  /** A job has one go, unless a person has queued it again. */
  #mayStart({ id, status, attemptId }: TranscriptionJob): boolean {
    if (this.#underWay.has(id) || this.#faults.has(id)) return false
    return !this.#begun.has(id) || (status === 'queued' && attemptId === null)
  }

  async #runToEnd(id: string): Promise<void> {
    const { workspace, database } = this

    try {
      const { runJobIfFree } = await import('./run-job.js')
      // Another process may have finished or paused it since the list was read.
      if (!RESUMABLE.some((status) => status === findJob(database, id)?.status)) return

      const job = await runJobIfFree(workspace, id, { trigger: 'recovery' })
      if (job) this.onEnded(await viewJob(workspace, database, job))
      if (job?.status === 'waiting') await tellOfOpenRecording(workspace, job.recordingId)
    } catch (error) {
      // A job that was deleted meanwhile has no outcome.
      if (!explain(error)?.code.endsWith('_NOT_FOUND')) this.#faults.set(id, error)
    } finally {
      this.#underWay.delete(id)
      this.#wakeUp.abort()
    }
  }
}

async function tellOfOpenRecording(workspace: Workspace, id: string): Promise<void> {
  const { howToContinue } = await import('../intake/record.js')
  workspace.reporter.warn(`${id} was cut off, and is still open. ${howToContinue(workspace, id)}`)
}
