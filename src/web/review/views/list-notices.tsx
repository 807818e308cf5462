// What stands above the list, or in its place.
import type { VNode } from 'preact'
import type { Problem } from '../../../runtime/contracts/index.js'
import { Empty, Notice, Notices } from '../../parts/index.js'
import { isConnectionProblem } from '../../service/api.js'
import { linkToUnits } from '../../shell/address.js'
import type { ReviewFilter } from '../filter.js'
import type { UnitPage } from '../state/rows.js'

interface ListNoticesProps {
  filter: ReviewFilter
  page: UnitPage | undefined
  problem: Problem | undefined
  /** The translation branch, if there is one. */
  branch: string | undefined
}

export function ListNotices({ filter, page, problem, branch }: ListNoticesProps): VNode {
  const { paths, locales, search, publish } = filter
  const isUntranslated = page !== undefined && page.counts.missing + page.counts.stale > 0

  return (
    <>
      {!page && !problem && <p class="empty muted">Loading…</p>}
      {problem && !isConnectionProblem(problem) && (
        <Notice problem={problem}>{isFiltered(filter) && <a href={linkToUnits({})}>Clear the filters</a>}</Notice>
      )}
      <Notices problems={page?.problems} />
      {branch && !publish && isUntranslated && (
        <Notice tone="busy" problem={{ message: `What is missing here may be translated on ${branch}.` }}>
          <a href={linkToUnits({ file: paths, locale: locales[0], search, branch: true })}>Review the branch</a>
        </Notice>
      )}
      {page?.units.length === 0 && page.problems.length === 0 && <NoUnits filter={filter} />}
    </>
  )
}

function isFiltered({ paths, locales, states, search, publish }: ReviewFilter): boolean {
  return paths.length + locales.length + states.length > 0 || Boolean(search) || publish
}

function NoUnits({ filter }: { filter: ReviewFilter }): VNode {
  const { paths, locales, states, search, publish: branch } = filter

  if (!search && states.length === 0) {
    return <Empty title="No strings here" hint="Choose other files, or add `sources` to the project's L10N.md." />
  }

  return (
    <Empty
      title={search ? 'No string matches' : 'No string is in this state'}
      hint={search ? 'Try fewer words, or other filters.' : 'Choose another state above, or other files.'}
    >
      <a href={linkToUnits({ file: paths, locale: locales[0], branch })}>Show all strings</a>
    </Empty>
  )
}
