// Arranges a project's status by file and by locale. These are pure functions.
import { localeKey } from '../../runtime/contracts/locale.js'
import { groupBy, sum } from '../../runtime/core/collections.js'
import type { ProjectStatus } from '../../runtime/runs/status.js'

export type CountedFile = ProjectStatus['files'][number]
export type GridCell = CountedFile | ProjectStatus['unreadable'][number]

export interface GridRow {
  name: string
  /** By `localeKey`, since two rules may spell one locale differently. */
  cells: Map<string, GridCell>
}

export type Amounts = Pick<CountedFile, 'units' | 'translated' | 'missing' | 'stale' | 'flagged' | 'machine' | 'broken'>

export interface LocaleTotal extends Amounts {
  locale: string
  unreadable: number
}

export const isCounted = (cell: GridCell): cell is CountedFile => 'units' in cell
export const isPending = ({ translated, units }: Amounts): boolean => translated < units
/** As the review screen and `check --require-approved` count it. */
export const toReview = ({ flagged, machine }: Amounts): number => flagged + machine
export const TO_REVIEW = 'flagged,machine'

export function needsAttention(cell: GridCell): boolean {
  return !isCounted(cell) || isPending(cell) || cell.broken + cell.flagged > 0
}

export function isInLocale({ locale }: { locale?: string }, wanted: string | undefined): boolean {
  return !wanted || !locale || localeKey(locale) === localeKey(wanted)
}

/** Catalogs that are filled in place share a row, under their path with the locale left open. */
export function rowsOf({ files, unreadable }: ProjectStatus): GridRow[] {
  const byName = groupBy<GridCell, string>([...files, ...unreadable], ({ catalog, source }) => catalog ?? source)

  return [...byName]
    .map(([name, cells]) => ({ name, cells: new Map(cells.map((cell) => [localeKey(cell.locale), cell])) }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
}

export function totalsOf({ files, unreadable }: ProjectStatus): LocaleTotal[] {
  const byLocale = groupBy<GridCell, string>([...files, ...unreadable], ({ locale }) => localeKey(locale))

  return [...byLocale.values()].map((cells) => {
    const counted = cells.filter(isCounted)
    const total = (field: keyof Amounts): number => sum(counted, (cell) => cell[field])

    return {
      locale: cells[0]?.locale ?? '',
      units: total('units'),
      translated: total('translated'),
      missing: total('missing'),
      stale: total('stale'),
      flagged: total('flagged'),
      machine: total('machine'),
      broken: total('broken'),
      unreadable: cells.length - counted.length,
    }
  })
}
