import type { VNode } from 'preact'
import type { FileOutcome, Publication, Run, Summary } from '../../runtime/core/run/run.js'
import { clockTime } from '../../runtime/speech/transcripts/timestamps.js'
import { Badge, count, counted, Hint, Notice, Show, Table, When } from '../parts/index.js'
import { useQuery } from '../service/live.js'
import { linkToUnits } from '../shell/address.js'
import { ActiveRun } from './active-run.js'
import { Figures, formatCost } from './figures.js'
import { ProblemList } from './problem-list.js'
import { useShowMore } from './show-more.js'
import { describeSelection, RunLink, StatusBadge } from './wording.js'

const OUTCOME_LABELS: Record<FileOutcome['outcome'], string> = {
  written: 'written',
  recorded: 'text unchanged',
  partial: 'partly written',
  failed: 'failed',
  pending: 'not reached',
}

export function RunView({ id }: { id: string }): VNode {
  return <Show loaded={useQuery('runs/show', { id }, { isCostly: true })}>{(run) => <RunDetails run={run} />}</Show>
}

function RunDetails({ run }: { run: Run }): VNode {
  const { id, status, selection, summary, previousId, nextId } = run
  const asked = describeSelection(selection)

  return (
    <>
      <h1>
        Run {id} <StatusBadge status={status} />
      </h1>
      <p class="toolbar muted">
        <When at={run.startedAt ?? run.createdAt} />
        {asked && <span>{asked}</span>}
        {previousId && (
          <span>
            Continues <RunLink id={previousId} />
          </span>
        )}
      </p>
      {(status === 'running' || status === 'scheduled') && <ActiveRun run={run} />}
      <Notice problem={run.reason} tone={nextId ? 'warn' : 'bad'}>
        {nextId && (
          <span>
            Finished work is saved, and <RunLink id={nextId} /> continues it.
          </span>
        )}
      </Notice>
      {summary && <RunSummary summary={summary} publish={selection.publish} />}
    </>
  )
}

function RunSummary({ summary, publish }: { summary: Summary; publish: boolean }): VNode {
  const { units, usage, problems, reviews, advice, publication } = summary
  const amounts = {
    Translated: units.translated,
    Reused: units.reused || undefined,
    Failed: units.failed || undefined,
    Requests: usage.requests,
    Tokens: usage.inputTokens + usage.outputTokens,
    Cost: formatCost(usage.cost),
    Time: clockTime(summary.durationMs),
  }

  return (
    <>
      <div class="card panel">
        <Figures amounts={amounts} />
        {publication && <Published publication={publication} />}
        {advice.map((text) => (
          <Hint key={text} text={text} />
        ))}
      </div>
      <ProblemList names={['failure', 'failures']} problems={problems.map((own) => ({ ...own, publish }))} />
      <ProblemList names={['thing to look at', 'things to look at']} problems={reviews} tone="warn" />
      {summary.files.length > 0 && <Files files={summary.files} publish={publish} />}
    </>
  )
}

function Published({ publication }: { publication: Publication }): VNode {
  const { branch, commits, pushed, pullRequest, compareUrl } = publication
  const address = pullRequest ?? compareUrl

  return (
    <p>
      {pushed ? 'Pushed' : 'Added'} {counted(commits, 'commit')} to <code>{branch}</code>.{' '}
      {/^https?:/.test(address ?? '') && (
        <a href={address} rel="noreferrer">
          {pullRequest ? 'See the pull request' : 'Open a pull request'}
        </a>
      )}
    </p>
  )
}

function Files({ files, publish }: { files: readonly FileOutcome[]; publish: boolean }): VNode {
  // What went wrong comes first.
  const { shown, more } = useShowMore(files.toSorted((a, b) => b.pending - a.pending))

  return (
    <div class="run-files">
      <Table headings={['File', 'Outcome', 'Translated', 'Left', 'Locale', 'Repairs']}>
        {shown.map(({ output, locale, outcome, translated, pending, repairs }) => (
          <tr key={output + locale}>
            <td>
              <a href={linkToUnits({ file: output, locale, branch: publish })}>
                <code>{output}</code>
              </a>
            </td>
            <td>
              <Badge state={outcome} label={OUTCOME_LABELS[outcome]} />
            </td>
            <td>{count(translated)}</td>
            <td>{count(pending)}</td>
            <td>{locale}</td>
            <td>{repairs}</td>
          </tr>
        ))}
      </Table>
      {more}
    </div>
  )
}
