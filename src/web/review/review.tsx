import type { VNode } from 'preact'
import { useLayoutEffect, useMemo } from 'preact/hooks'
import { Empty, KeysDialog, listenToKeys } from '../parts/index.js'
import { useQuery } from '../service/live.js'
import { useSignal, useSignals } from '../service/signal.js'
import { useAddress } from '../shell/address.js'
import { filterOf } from './filter.js'
import { EDITOR_KEYS, SHORTCUTS } from './shortcuts.js'
import { Reviewer } from './state/reviewer.js'
import { withUnit } from './state/rows.js'
import { Details } from './views/details.js'
import { Exchange } from './views/exchange.js'
import { Filters, Progress, StateFilter } from './views/filters.js'
import { Footer } from './views/footer.js'
import { UnitGroups } from './views/list.js'
import { ListNotices } from './views/list-notices.js'
import { isWide } from './views/screen-width.js'

export function ReviewView(): VNode {
  const filter = filterOf(useAddress().parameters)
  const reviewer = useReviewer(filter.publish)
  const choices = useQuery('review/choices', {}, { isCostly: true })
  const hasSidePanel = useSignal(isWide)

  const { current, decisions, rows } = reviewer
  const { value: listed, problem } = rows.loaded.value
  const page = listed?.units.map((unit) => decisions.expected(unit)).reduce(withUnit, listed)
  const details = current && <Details reviewer={reviewer} unit={current} />

  if (problem?.code === 'CONFIG_MISSING') {
    return <Empty title="Nothing to review" hint="Run `dragoman init` in your project, then `dragoman translate`." />
  }

  return (
    <div class="list-screen review">
      <h1 class="visually-hidden">Review</h1>
      <div class="list-bar">
        <search class="toolbar">
          <Filters reviewer={reviewer} choices={choices.value} />
          <Exchange filter={filter} />
        </search>
        <div class="toolbar">
          <StateFilter reviewer={reviewer} counts={page?.counts} />
          {page && <Progress counts={page.counts} />}
        </div>
      </div>

      <div class="review-body">
        <div class="review-list">
          <ListNotices filter={filter} page={page} problem={problem} branch={choices.value?.branch} />
          {page && <UnitGroups reviewer={reviewer} page={page} details={hasSidePanel ? undefined : details} />}
        </div>
        {hasSidePanel && details}
      </div>

      <Footer reviewer={reviewer} />
      <KeysDialog shortcuts={SHORTCUTS} editorKeys={[...EDITOR_KEYS, { key: 'Tab', label: 'next plural form' }]} />
    </div>
  )
}

/** Draws the screen again whenever anything that the reviewer has changes. */
function useReviewer(publish: boolean): Reviewer {
  const reviewer = useMemo(() => new Reviewer(publish), [publish])
  const { rows, decisions, focusRequest } = reviewer
  const { drafts, outbox, refused, answered } = decisions

  useSignals([rows.loaded, focusRequest, drafts.all, refused, outbox.pending, outbox.isWaiting, outbox.problems])
  useLayoutEffect(() => rows.follow(answered), [reviewer])
  useLayoutEffect(() => listenToKeys(SHORTCUTS, reviewer, rows), [reviewer])
  return reviewer
}
