import type { JobView, RecordingView } from '../runtime/speech/transcription/operations/views.js'
import { clockTime } from '../runtime/speech/transcripts/timestamps.js'
import { counted, formatDuration, formatTable, grouped, printable } from './terminal.js'

/** Such as "paused in transcribing (CHUNK_CHANGED)". */
export function stateOf({ status, stage, reason, endChunk, cutOff }: JobView): string {
  if (status === 'complete' || status === 'superseded') return status

  const open = endChunk === null ? `, ${cutOff ? 'cut off' : 'open'}` : ''
  return `${status === 'running' ? stage : `${status} in ${stage}`}${open}${reason ? ` (${reason.code})` : ''}`
}

export function chunksOf({ chunksDone, chunksTotal }: JobView): string {
  return `${grouped(chunksDone)}/${grouped(chunksTotal)}`
}

export function formatJobs(jobs: readonly JobView[]): string {
  return formatTable(
    ['Job', 'Session', 'Kind', 'Chunks', 'Model', 'State'],
    jobs.map((job) => [job.id, job.sessionName, kindOf(job), chunksOf(job), job.model, stateOf(job)]),
  )
}

export function formatJob(job: JobView): string {
  const incomplete = job.timingIncomplete ? '; incomplete, after a crash' : ''
  const failed = job.failedMs > 0 ? `, and ${formatDuration(job.failedMs)} in failed attempts` : ''

  return formatFields({
    Job: `${job.id} (${kindOf(job)})`,
    State: stateOf(job),
    Recording: `${job.recordingId}, in ${job.sessionName}`,
    Chunks: `${chunksOf(job)}, from chunk ${job.firstChunk}; ${clockTime(job.audioMs)} of audio`,
    Model: `${job.model}, ${counted(job.threads, 'thread')}`,
    Language: job.language ?? 'not known',
    Inference: `${formatDuration(job.workMs)}${failed}${incomplete}`,
    Updated: job.updatedAt,
  })
}

export function formatRecordings(recordings: readonly RecordingView[]): string {
  return formatTable(
    ['Recording', 'Session', 'Length', 'Turns', 'State', 'Source'],
    recordings.map(({ id, sessionName, durationMs, turns, job, source }) => [
      id,
      sessionName,
      clockTime(durationMs),
      turns,
      job ? stateOf(job) : '',
      source,
    ]),
  )
}

export function formatFields(fields: Record<string, string>): string {
  const width = Math.max(...Object.keys(fields).map((name) => name.length))

  return Object.entries(fields)
    .map(([name, value]) => `${name.padEnd(width)}  ${printable(value)}`)
    .join('\n')
}

function kindOf({ kind, generation }: JobView): string {
  return generation > 1 ? `${kind}, generation ${generation}` : kind
}
