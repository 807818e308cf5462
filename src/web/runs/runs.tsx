import type { VNode } from 'preact'
import { clockTime } from '../../runtime/speech/transcripts/timestamps.js'
import { ActionButton, Badge, Countdown, count, Empty, Notice, Show, Table, When } from '../parts/index.js'
import { call, type RouteResult } from '../service/api.js'
import { useQuery } from '../service/live.js'

type Run = RouteResult<'runs/list'>['runs'][number]

const ROWS_SHOWN = 200

function RunLink({ id }: { id: string }): VNode {
  return (
    <a href={`#/runs/${id}`}>
      <code>{id}</code>
    </a>
  )
}

function Timing({ run }: { run: Run }): VNode {
  return run.status === 'scheduled' && run.dueAt ? (
    <>
      due <Countdown to={run.dueAt} />
    </>
  ) : (
    <When at={run.startedAt ?? run.createdAt} />
  )
}

function Cancel({ run: { id, status } }: { run: Run }): VNode | null {
  return status === 'running' || status === 'scheduled' ? (
    <ActionButton label="Cancel" work={() => call('runs/cancel', { id })} />
  ) : null
}

export function RunsView(): VNode {
  return (
    <Show loaded={useQuery('runs/list', { limit: 100 })}>
      {({ runs }) =>
        runs.length === 0 ? (
          <Empty
            title="No runs yet"
            hint="Each `dragoman translate` that has work appears here, with its continuations."
          />
        ) : (
          <>
            <h1>Runs</h1>
            <Table headings={['Run', 'Status', 'Started', 'Translated', 'Requests', 'Tokens', 'Time', '']}>
              {runs.map((run) => {
                const { units, usage, durationMs = 0 } = run.summary ?? {}
                return (
                  <tr key={run.id}>
                    <td>
                      <RunLink id={run.id} />
                      {run.previousId && (
                        <small class="muted">
                          continuation {run.continuation}, after {run.previousId}
                        </small>
                      )}
                    </td>
                    <td>
                      <Badge state={run.status} />
                      {run.reason && <small class="muted">{run.reason.message}</small>}
                    </td>
                    <td>
                      <Timing run={run} />
                    </td>
                    <td>{units && count(units.translated)}</td>
                    <td>{usage && count(usage.requests)}</td>
                    <td>{usage && count(usage.inputTokens + usage.outputTokens)}</td>
                    <td>{usage && clockTime(durationMs)}</td>
                    <td>
                      <Cancel run={run} />
                    </td>
                  </tr>
                )
              })}
            </Table>
          </>
        )
      }
    </Show>
  )
}

export function RunView({ id }: { id: string }): VNode {
  return (
    <Show loaded={useQuery('runs/show', { id })}>
      {(run) => {
        const { files = [], problems = [], reviews = [] } = run.summary ?? {}
        // What went wrong comes first, since a large run shows only some of its files.
        const sorted = files.toSorted((a, b) => b.pending - a.pending).slice(0, ROWS_SHOWN)

        return (
          <>
            <div class="heading">
              <h1>
                Run {run.id} <Badge state={run.status} />
              </h1>
              <Cancel run={run} />
            </div>
            <p class="muted">
              <Timing run={run} />
              {run.previousId && (
                <>
                  {' '}
                  · continues <RunLink id={run.previousId} />
                </>
              )}
              {run.nextId && (
                <>
                  {' '}
                  · continued by <RunLink id={run.nextId} />
                </>
              )}
            </p>
            <Notice problem={run.reason} />
            {problems.slice(0, ROWS_SHOWN).map((problem) => (
              <Notice key={JSON.stringify(problem)} problem={problem} />
            ))}
            {reviews.slice(0, ROWS_SHOWN).map((review) => (
              <Notice key={JSON.stringify(review)} problem={review} tone="warn" />
            ))}
            {files.length > 0 && (
              <Table headings={['File', 'Locale', 'Outcome', 'Translated', 'Pending', 'Repairs']}>
                {sorted.map((file) => (
                  <tr key={file.output + file.locale}>
                    <td>
                      <code>{file.output}</code>
                    </td>
                    <td>{file.locale}</td>
                    <td>
                      <Badge state={file.outcome} />
                    </td>
                    <td>{count(file.translated)}</td>
                    <td>{count(file.pending)}</td>
                    <td>{file.repairs}</td>
                  </tr>
                ))}
              </Table>
            )}
            {files.length > ROWS_SHOWN && (
              <p class="muted">
                <code>dragoman runs show {run.id}</code> lists all {count(files.length)} files.
              </p>
            )}
          </>
        )
      }}
    </Show>
  )
}
