import type { VNode } from 'preact'
import { clockTime } from '../../runtime/speech/transcripts/timestamps.js'
import { ActionButton, Badge, Empty, Notice, Show, Table, When } from '../parts/index.js'
import { call, type RouteResult } from '../service/api.js'
import { useQuery } from '../service/live.js'

export function JobsView(): VNode {
  return (
    <Show loaded={useQuery('jobs/list', { limit: 100 })}>
      {({ jobs }) =>
        jobs.length === 0 ? (
          <Empty
            title="Nothing has been transcribed"
            hint="Start with `dragoman transcribe talk.mp4` or `dragoman record`."
          />
        ) : (
          <>
            <h1>Transcription</h1>
            <Table headings={['Session', 'Status', 'Chunks', 'Audio', 'Model', 'Started', 'Actions']}>
              {jobs.map((job) => (
                <JobRow key={job.id} job={job} />
              ))}
            </Table>
          </>
        )
      }
    </Show>
  )
}

function JobRow({ job }: { job: RouteResult<'jobs/list'>['jobs'][number] }): VNode {
  const { id, status, chunksDone, chunksTotal } = job

  return (
    <tr>
      <td>
        <a href={`#/sessions/${job.sessionId}`} dir="auto">
          {job.sessionName}
        </a>
        <small class="muted">{id}</small>
      </td>
      <td>
        <Badge state={status} />
        {job.stage !== 'complete' && <small class="muted">{job.stage}</small>}
        <Notice problem={job.reason} />
      </td>
      <td>
        <progress value={chunksDone} max={chunksTotal || 1} aria-label="Chunks" />
        <small class="muted">
          {chunksDone}/{chunksTotal}
          {job.endChunk === null && ', still recording'}
        </small>
      </td>
      <td>{clockTime(job.audioMs)}</td>
      <td>{job.model}</td>
      <td>
        <When at={job.createdAt} />
      </td>
      <td>
        {['paused', 'cancelled', 'interrupted'].includes(status) && (
          <ActionButton label="Retry" work={() => call('jobs/retry', { id })} />
        )}
        {['queued', 'running', 'waiting'].includes(status) && (
          <ActionButton label="Cancel" work={() => call('jobs/cancel', { id })} />
        )}
      </td>
    </tr>
  )
}
