import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { groupBy } from '../../runtime/core/collections.js'
import { percentOf } from '../../runtime/publishing/markdown.js'
import { ActionButton, count, Empty, Notice, Show, Table } from '../parts/index.js'
import { ApiError, call, type RouteResult } from '../service/api.js'
import { useQuery } from '../service/live.js'

type Status = RouteResult<'project/status'>
type Cell = Status['files'][number]

const ROWS_AT_ONCE = 100
const PROBLEMS_SHOWN = 20

const needsWork = (cell: Cell): boolean => cell.translated < cell.units || cell.broken > 0

async function translateNow(): Promise<void> {
  const { reason, problems } = await call('runs/start', {})
  const problem = reason ?? problems[0]
  if (problem) throw new ApiError(problem)
}

export function CoverageView(): VNode {
  const loaded = useQuery('project/status', {}, { isCostly: true })
  if (loaded.problem?.code === 'CONFIG_MISSING' || loaded.value?.files.length === 0) {
    return (
      <Empty
        title="No files to translate"
        hint="Run `dragoman init` in your project, or add `sources` to its L10N.md. Recordings are under Transcription."
      />
    )
  }

  return (
    <Show loaded={loaded}>
      {(status) => (
        <>
          <div class="heading">
            <h1>Coverage</h1>
            {status.files.some(({ translated, units }) => translated < units) && (
              <ActionButton label="Translate now" work={translateNow} primary />
            )}
          </div>
          <ul class="tiles">
            {status.coverage.map((own) => (
              <li key={own.locale} class="card">
                <span class="muted">{own.locale}</span>
                <strong>{percentOf(own)}</strong>
                <progress value={own.units === 0 ? 1 : own.translated / own.units} aria-label={own.locale} />
                <small class="muted">
                  {own.translated < own.units
                    ? `${count(own.missing)} missing, ${count(own.stale)} stale`
                    : `all ${count(own.units)} translated`}
                </small>
              </li>
            ))}
          </ul>
          {status.problems.slice(0, PROBLEMS_SHOWN).map((problem) => (
            <Notice key={JSON.stringify(problem)} problem={problem} />
          ))}
          <Grid status={status} />
        </>
      )}
    </Show>
  )
}

function Grid({ status }: { status: Status }): VNode {
  const [filter, setFilter] = useState('')
  const [onlyUnfinished, setOnlyUnfinished] = useState(false)
  const [limit, setLimit] = useState(ROWS_AT_ONCE)
  const locales = status.coverage.map(({ locale }) => locale)

  // Catalogs that are filled in place share a row, under their path with the locale left open.
  const rowOf = ({ source, output, locale }: Cell): string =>
    source === output ? output.replace(`/${locale}/`, '/*/') : source
  const all = useMemo(() => [...groupBy(status.files, rowOf)], [status])
  const rows = all.filter(
    ([name, cells]) => name.toLowerCase().includes(filter.toLowerCase()) && (!onlyUnfinished || cells.some(needsWork)),
  )

  return (
    <>
      <div class="toolbar">
        <input
          type="search"
          placeholder="Filter files"
          aria-label="Filter files"
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
        <label>
          <input type="checkbox" onChange={({ currentTarget }) => setOnlyUnfinished(currentTarget.checked)} /> Only
          unfinished
        </label>
      </div>
      <Table headings={['File', ...locales]}>
        {rows.slice(0, limit).map(([name, cells]) => (
          <tr key={name}>
            <th scope="row">
              <code>{name}</code>
            </th>
            {locales.map((locale) => (
              <td key={locale}>
                <GridCell cell={cells.find((cell) => cell.locale === locale)} />
              </td>
            ))}
          </tr>
        ))}
      </Table>
      {rows.length === 0 && <p class="empty muted">No file matches.</p>}
      {rows.length > limit && (
        <button type="button" onClick={() => setLimit(limit + ROWS_AT_ONCE)}>
          Show more of {count(rows.length)} files
        </button>
      )}
    </>
  )
}

function GridCell({ cell }: { cell: Cell | undefined }): VNode {
  if (!cell) return <span class="muted">–</span>

  const tone = cell.broken > 0 ? 'bad' : cell.translated === cell.units ? 'good' : cell.translated > 0 ? 'warn' : ''
  const title = `${cell.output}: ${cell.translated} of ${cell.units} translated, ${cell.missing} missing, ${cell.stale} stale`
  return (
    <span class={`cell ${tone}`} title={title}>
      {cell.broken > 0 ? `${cell.broken} broken` : percentOf(cell)}
    </span>
  )
}
