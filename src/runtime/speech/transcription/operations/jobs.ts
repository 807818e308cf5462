import { eq, sql } from 'drizzle-orm'
import * as z from 'zod'
import { UsageError } from '../../../contracts/index.js'
import { groupBy } from '../../../core/collections.js'
import { goingOnWith } from '../../../core/interruption.js'
import { defineOperation, type Operation } from '../../../core/operation.js'
import { transact } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { chunks, STATUSES } from '../../transcripts/job-tables.js'
import { millisecondsOf } from '../../transcripts/recordings.js'
import { transcribePath } from '../intake/transcribe.js'
import { allowDownload, allowOverwrite, queueForLater } from '../jobs/claim.js'
import { orderOf, restartJob } from '../jobs/create.js'
import { isOver, requireJob, type TranscriptionJob, updateJob } from '../jobs/rows.js'
import { runJob } from '../jobs/run-job.js'
import { searchJobs } from '../jobs/search.js'
import { skipBrokenChunks } from '../stages/broken-chunks.js'
import { jobSchema, viewJob } from './views.js'

const id = z.string().describe("The job's id")
const jobResult = z.object({ job: jobSchema })
const download = z.boolean().default(false).describe('Let serve or recover download the model, if need be')
const engineFields = {
  model: z.string().optional().describe('Such as whisper/base'),
  language: z.string().optional().describe('A code such as en, or auto'),
  threads: z.int().positive().max(1024).optional(),
  download,
}

export const waitSchema = z
  .boolean()
  .default(false)
  .describe('Do the work now, rather than leave it to serve or recover')

export type JobResult = z.output<typeof jobResult>

/** Runs the job or queues it, and returns it as it then stands. */
export async function proceed(workspace: Workspace, job: TranscriptionJob, wait: boolean): Promise<JobResult> {
  return resultOf(
    workspace,
    wait ? await runJob(workspace, job.id, { trigger: 'person' }) : await queueForLater(workspace, job),
  )
}

export async function resultOf(workspace: Workspace, job: TranscriptionJob): Promise<JobResult> {
  return { job: await viewJob(workspace, await workspace.database(), job) }
}

export const startTranscription = defineOperation({
  name: 'jobs.transcribe',
  description: 'Transcribes an audio or video file, or a folder of chunks. The same input finds its existing job',
  writes: true,
  input: z.object({
    path: z.string().min(1),
    session: z.string().optional().describe('The session to join, which is made if need be'),
    ...engineFields,
    track: z.int().positive().optional().describe("Which of the file's sound tracks, from 1; its default otherwise"),
    channel: z.int().positive().optional().describe('Only this channel, from 1, the left'),
    speakers: z.enum(['channels']).optional().describe('Each channel is a speaker, as in a recorded call'),
    wait: waitSchema,
  }),
  result: jobResult,

  async run(workspace, { path, wait, ...options }) {
    return resultOf(workspace, await transcribePath(workspace, path, { ...options, queueOnly: !wait }))
  },
})

export const listJobs = defineOperation({
  name: 'jobs.list',
  description: 'Lists transcription jobs, newest first',
  writes: false,
  input: z.object({
    session: z.string().optional(),
    search: z
      .string()
      .optional()
      .describe("Words of the session's name or title, the file's name, the model or the id"),
    status: z.array(z.enum(STATUSES)).optional().describe('A job whose process was killed counts as running'),
    offset: z.int().min(0).default(0),
    limit: z.int().positive().default(50),
  }),
  result: z.object({
    jobs: z.array(jobSchema),
    counts: z.partialRecord(z.enum(STATUSES), z.number()).describe('Of all that match the session and the search'),
  }),

  async run(workspace, { session, search, status, offset, limit }) {
    if (!workspace.hasDatabase() && session === undefined) return { jobs: [], counts: {} }

    const database = await workspace.database()
    const found = searchJobs(database, { session, search })
    const byStatus = groupBy(found, (job) => job.status)
    const shown = found.filter((job) => status?.includes(job.status) ?? true).slice(offset, offset + limit)

    return {
      jobs: await Promise.all(shown.map((job) => viewJob(workspace, database, requireJob(database, job.id)))),
      counts: Object.fromEntries(Array.from(byStatus, ([name, { length }]) => [name, length])),
    }
  },
})

