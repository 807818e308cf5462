// What is wrong in the files now.
import type { VNode } from 'preact'
import type { ProjectStatus } from '../../runtime/runs/status.js'
import { type ListedProblem, ProblemList } from '../runs/problem-list.js'
import { isInLocale } from './rows.js'

interface FileProblemsProps {
  status: ProjectStatus
  locale: string | undefined
  isBranch: boolean
}

export function FileProblems({ status, locale, isBranch: publish }: FileProblemsProps): VNode {
  const listed = (problems: readonly ListedProblem[]): ListedProblem[] =>
    problems.filter((problem) => isInLocale(problem, locale)).map((problem) => ({ ...problem, publish }))

  const broken = status.problems
    .filter(({ code }) => code === 'TRANSLATION_BROKEN')
    // The service's hint is for someone with the file open. Here the cure is the link to the string.
    .map((problem) => (problem.key === undefined ? problem : { ...problem, hint: undefined }))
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
