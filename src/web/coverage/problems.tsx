// What is wrong now: in the files, and in what the latest runs left undone.
import type { VNode } from 'preact'
import { localeKey } from '../../runtime/contracts/locale.js'
import type { ProjectStatus } from '../../runtime/runs/status.js'
import { Notice } from '../parts/index.js'
import { type ListedProblem, ProblemList } from '../runs/problem-list.js'
import { RunLink } from '../runs/wording.js'
import type { RouteResult } from '../service/api.js'
import { isInLocale, isPending } from './rows.js'

interface FileProblemsProps {
  status: ProjectStatus
  locale: string | undefined
  isBranch: boolean
}

export function FileProblems({ status, locale, isBranch: publish }: FileProblemsProps): VNode {
  const listed = (problems: readonly ListedProblem[]): ListedProblem[] =>
    problems.filter((problem) => isInLocale(problem, locale)).map((problem) => ({ ...problem, publish }))

  const broken = status.problems.filter(({ code }) => code === 'TRANSLATION_BROKEN')
  const unreadable = status.problems.filter(({ code }) => code !== 'TRANSLATION_BROKEN')
  const outOfDate = status.outOfDate.map(({ output, locale, newest }) => ({
    code: 'CATALOG_OUT_OF_DATE',
    file: output,
    locale,
    message: `It is far behind ${newest}, and so lacks the program's newer messages.`,
    hint: 'Update it with msgmerge, lupdate or your own tool.',
  }))

  return (
    <>
      <ProblemList names={['file cannot be read', 'files cannot be read']} problems={listed(unreadable)} />
      <ProblemList names={['file is left alone', 'files are left alone']} problems={listed(status.leftAlone)} />
      <ProblemList names={['broken translation', 'broken translations']} problems={listed(broken)} />
      <ProblemList
        names={['translation may be wrong', 'translations may be wrong']}
        problems={listed(status.warnings)}
        tone="warn"
      />
      <ProblemList
        names={['catalog is out of date', 'catalogs are out of date']}
        problems={listed(outOfDate)}
        tone="warn"
      />
    </>
  )
}

interface RunFailuresProps {
  found: RouteResult<'runs/failures'>
  statusFor(publish: boolean): ProjectStatus | undefined
  locale: string | undefined
}

/** A failure is no longer shown once its file is whole, whoever has finished it. */
export function RunFailures({ found: { ending, failures }, statusFor, locale }: RunFailuresProps): VNode | null {
  if (!ending && failures.length === 0) return null

  const inTree = pendingIn(statusFor(false))
  const onBranch = pendingIn(statusFor(true))
  const isOpen = ({ output, locale, publish }: Omit<ListedProblem, 'code' | 'message'>): boolean => {
    const pending = publish ? onBranch : inTree
    return output && locale ? pending.has(keyOf({ output, locale })) : pending.size > 0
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
        problems={failures.filter((failure) => isOpen(failure) && isInLocale(failure, locale))}
      />
    </>
  )
}

function pendingIn(status: ProjectStatus | undefined): Set<string> {
  return new Set(status?.files.filter(isPending).map(keyOf))
}

function keyOf({ output, locale }: { output: string; locale: string }): string {
  return `${localeKey(locale)} ${output}`
}
