// Files by locales. The headings and the file names stay in view as it scrolls.
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { localeKey } from '../../runtime/contracts/locale.js'
import { percentOf } from '../../runtime/publishing/markdown.js'
import type { ProjectStatus } from '../../runtime/runs/status.js'
import { count } from '../parts/index.js'
import { useShowMore } from '../runs/show-more.js'
import { linkToUnits } from '../shell/address.js'
import {
  type CountedFile,
  type GridCell,
  type GridRow,
  isCounted,
  isPending,
  type LocaleTotal,
  needsAttention,
  rowsOf,
  TO_REVIEW,
  toReview,
} from './rows.js'

interface GridProps {
  status: ProjectStatus
  /** One for each column. */
  totals: readonly LocaleTotal[]
  search: string | undefined
  onlyUnfinished: boolean
  isBranch: boolean
}

export function Grid({ status, totals, search = '', onlyUnfinished, isBranch }: GridProps): VNode {
  const all = useMemo(() => rowsOf(status), [status])
  const columns = totals.map(({ locale }) => localeKey(locale))

  function matches({ name, cells }: GridRow): boolean {
    const own = columns.flatMap((column) => cells.get(column) ?? [])
    const wanted = onlyUnfinished ? own.filter(needsAttention) : own

    return wanted.length > 0 && name.toLowerCase().includes(search.trim().toLowerCase())
  }

  const { shown, more } = useShowMore(all.filter(matches))
  if (shown.length === 0) return <p class="empty muted">No file matches.</p>

  return (
    <div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <section class="card coverage-grid" aria-label="Files by locale" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">File</th>
              {totals.map(({ locale }) => (
                <th key={locale} scope="col">
                  {locale}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <tr key={row.name}>
                <th scope="row">
                  <FileLink row={row} locale={totals.length === 1 ? totals[0]?.locale : undefined} branch={isBranch} />
                </th>
                {columns.map((column) => (
                  <td key={column}>{cellOf(row.cells.get(column), isBranch)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {more}
    </div>
  )
}

function FileLink({ row, locale, branch }: { row: GridRow; locale: string | undefined; branch: boolean }): VNode {
  const cells = [...row.cells.values()]
  const file = cells[0]?.catalog ? cells.map(({ output }) => output) : row.name

  return (
    <a href={linkToUnits({ file, locale, branch })}>
      <code>{row.name.split(/(?<=\/)/).flatMap((part) => [part, <wbr key={null} />])}</code>
    </a>
  )
}

function cellOf(cell: GridCell | undefined, branch: boolean): VNode {
  if (!cell) return <span class="muted">–</span>
  if (!isCounted(cell)) {
    return (
      <span class="cell bad" title={`${cell.file ?? cell.output} cannot be read`}>
        unreadable
      </span>
    )
  }

  const { output: file, locale, translated, units } = cell
  const { tone, text, state } = lookOf(cell)
  const title = `${file}: ${count(translated)} of ${count(units)} translated, ${count(toReview(cell))} to review`

  return (
    <a class={`cell ${tone}`} href={linkToUnits({ file, locale, state, branch })} title={title}>
      {text}
    </a>
  )
}

/** A cell has room for the most pressing thing only. */
function lookOf(cell: CountedFile): { tone: string; text: string; state?: string } {
  if (cell.broken > 0) return { tone: 'bad', text: `${count(cell.broken)} broken` }
  if (isPending(cell)) return { tone: cell.translated > 0 ? 'busy' : '', text: percentOf(cell) }
  if (cell.flagged > 0) return { tone: 'warn', text: `${count(toReview(cell))} to review`, state: TO_REVIEW }

  return { tone: 'good', text: percentOf(cell) }
}
