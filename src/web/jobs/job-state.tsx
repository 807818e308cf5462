// One job: how far it is, what holds it up, and the cure.
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { JobView } from '../../runtime/speech/transcription/operations/views.js'
import { ActionButton, Badge, count, counted, Notice, Wait } from '../parts/index.js'
import { call } from '../service/api.js'
import { type Cure, diagnose, otherModel } from './cures.js'
import { RestartForm } from './restart-form.js'

const STAGE_LABELS: Record<JobView['stage'], string> = {
  transcribing: 'transcribing',
  publishing: 'saving',
  polishing: 'polishing',
  incorporating: 'saving',
  complete: 'complete',
}

const STATUS_LABELS: Partial<Record<JobView['status'], string>> = {
  queued: 'in the queue',
  interrupted: 'about to go on',
  superseded: 'replaced by a later job',
}

const CURES: Record<Exclude<Cure, 'otherModel'>, { label: string; work(job: JobView): Promise<unknown> }> = {
  retry: { label: 'Retry', work: ({ id }) => call('jobs/retry', { id }) },
  move: { label: 'Put the text in this session', work: ({ id }) => call('jobs/retry', { id }) },
  download: { label: 'Download it and go on', work: ({ id }) => call('jobs/retry', { id, download: true }) },
  skip: { label: 'Go on without it', work: ({ id }) => call('jobs/retry', { id, skipBroken: true }) },
  overwrite: { label: 'Use the new text', work: ({ id }) => call('jobs/retry', { id, overwrite: true }) },
  restart: { label: 'Start again', work: ({ id }) => call('jobs/restart', { id }) },
  finish: { label: 'Finish the recording', work: finishRecording },
}

export function JobState({ job }: { job: JobView }): VNode {
  const { id, status, chunksDone, chunksTotal, waiting, reason } = job
  const isOver = status === 'complete' || status === 'superseded'
  const showsProgress = !isOver && chunksTotal > 0
  const diagnosis = diagnose(job)
  const canCancel = !isOver && status !== 'cancelled' && !diagnosis?.cures.includes('finish')
  const isWaitingForServer = waiting !== null && waiting.code !== 'DOWNLOADING'
  const cures = diagnosis?.cures ?? (isWaitingForServer || status === 'complete' ? otherModel(job) : [])

  return (
    <div class="job-state">
      <div class="heading">
        <span role={isOver ? undefined : 'status'}>
          <JobBadge job={job} />
        </span>
        <span class="muted spacer">{showsProgress && `${count(chunksDone)} of ${counted(chunksTotal, 'chunk')}`}</span>
        {/* It is apart from the cures, so that no second press can land on its opposite. */}
        {canCancel && (
          <ActionButton
            label={reason?.code === 'EDIT_CONFLICT' ? 'Keep the earlier text' : 'Cancel'}
            work={() => call('jobs/cancel', { id })}
          />
        )}
      </div>
      {showsProgress && <progress value={chunksDone} max={chunksTotal || 1} aria-label="Chunks transcribed" />}
      {waiting && <Wait waiting={waiting} />}
      {diagnosis && <Notice problem={diagnosis} tone={status === 'cancelled' ? 'busy' : 'warn'} />}
      <Cures key={status} job={job} cures={cures} />
    </div>
  )
}

function Cures({ job, cures }: { job: JobView; cures: readonly Cure[] }): VNode | null {
  const [isChoosing, setChoosing] = useState(false)
  if (isChoosing) return <RestartForm job={job} onClose={() => setChoosing(false)} />
  if (cures.length === 0) return null

  return (
    <div class="toolbar">
      {cures.map((cure, index) =>
        cure === 'otherModel' ? (
          <button
            key={cure}
            type="button"
            class={job.status === 'complete' ? 'link' : ''}
            onClick={() => setChoosing(true)}
          >
            Change the model or language…
          </button>
        ) : (
          <ActionButton
            key={cure}
            label={CURES[cure].label}
            primary={index === 0 && job.status !== 'cancelled'}
            work={() => CURES[cure].work(job)}
          />
        ),
      )}
    </div>
  )
}

export function JobBadge({ job }: { job: JobView }): VNode {
  return <Badge {...badgeOf(job)} />
}

function badgeOf({ status, stage, endChunk, cutOff, waiting }: JobView): { state: string; label?: string } {
  if (status === 'waiting')
    return cutOff ? { state: 'interrupted', label: 'cut off' } : { state: status, label: 'recording' }
  if (status !== 'running') return { state: status, label: STATUS_LABELS[status] }
  if (waiting) return { state: 'waiting', label: waiting.code === 'DOWNLOADING' ? 'downloading' : 'waiting' }

  return { state: status, label: endChunk === null && !cutOff ? 'recording' : STAGE_LABELS[stage] }
}

/** The last seconds of a capture are rescued first. A folder of the user's own is left as it is. */
async function finishRecording({ recordingId: id, recordingKind }: JobView): Promise<void> {
  if (recordingKind === 'capture') await call('recordings/repair', { id })
  await call('recordings/finish', { id })
}
