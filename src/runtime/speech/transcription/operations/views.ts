// Jobs and recordings as every operation returns them.
import { basename } from 'node:path'
import { eq } from 'drizzle-orm'
import * as z from 'zod'
import { storedHoldupSchema } from '../../../core/holdups.js'
import { problemSchema } from '../../../core/problems.js'
import type { Database } from '../../../core/store/sqlite/database.js'
import type { Workspace } from '../../../core/workspace.js'
import { STAGES, STATUSES } from '../../transcripts/job-tables.js'
import {
  audioFolder,
  audioLease,
  millisecondsOf,
  type Recording,
  requireRecording,
  transcribedSamples,
} from '../../transcripts/recordings.js'
import { requireSession } from '../../transcripts/sessions.js'
import { turns } from '../../transcripts/tables.js'
import { currentJob, isOver, jobLease, type TranscriptionJob, tallyOf } from '../jobs/rows.js'

const RECORDING_KINDS = ['import', 'folder', 'capture'] as const

export const jobSchema = z.object({
  id: z.string(),
  recordingId: z.string(),
  sessionId: z.string(),
  sessionName: z.string(),
  recordingKind: z.enum(RECORDING_KINDS),
  sourceName: z.string().describe("The name of the recording's file, folder or input"),
  soundTrack: z.object({ taken: z.number(), total: z.number() }).nullable().describe('For a file with several'),
  kind: z.enum(['first', 'append']),
  generation: z.number(),
  stage: z.enum(STAGES),
  status: z.enum(STATUSES),
  reason: problemSchema.extend({ exit: z.number() }).nullable().describe('Why it is paused'),
  waiting: storedHoldupSchema.nullable().describe('Why it stands still, though it is running'),
  cutOff: z.boolean().describe('It is open, but nothing records for it any more'),
  firstChunk: z.number(),
  endChunk: z.number().nullable().describe('One past the last chunk; null while the job is open'),
  chunksDone: z.number(),
  chunksTotal: z.number(),
  model: z.string(),
  language: z.string().nullable(),
  threads: z.number(),
  audioMs: z.number(),
  workMs: z.number().describe('The inference of the committed chunks'),
  failedMs: z.number().describe('Inference that led to no result'),
  timingIncomplete: z.boolean().describe('A crash took a duration with it'),
  recoveries: z.number().describe('Automatic resumptions since the last progress'),
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
})

export const recordingSchema = z.object({
  id: z.string(),
  sessionId: z.string(),
  sessionName: z.string(),
  kind: z.enum(RECORDING_KINDS),
  source: z.string(),
  sound: z
    .object({
      choice: z.object({ track: z.number(), channel: z.number(), speakers: z.enum(['channels']) }).partial(),
      track: z.number().describe('The sound track that was taken, from 1'),
      trackLanguages: z.array(z.string().nullable()).describe("One for each of the file's sound tracks"),
    })
    .nullable()
    .describe("Which of an imported file's sound it holds"),
  folder: z.string().describe('Where its chunks are'),
  durationMs: z.number().describe('Of the audio that has been transcribed'),
  turns: z.number(),
  job: jobSchema.nullable().describe('Its unfinished job, or else its last'),
  createdAt: z.iso.datetime(),
})

export type JobView = z.output<typeof jobSchema>
export type RecordingView = z.output<typeof recordingSchema>

export async function viewJob(workspace: Workspace, database: Database, job: TranscriptionJob): Promise<JobView> {
  const recording = requireRecording(database, job.recordingId)
  const session = requireSession(database, recording.sessionId)
  const { done, total, samples, workMs } = tallyOf(database, job)
  const hasDied = job.status === 'running' && !(await workspace.leases.isHeld(jobLease(job.id)))

  // The schema drops the columns that are not shown.
  return jobSchema.parse({
    ...job,
    sessionId: session.id,
    sessionName: session.name,
    recordingKind: recording.kind,
    sourceName: basename(recording.source),
    soundTrack: soundTrackOf(recording),
    status: hasDied ? 'interrupted' : job.status,
    waiting: job.status === 'running' && !hasDied ? job.waiting : null,
    cutOff: await isCutOff(workspace, job, recording),
    chunksDone: done,
    chunksTotal: total,
    model: job.settings.model,
    audioMs: millisecondsOf(samples),
    workMs,
    timingIncomplete: job.timingIncomplete || (hasDied && job.stage === 'transcribing'),
    createdAt: new Date(job.createdAt).toISOString(),
    updatedAt: new Date(job.updatedAt).toISOString(),
  })
}

function soundTrackOf({ sound }: Recording): JobView['soundTrack'] {
  const total = sound?.trackLanguages.length ?? 0
  return sound && total > 1 ? { taken: sound.track, total } : null
}

/** `record` holds the lease of its audio. `transcribe --follow` holds only that of its job. */
async function isCutOff({ leases }: Workspace, job: TranscriptionJob, recording: Recording): Promise<boolean> {
  if (job.endChunk !== null || isOver(job)) return false
  return !(await leases.isHeld(recording.kind === 'capture' ? audioLease(recording.id) : jobLease(job.id)))
}

export async function viewRecording(
  workspace: Workspace,
  database: Database,
  recording: Recording,
): Promise<RecordingView> {
  const { id, sessionId } = recording
  const job = currentJob(database, id)

  return recordingSchema.parse({
    ...recording,
    sessionName: requireSession(database, sessionId).name,
    folder: audioFolder(workspace, recording),
    durationMs: millisecondsOf(transcribedSamples(database, id)),
    turns: await database.$count(turns, eq(turns.recordingId, id)),
    job: job ? await viewJob(workspace, database, job) : null,
    createdAt: new Date(recording.createdAt).toISOString(),
  })
}
