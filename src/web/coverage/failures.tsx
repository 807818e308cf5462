// What the latest runs left undone. A failure is no longer shown once its work is done, whoever has done it.
import type { VNode } from 'preact'
import { localeKey } from '../../runtime/contracts/locale.js'
import type { ProjectStatus } from '../../runtime/runs/status.js'
import { Notice } from '../parts/index.js'
import type { Activity } from '../runs/activity.js'
import { ProblemList } from '../runs/problem-list.js'
import { RunLink } from '../runs/wording.js'
import type { RouteResult } from '../service/api.js'
import { useQuery } from '../service/live.js'
import { isInLocale, isPending } from './rows.js'

type Failure = RouteResult<'runs/failures'>['failures'][number]

interface RunFailuresProps {
  activity: Activity
  statusFor(publish: boolean): ProjectStatus | undefined
  locale: string | undefined
}

/** With more strings pending than this, a failure stays until its whole file is done. */
const MOST_UNITS_COMPARED = 1000

export function RunFailures({ activity, statusFor, locale }: RunFailuresProps): VNode | null {
  const { ending, failures = [] } = useQuery('runs/failures', activity.runs && {}, activity.sparing).value ?? {}
  const isTranslatedSince = useTranslatedSince(failures, activity)
  if (!ending && failures.length === 0) return null

  const inTree = pendingIn(statusFor(false))
  const onBranch = pendingIn(statusFor(true))
  const isOpen = ({ output, locale, publish }: Pick<Failure, 'output' | 'locale' | 'publish'>): boolean => {
    const pending = publish ? onBranch : inTree
    return output && locale ? pending.has(placeOf(output, locale)) : pending.size > 0
  }

  return (
    <>
      {ending && (isOpen(ending) || ending.reason.code === 'PUSH_REFUSED') && (
        <Notice problem={{ ...ending.reason, message: `The last run ended early. ${ending.reason.message}` }}>
          <RunLink id={ending.runId} />
        </Notice>
      )}
      <ProblemList
        names={['failure', 'failures']}
        problems={failures.filter((own) => isInLocale(own, locale) && isOpen(own) && !isTranslatedSince(own))}
      />
    </>
  )
}

/** Returns a test of whether a single string that failed in the working tree has a translation by now. */
function useTranslatedSince(failures: readonly Failure[], { sparing }: Activity): (failure: Failure) => boolean {
  const isOfOneString = ({ code, publish }: Failure): boolean => code === 'UNIT_REJECTED' && !publish
  const paths = [...new Set(failures.filter(isOfOneString).flatMap(({ output }) => output ?? []))]
  // A list that was read before a failure may lack its file.
  const version = JSON.stringify([sparing.version, paths])
  const loaded = useQuery(
    'review/list',
    paths.length > 0 ? { paths, states: ['missing', 'stale'], limit: MOST_UNITS_COMPARED } : undefined,
    { ...sparing, version },
  )

  const { value } = loaded
  if (!value || loaded.problem || loaded.version !== version || value.total > value.units.length) return () => false

  const pending = new Set(value.units.map(({ file, locale, key }) => placeOf(file, locale, key)))
  return (failure) => {
    const { output = '', locale = '', rejected } = failure
    return isOfOneString(failure) && !pending.has(placeOf(output, locale, rejected?.[0]?.key))
  }
}

function pendingIn(status: ProjectStatus | undefined): Set<string> {
  return new Set(status?.files.filter(isPending).map(({ output, locale }) => placeOf(output, locale)))
}

function placeOf(output: string, locale: string, key?: string): string {
  return JSON.stringify([output, localeKey(locale), key])
}
