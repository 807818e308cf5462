// What a session is still waiting for from its recordings.
import type { VNode } from 'preact'
import type { JobView } from '../../runtime/speech/transcription/operations/views.js'
import { JobState } from '../jobs/job-state.js'
import { Empty } from '../parts/index.js'
import { useQuery } from '../service/live.js'
import type { SessionDetails } from './types.js'

export const UNFINISHED: JobView['status'][] = ['queued', 'running', 'waiting', 'interrupted', 'paused']

export function Transcription({ session }: { session: SessionDetails }): VNode {
  const { id, recordings, turnCount } = session
  const query = recordings.length > 0 ? { session: id, status: [...UNFINISHED, 'cancelled' as const] } : undefined
  const { value } = useQuery('jobs/list', query)

  // A cancelled job is worth a place here only if its recording has no text without it.
  const hasText = ({ recordingId }: JobView): boolean =>
    recordings.some((recording) => recording.id === recordingId && recording.durationMs > 0)
  const jobs = value?.jobs.filter((job) => job.status !== 'cancelled' || !hasText(job)) ?? []

  return (
    <>
      {jobs.map((job) => (
        <section key={job.id} class="card panel" aria-label={`Transcription of ${job.sourceName}`}>
          <h2>
            Transcription of <bdi>{job.sourceName}</bdi>
          </h2>
          <JobState job={job} />
        </section>
      ))}
      {turnCount === 0 && !query && (
        <Empty
          title="Nothing has been said yet"
          hint={`Record into it with \`dragoman record --session ${id}\`, or type with \`dragoman sessions append ${id} "Hello"\`.`}
        />
      )}
      {turnCount === 0 && jobs.length > 0 && (
        <p class="empty muted">The text appears here when the transcription is finished.</p>
      )}
      {turnCount === 0 && value && jobs.length === 0 && (
        <Empty title="No speech was found" hint="The recording was transcribed, and gave no text." />
      )}
    </>
  )
}
