import type { VNode } from 'preact'
import { localeLabel } from '../parts/index.js'
import { setParameters, useAddress } from '../shell/address.js'
import { isInLocale, type LocaleTotal } from './rows.js'

export function Filters({ totals }: { totals: readonly LocaleTotal[] }): VNode {
  const { locale = '', search = '', only } = useAddress().parameters
  const chosen = locale && (totals.find((total) => isInLocale(total, locale))?.locale ?? locale)
  // An old link may name a locale that the project no longer has.
  const choices = new Set([...totals.map((total) => total.locale), ...(chosen ? [chosen] : [])])

  return (
    <div class="toolbar coverage-filters">
      <input
        type="search"
        placeholder="Filter files"
        aria-label="Filter files"
        value={search}
        onInput={({ currentTarget }) => setParameters({ search: currentTarget.value })}
      />
      <select
        aria-label="Locale"
        value={chosen}
        onChange={({ currentTarget }) => setParameters({ locale: currentTarget.value })}
      >
        <option value="">All locales</option>
        {[...choices].map((choice) => (
          <option key={choice} value={choice}>
            {localeLabel(choice)}
          </option>
        ))}
      </select>
      <label>
        <input
          type="checkbox"
          checked={Boolean(only)}
          onChange={({ currentTarget }) => setParameters({ only: currentTarget.checked ? 'unfinished' : undefined })}
        />{' '}
        Only unfinished
      </label>
    </div>
  )
}