export const showJob = defineOperation({
  name: 'jobs.show',
  description: 'Shows a transcription job and the state of each of its chunks',
  writes: false,
  input: z.object({ id }),
  result: jobResult.extend({
    chunks: z.array(
      z.object({
        index: z.number(),
        audioMs: z.number(),
        done: z.boolean(),
        skipped: z.boolean(),
        workMs: z.number().nullable(),
      }),
    ),
  }),

  async run(workspace, input) {
    const database = await workspace.database()
    const job = requireJob(database, input.id)
    const done = sql`${chunks.text} is not null`.mapWith(Boolean)
    const manifest = database
      .select({ index: chunks.index, samples: chunks.samples, done, skipped: chunks.skipped, workMs: chunks.workMs })
      .from(chunks)
      .where(eq(chunks.jobId, job.id))
      .orderBy(chunks.index)
      .all()

    return {
      ...(await resultOf(workspace, job)),
      chunks: manifest.map(({ samples, ...chunk }) => ({ ...chunk, audioMs: millisecondsOf(samples) })),
    }
  },
})

export const retryJob = defineOperation({
  name: 'jobs.retry',
  description: 'Goes on with a paused, cancelled or interrupted job, from where it stopped',
  writes: true,
  input: z.object({
    id,
    overwrite: z.boolean().default(false).describe("Replace a person's edits, which are kept as a version"),
    skipBroken: z.boolean().default(false).describe('Go on without chunks whose sound is lost, and mark each gap'),
    download,
    wait: waitSchema,
  }),
  result: jobResult,

  async run(workspace, input) {
    const database = await workspace.database()
    const job = requireJob(database, input.id)
    if (job.status === 'superseded') {
      throw new UsageError('JOB_SUPERSEDED', `${job.id} was given up for a newer job.`, {
        hint: `\`dragoman recordings show ${job.recordingId}\` lists the recording's jobs.`,
      })
    }
    if (input.download) allowDownload(workspace, database, job.id)
    if (input.overwrite) allowOverwrite(workspace, database, job.id)
    if (input.skipBroken) await skipBrokenChunks(workspace, database, job.id)

    return proceed(workspace, job, input.wait)
  },
})

export const cancelJob = defineOperation({
  name: 'jobs.cancel',
  description: 'Stops a transcription job and keeps its results. Only a retry takes it up again',
  writes: true,
  input: z.object({ id }),
  result: jobResult,

  async run(workspace, input) {
    const database = await workspace.database()
    const cancelled = transact(database, () => {
      const job = requireJob(database, input.id)
      return isOver(job)
        ? job
        : updateJob(database, job.id, { status: 'cancelled', attemptId: null }, workspace.clock.now())
    })

    return resultOf(workspace, cancelled)
  },
})

export const restartTranscription = defineOperation({
  name: 'jobs.restart',
  description: "Transcribes a job's range afresh, as a new generation. The old one is kept",
  writes: true,
  input: z.object({ id, ...engineFields, wait: waitSchema }),
  result: jobResult,

  async run(workspace, { id: jobId, wait, ...requested }) {
    const order = await orderOf(workspace, requested)
    const job = restartJob(workspace, await workspace.database(), jobId, order)

    return proceed(workspace, job, wait).catch((error: unknown) => {
      throw goingOnWith(`jobs retry ${job.id}`, error)
    })
  },
})

export const jobOperations: readonly Operation[] = [
  startTranscription,
  listJobs,
  showJob,
  retryJob,
  cancelJob,
  restartTranscription,
]
