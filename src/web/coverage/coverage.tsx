import type { VNode } from 'preact'
import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { ProjectStatus } from '../../runtime/runs/status.js'
import { Empty, Show } from '../parts/index.js'
import { ActiveRun } from '../runs/active-run.js'
import { type ListedRun, useActivity } from '../runs/activity.js'
import { linkTo, useAddress } from '../shell/address.js'
import { EstimatePanel } from './estimate.js'
import { RunFailures } from './failures.js'
import { Filters } from './filters.js'
import { Grid } from './grid.js'
import { FileProblems } from './problems.js'
import { isInLocale, isPending, totalsOf } from './rows.js'
import { Tiles } from './tiles.js'
import { type ShownStatus, useStatus } from './use-status.js'

const NO_FILES_HINT =
  'Run `dragoman init` in your project, or add `sources` to its L10N.md. Recordings are under Transcription.'

export function CoverageView(): VNode {
  const activity = useActivity()
  const shown = useStatus(activity)
  const { locale } = useAddress().parameters
  const [isEstimating, setEstimating] = useState(false)
  const title = useRef<HTMLHeadingElement>(null)

  const { runs = [] } = activity
  const { loaded, isBranch, isOutdated } = shown
  const isIdle = runs.length === 0
  const hasWork = loaded.value?.files.some((file) => isInLocale(file, locale) && isPending(file))

  // Another tab or process may start a run while the estimate is open.
  useEffect(() => setEstimating(false), [isIdle])

  function closeEstimate(): void {
    setEstimating(false)
    title.current?.focus()
  }

  if (loaded.problem?.code === 'CONFIG_MISSING' || (isIdle && !isBranch && hasNoFiles(loaded.value)))
    return <Empty title="No files to translate" hint={NO_FILES_HINT} />

  return (
    <>
      <div class="heading coverage-heading">
        <h1 ref={title} tabIndex={-1}>
          Coverage
        </h1>
        {loaded.value && isOutdated && <span class="muted">Counting again…</span>}
        <PlaceSwitch shown={shown} />
        {isIdle && hasWork && !isOutdated && (
          <button
            type="button"
            class={isEstimating ? '' : 'primary'}
            aria-expanded={isEstimating}
            onClick={() => setEstimating(true)}
          >
            Translate now
          </button>
        )}
      </div>
      {isIdle && isEstimating && (
        <EstimatePanel locale={locale} branch={isBranch ? shown.branchName : undefined} onClose={closeEstimate} />
      )}
      {runs.map((run) => (
        <ActiveRun key={run.id} run={run} />
      ))}
      <RunFailures activity={activity} statusFor={shown.statusFor} locale={locale} />
      <Show loaded={loaded}>{(status) => <Overview status={status} runs={runs} isBranch={isBranch} />}</Show>
    </>
  )
}

function hasNoFiles(status: ProjectStatus | undefined): boolean {
  return status !== undefined && status.files.length + status.problems.length === 0
}

function PlaceSwitch({ shown: { branchName, isBranch } }: { shown: ShownStatus }): VNode | null {
  const { parameters } = useAddress()
  if (!branchName) return null

  return (
    <nav class="switch" aria-label="Where the translations are">
      <a href={linkTo('coverage', { ...parameters, branch: '0' })} aria-current={!isBranch}>
        Your files
      </a>
      <a href={linkTo('coverage', { ...parameters, branch: '1' })} aria-current={isBranch}>
        Branch {branchName}
      </a>
    </nav>
  )
}

interface OverviewProps {
  status: ProjectStatus
  runs: readonly ListedRun[]
  isBranch: boolean
}

function Overview({ status, runs, isBranch }: OverviewProps): VNode {
  const { locale, search, only } = useAddress().parameters
  const all = useMemo(() => totalsOf(status), [status])
  const totals = useMemo(() => all.filter((total) => isInLocale(total, locale)), [all, locale])
  const underWay = runs.flatMap(({ selection, progress }) =>
    selection.publish === isBranch ? (progress?.locales ?? []) : [],
  )

  // A run's progress renders this every second, and these two may be large.
  const problems = useMemo(
    () => <FileProblems status={status} locale={locale} isBranch={isBranch} />,
    [status, locale, isBranch],
  )
  const grid = useMemo(
    () => <Grid status={status} totals={totals} search={search} onlyUnfinished={Boolean(only)} isBranch={isBranch} />,
    [status, totals, search, only, isBranch],
  )

  return (
    <>
      {problems}
      <Tiles totals={totals} underWay={underWay} isBranch={isBranch} />
      <Filters totals={all} />
      {grid}
    </>
  )
}
