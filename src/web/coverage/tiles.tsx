import type { VNode } from 'preact'
import { languageName } from '../../runtime/contracts/locale.js'
import type { RunProgress } from '../../runtime/core/run/run.js'
import { percentOf } from '../../runtime/publishing/markdown.js'
import { count, counted, localeLabel } from '../parts/index.js'
import { linkToUnits } from '../shell/address.js'
import { isInLocale, isPending, type LocaleTotal, TO_REVIEW, toReview } from './rows.js'

interface TilesProps {
  totals: readonly LocaleTotal[]
  /** What the runs are doing in each locale. */
  underWay: RunProgress['locales']
  isBranch: boolean
}

export function Tiles({ totals, underWay, isBranch }: TilesProps): VNode {
  return (
    <ul class="tiles" aria-label="Locales">
      {totals.map((total) => (
        <Tile
          key={total.locale}
          total={total}
          underWay={underWay.find((own) => isInLocale(own, total.locale))}
          isBranch={isBranch}
        />
      ))}
    </ul>
  )
}

interface TileProps {
  total: LocaleTotal
  underWay: RunProgress['locales'][number] | undefined
  isBranch: boolean
}

function Tile({ total, underWay, isBranch: branch }: TileProps): VNode {
  const { locale, units, translated, missing, stale, flagged, broken, unreadable } = total
  const isDone = !isPending(total) && flagged + broken + unreadable === 0
  // All of the files that can be read is not all.
  const isUnknown = unreadable > 0 && !isPending(total)

  const linkFor = (amount: number, state: string, words: string): VNode | false =>
    amount > 0 && (
      <a
        href={linkToUnits({ locale, state, branch })}
        class={state === TO_REVIEW && flagged > 0 ? 'toned warn' : 'muted'}
      >
        {count(amount)} {words}
      </a>
    )

  return (
    <li class="card">
      <a href={linkToUnits({ locale, branch })} title={localeLabel(locale)}>
        <b>{locale}</b> <span class="muted">{languageName(locale)}</span>
      </a>
      <strong>{isUnknown ? 'Unknown' : percentOf(total)}</strong>
      <progress value={isUnknown ? 0 : units === 0 ? 1 : translated / units} aria-label={`Coverage of ${locale}`} />
      <small>
        {underWay?.translated && isPending(total) ? (
          <span class="toned busy">
            {count(underWay.translated)} of {count(underWay.total)} in this run
          </span>
        ) : (
          [linkFor(missing, 'missing', 'missing'), linkFor(stale, 'stale', 'outdated')]
        )}
        {broken > 0 && <span class="toned bad">{count(broken)} broken</span>}
        {unreadable > 0 && <span class="toned bad">{counted(unreadable, 'file')} unreadable</span>}
        {isDone && <span class="muted">all {count(units)} translated</span>}
        {linkFor(toReview(total), TO_REVIEW, 'to review')}
      </small>
    </li>
  )
}
