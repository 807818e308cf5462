// The Transcription screen: a new job from a file, and every job so far.
import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { languageName } from '../../runtime/contracts/locale.js'
import type { JobView } from '../../runtime/speech/transcription/operations/views.js'
import { clockTime } from '../../runtime/speech/transcripts/timestamps.js'
import { Empty, Pager, Pills, SearchField, Show, When } from '../parts/index.js'
import type { RouteResult } from '../service/api.js'
import { useQuery } from '../service/live.js'
import { countIn, goTo, linkTo, setParameters, useAddress } from '../shell/address.js'
import { JobState } from './job-state.js'
import { NewJob } from './new-job.js'

type Counts = RouteResult<'jobs/list'>['counts']

interface StatusFilter {
  value: string
  label: string
  status?: JobView['status'][]
}

const PAGE = 50
const ALL: StatusFilter = { value: '', label: 'All' }
const FILTERS: StatusFilter[] = [
  ALL,
  { value: 'help', label: 'Need help', status: ['paused', 'waiting'] },
  { value: 'active', label: 'Under way', status: ['queued', 'running', 'interrupted'] },
  { value: 'complete', label: 'Complete', status: ['complete'] },
  { value: 'cancelled', label: 'Cancelled', status: ['cancelled'] },
]

export function JobsView(): VNode {
  const { search = '', state, skip } = useAddress().parameters
  const filter = FILTERS.find(({ value }) => value === state) ?? ALL
  const offset = countIn(skip) ?? 0
  const loaded = useQuery('jobs/list', { search, status: filter.status, offset, limit: PAGE })
  const counts = loaded.value?.counts
  // Once shown, the filters stay: the counts of a search that was just emptied are still those of its words.
  const hasJobs = useRef(false)
  hasJobs.current ||= search !== '' || (counts !== undefined && amountOf(ALL, counts) > 0)

  return (
    <>
      <h1>Transcription</h1>
      <NewJob />
      {hasJobs.current && (
        <search class="toolbar job-filters">
          <SearchField
            placeholder="Search sessions, files and models"
            value={search}
            onSearch={(typed) => setParameters({ search: typed, skip: undefined })}
          />
          <Pills
            label="State"
            choices={FILTERS.map((one) => ({ ...one, amount: counts && amountOf(one, counts) }))}
            chosen={filter.value}
            onChoose={(value) => setParameters({ state: value, skip: undefined })}
          />
        </search>
      )}
      <Show loaded={loaded}>
        {({ jobs, counts }) =>
          jobs.length === 0 ? (
            <NoJobs isFiltered={hasJobs.current} />
          ) : (
            <>
              <ul class="card jobs" aria-label="Jobs">
                {jobs.map((job) => (
                  <JobRow key={job.id} job={job} />
                ))}
              </ul>
              <JobPager offset={offset} shown={jobs.length} total={amountOf(filter, counts)} />
            </>
          )
        }
      </Show>
    </>
  )
}

function amountOf({ status }: StatusFilter, counts: Counts): number {
  const amounts = status ? status.map((name) => counts[name] ?? 0) : Object.values(counts)
  return amounts.reduce((total, amount) => total + amount, 0)
}

function NoJobs({ isFiltered }: { isFiltered: boolean }): VNode {
  if (!isFiltered) {
    return <Empty title="Nothing has been transcribed" hint="Choose a file above, or record with `dragoman record`." />
  }

  return (
    <Empty title="No job matches" hint="Try other words, or another state.">
      <a href={linkTo('jobs')}>Show all jobs</a>
    </Empty>
  )
}

function JobRow({ job }: { job: JobView }): VNode {
  const { sessionId, sessionName, sourceName, audioMs, language, soundTrack, model, createdAt } = job
  const facts = [
    audioMs > 0 && clockTime(audioMs),
    language && (languageName(language) ?? language),
    soundTrack && `sound track ${soundTrack.taken} of ${soundTrack.total}`,
  ]

  return (
    <li>
      <div>
        <a href={linkTo(`sessions/${sessionId}`)}>
          <bdi>{sessionName}</bdi>
        </a>
        <small class="muted">
          <bdi>{sourceName}</bdi>
          {facts.map((fact) => fact && ` · ${fact}`)}
        </small>
        <small class="muted">
          <When at={createdAt} /> · {model}
        </small>
      </div>
      <JobState job={job} />
    </li>
  )
}

function JobPager({ offset, shown, total }: { offset: number; shown: number; total: number }): VNode {
  const { parameters } = useAddress()

  function showFrom(first: number): void {
    goTo(linkTo('jobs', { ...parameters, skip: first > 0 ? String(first) : undefined }))
    scrollTo(0, 0)
  }

  return (
    <Pager
      earlier={offset}
      shown={shown}
      total={total}
      hasMore={offset + PAGE < total}
      labels={['Newer', 'Older']}
      onTurn={(step) => showFrom(offset + step * PAGE)}
    />
  )
}
