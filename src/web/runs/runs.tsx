import type { VNode } from 'preact'
import { clockTime } from '../../runtime/speech/transcripts/timestamps.js'
import { count, Empty, Show, Table, When } from '../parts/index.js'
import { useQuery } from '../service/live.js'
import { ActiveRun } from './active-run.js'
import { type ListedRun, useActivity } from './activity.js'
import { describeSelection, RunLink, StatusBadge } from './wording.js'

const RUNS_SHOWN = 100

export function RunsView(): VNode {
  const { runs: active, sparing } = useActivity()
  const loaded = useQuery('runs/list', active && { limit: RUNS_SHOWN }, sparing)
  if (active?.length === 0 && loaded.value?.runs.length === 0) {
    return <Empty title="No runs yet" hint="Each `dragoman translate` that has work appears here." />
  }

  return (
    <>
      <h1>Runs</h1>
      {active?.map((run) => (
        <ActiveRun key={run.id} run={run} />
      ))}
      <Show loaded={loaded}>{({ runs }) => <EndedRuns runs={runs} />}</Show>
    </>
  )
}

function EndedRuns({ runs }: { runs: readonly ListedRun[] }): VNode | null {
  const ended = runs.filter(({ status }) => status !== 'running' && status !== 'scheduled')
  if (ended.length === 0) return null

  return (
    <div class="runs">
      <Table headings={['Run', 'Outcome', 'Translated', 'Requests', 'Tokens', 'Time']}>
        {ended.map((run) => (
          <RunRow key={run.id} run={run} />
        ))}
      </Table>
      {runs.length === RUNS_SHOWN && (
        <p class="muted">
          These are the latest {RUNS_SHOWN}. <code>dragoman runs list --limit 1000</code> goes further back.
        </p>
      )}
    </div>
  )
}

function RunRow({ run }: { run: ListedRun }): VNode {
  const { units, usage, durationMs = 0 } = run.summary ?? {}

  return (
    <tr>
      <td>
        <RunLink id={run.id} />
        <small class="muted">
          <When at={run.startedAt ?? run.createdAt} />
        </small>
        <small class="muted">{describeSelection(run.selection)}</small>
      </td>
      <td>
        <StatusBadge status={run.status} />
        {run.reason && run.status !== 'cancelled' && <small class="muted reason">{run.reason.message}</small>}
        {run.nextId && (
          <small class="muted">
            Continued by <RunLink id={run.nextId} />
          </small>
        )}
      </td>
      <td>
        {units && count(units.translated)}
        {units && units.failed > 0 && <small class="toned bad">{count(units.failed)} failed</small>}
      </td>
      <td>{usage && count(usage.requests)}</td>
      <td>{usage && count(usage.inputTokens + usage.outputTokens)}</td>
      <td>{usage && clockTime(durationMs)}</td>
    </tr>
  )
}
